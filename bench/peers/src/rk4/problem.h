#include "arrays.h"
#include "harness.h"

static struct {
  long n;
  double *y, *growth;
  double h;
} problem;

FORMULA double amplitude_rate(double y, double growth) { return y * (growth - y * y); }

static void set_up(long size, long steps) {
  problem.n = size;
  problem.y = uniform(size, 1, 0.1, 1);
  problem.growth = uniform(size, 2, 1, 2);
  problem.h = 0.1;
}

static void print_results(void) { print_result(checksum(problem.y, problem.n)); }
