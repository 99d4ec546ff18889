#include "problem.cuh"

static void allocate_temporaries() { upload_problem(); }

KERNEL step(long n, output y, input growth, double h, double sixth) {
  FORALL(i, n) {
    const pair start = y[i], g = growth[i];
    const pair k1 = amplitude_rate(start, g);
    const pair k2 = amplitude_rate(start + h / 2 * k1, g);
    const pair k3 = amplitude_rate(start + h / 2 * k2, g);
    const pair k4 = amplitude_rate(start + h * k3, g);
    y[i] = start + sixth * (k1 + 2 * k2 + 2 * k3 + k4);
  }
}

static void run() {
  launch(step, device.y.pairs, device.y, device.growth, problem.h, problem.h / 6);
  synchronise();
}
