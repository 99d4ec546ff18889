#include "problem.cuh"
#include "vector.cuh"

static struct {
  array k1, k2, k3, k4, tmp;
} work;

static void allocate_temporaries() {
  upload_problem();
  for (array *temporary : {&work.k1, &work.k2, &work.k3, &work.k4, &work.tmp}) *temporary = device_zeros(problem.n);
}

KERNEL amplitude_rates(long n, output rate, input y, input growth) { FORALL(i, n) rate[i] = amplitude_rate(y[i], growth[i]); }

KERNEL combine(long n, output y, double sixth, input k1, input k2, input k3, input k4) {
  FORALL(i, n) y[i] = y[i] + sixth * (k1[i] + 2 * k2[i] + 2 * k3[i] + k4[i]);
}

static void run() {
  const array y = device.y, growth = device.growth;
  const long n = y.pairs;
  const double h = problem.h;
  launch(amplitude_rates, n, work.k1, y, growth);
  add_scaled(work.tmp, y, {h / 2}, work.k1);
  launch(amplitude_rates, n, work.k2, work.tmp, growth);
  add_scaled(work.tmp, y, {h / 2}, work.k2);
  launch(amplitude_rates, n, work.k3, work.tmp, growth);
  add_scaled(work.tmp, y, {h}, work.k3);
  launch(amplitude_rates, n, work.k4, work.tmp, growth);
  launch(combine, n, y, h / 6, work.k1, work.k2, work.k3, work.k4);
  synchronise();
}
