#include "portable.hpp"
#include "problem.h"

static void allocate_temporaries() {}

static void run() {
  double *__restrict counters = problem.counters;
  for (long launch = 0; launch < problem.launches; launch++) {
    forall(problem.n, [=](long i) { counters[i * counter_stride]++; });
  }
}
