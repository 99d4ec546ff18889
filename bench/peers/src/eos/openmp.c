#include "openmp.h"
#include "problem.h"

static struct {
  double *velocity, *internal, *strain, *cold;
} work;

static void allocate_temporaries(void) {
  const long n = problem.n;
  work.velocity = zeros(n), work.internal = zeros(n), work.strain = zeros(n), work.cold = zeros(n);
}

static void run(void) {
  const long n = problem.n;
  const double *restrict density = problem.density, *restrict momentum = problem.momentum;
  const double *restrict energy = problem.energy;
  double *restrict pressure = problem.pressure, *restrict sound_speed = problem.sound_speed;
  double *restrict velocity = work.velocity, *restrict internal = work.internal;
  double *restrict strain = work.strain, *restrict cold = work.cold;
  FORALL(i, n) velocity[i] = momentum[i] / density[i];
  FORALL(i, n) internal[i] = energy[i] - 0.5 * momentum[i] * velocity[i];
  FORALL(i, n) strain[i] = density[i] * (1 / rest_density) - 1;
  FORALL(i, n) cold[i] = cold_pressure(strain[i]);
  FORALL(i, n) pressure[i] = cold[i] + gruneisen * internal[i];
  FORALL(i, n) sound_speed[i] = sqrt((bulk_modulus + (gruneisen + 1) * pressure[i]) / density[i]);
}
