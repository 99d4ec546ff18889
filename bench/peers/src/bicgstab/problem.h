#include "csr.h"
#include "harness.h"

static struct {
  csr a;
  double *x, *b;
  long iterations;
} problem;

static void set_up(long size, long steps) {
  problem.a = poisson(size);
  problem.x = zeros(problem.a.rows);
  problem.b = uniform(problem.a.rows, 1, 0, 1);
  problem.iterations = steps;
}

static void print_results(void) { print_result(checksum(problem.x, problem.a.rows)); }
