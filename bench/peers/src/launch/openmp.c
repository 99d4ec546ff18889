#include "openmp.h"
#include "problem.h"

static void allocate_temporaries(void) {}

static void run(void) {
  const long n = problem.n;
  double *restrict counters = problem.counters;
  for (long launch = 0; launch < problem.launches; launch++) {
#pragma omp parallel for schedule(static)
    for (long i = 0; i < n; i++) counters[i * counter_stride]++;
  }
}
