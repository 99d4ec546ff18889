#include "portable.hpp"
#include "problem.h"

static struct {
  double *velocity, *internal, *strain, *cold;
} work;

static void allocate_temporaries() {
  const long n = problem.n;
  work.velocity = zeros(n), work.internal = zeros(n), work.strain = zeros(n), work.cold = zeros(n);
}

static void run() {
  const long n = problem.n;
  const double *__restrict density = problem.density, *__restrict momentum = problem.momentum;
  const double *__restrict energy = problem.energy;
  double *__restrict pressure = problem.pressure, *__restrict sound_speed = problem.sound_speed;
  double *__restrict velocity = work.velocity, *__restrict internal = work.internal;
  double *__restrict strain = work.strain, *__restrict cold = work.cold;
  forall(n, [=](long i) { velocity[i] = momentum[i] / density[i]; });
  forall(n, [=](long i) { internal[i] = energy[i] - 0.5 * momentum[i] * velocity[i]; });
  forall(n, [=](long i) { strain[i] = density[i] * (1 / rest_density) - 1; });
  forall(n, [=](long i) { cold[i] = cold_pressure(strain[i]); });
  forall(n, [=](long i) { pressure[i] = cold[i] + gruneisen * internal[i]; });
  forall(n, [=](long i) { sound_speed[i] = sqrt((bulk_modulus + (gruneisen + 1) * pressure[i]) / density[i]); });
}
