#include "cuda.cuh"
#include "problem.h"

static array counters;

static void allocate_temporaries() { counters = upload_result(problem.counters, problem.n * counter_stride); }

KERNEL bump(long n, double *__restrict__ counters) { FORALL(i, n) counters[i * counter_stride]++; }

static void run() {
  for (long done = 0; done < problem.launches; done++) launch(bump, problem.n, counters);
  synchronise();
}
