#include "problem.cuh"

static struct {
  array velocity, internal, strain, cold;
} work;

static void allocate_temporaries() {
  upload_problem();
  for (array *temporary : {&work.velocity, &work.internal, &work.strain, &work.cold}) *temporary = device_zeros(problem.n);
}

KERNEL velocities(long n, output velocity, input momentum, input density) { FORALL(i, n) velocity[i] = momentum[i] / density[i]; }

KERNEL internal_energies(long n, output internal, input energy, input momentum, input velocity) {
  FORALL(i, n) internal[i] = energy[i] - 0.5 * momentum[i] * velocity[i];
}

KERNEL strains(long n, output strain, input density) { FORALL(i, n) strain[i] = density[i] * (1 / rest_density) - 1; }

KERNEL cold_pressures(long n, output cold, input strain) { FORALL(i, n) cold[i] = cold_pressure(strain[i]); }

KERNEL pressures(long n, output pressure, input cold, input internal) { FORALL(i, n) pressure[i] = cold[i] + gruneisen * internal[i]; }

KERNEL sound_speeds(long n, output sound_speed, input pressure, input density) {
  FORALL(i, n) sound_speed[i] = sqrt((bulk_modulus + (gruneisen + 1) * pressure[i]) / density[i]);
}

static void run() {
  const long n = device.density.pairs;
  launch(velocities, n, work.velocity, device.momentum, device.density);
  launch(internal_energies, n, work.internal, device.energy, device.momentum, work.velocity);
  launch(strains, n, work.strain, device.density);
  launch(cold_pressures, n, work.cold, work.strain);
  launch(pressures, n, device.pressure, work.cold, work.internal);
  launch(sound_speeds, n, device.sound_speed, device.pressure, device.density);
  synchronise();
}
