#include <math.h>

#include "arrays.h"
#include "harness.h"

static const double rest_density = 2.7, bulk_modulus = 0.76, shock_slope = 1.34, gruneisen = 2;

static struct {
  long n;
  double *density, *momentum, *energy;
  double *pressure, *sound_speed;
} problem;

FORMULA double cold_pressure(double strain) {
  if (strain > 0) {
    double softening = 1 - (shock_slope - 1) * strain;
    return bulk_modulus * strain * (1 + strain) / (softening * softening);
  }
  return bulk_modulus * strain;
}

static void set_up(long size, long steps) {
  problem.n = size;
  problem.density = uniform(size, 1, 2.2, 3.2);
  problem.momentum = uniform(size, 2, -1, 1);
  problem.energy = uniform(size, 3, 1, 2);
  problem.pressure = zeros(size);
  problem.sound_speed = zeros(size);
}

static void print_results(void) {
  print_result(checksum(problem.pressure, problem.n));
  print_result(checksum(problem.sound_speed, problem.n));
}
