#include "problem.h"
#include "vector.h"

static struct {
  double *k1, *k2, *k3, *k4, *tmp;
} work;

static void allocate_temporaries(void) {
  const long n = problem.n;
  work.k1 = zeros(n), work.k2 = zeros(n), work.k3 = zeros(n), work.k4 = zeros(n), work.tmp = zeros(n);
}

static void amplitude_rates(long n, double *restrict rate, const double *restrict y, const double *restrict growth) {
  FORALL(i, n) rate[i] = amplitude_rate(y[i], growth[i]);
}

static void run(void) {
  const long n = problem.n;
  const double h = problem.h;
  double *restrict y = problem.y, *restrict tmp = work.tmp;
  double *restrict k1 = work.k1, *restrict k2 = work.k2, *restrict k3 = work.k3, *restrict k4 = work.k4;
  amplitude_rates(n, k1, y, problem.growth);
  add_scaled(n, tmp, y, h / 2, k1);
  amplitude_rates(n, k2, tmp, problem.growth);
  add_scaled(n, tmp, y, h / 2, k2);
  amplitude_rates(n, k3, tmp, problem.growth);
  add_scaled(n, tmp, y, h, k3);
  amplitude_rates(n, k4, tmp, problem.growth);
  FORALL(i, n) y[i] += h / 6 * (k1[i] + 2 * k2[i] + 2 * k3[i] + k4[i]);
}
