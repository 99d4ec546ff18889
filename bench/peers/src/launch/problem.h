#include "arrays.h"
#include "harness.h"

enum { counter_stride = 16 };

static struct {
  long n, launches;
  double *counters;
} problem;

static void set_up(long size, long steps) {
  problem.n = size;
  problem.launches = steps;
  problem.counters = zeros(size * counter_stride);
}

static void print_results(void) { print_result(checksum(problem.counters, problem.n * counter_stride)); }
