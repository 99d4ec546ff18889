#include "arrays.h"
#include "harness.h"

static const double stream_scalar = 0.42;

static struct {
  long n;
  double *a, *b, *c;
  double dot;
} problem;

static void set_up(long size, long steps) {
  problem.n = size;
  problem.a = uniform(size, 1, 1, 2);
  problem.b = zeros(size);
  problem.c = zeros(size);
}

static void print_results(void) {
  print_result(problem.dot);
  print_result(checksum(problem.a, problem.n));
  print_result(checksum(problem.b, problem.n));
  print_result(checksum(problem.c, problem.n));
}
