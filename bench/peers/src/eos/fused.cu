#include "problem.cuh"

static void allocate_temporaries() { upload_problem(); }

KERNEL state(long n, output pressure, output sound_speed, input density, input momentum, input energy) {
  FORALL(i, n) {
    const pair rho = density[i], m = momentum[i], e = energy[i];
    const pair internal = e - 0.5 * m * (m / rho);
    const pair p = cold_pressure(rho * (1 / rest_density) - 1) + gruneisen * internal;
    pressure[i] = p;
    sound_speed[i] = sqrt((bulk_modulus + (gruneisen + 1) * p) / rho);
  }
}

static void run() {
  launch(state, device.density.pairs, device.pressure, device.sound_speed, device.density, device.momentum, device.energy);
  synchronise();
}
