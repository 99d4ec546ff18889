// The memory bandwidth probe. It updates in place, so the 24 bytes counted for an element are all
// that move; STREAM's triad also reads the array that it overwrites, and so understates the limit.
#include "arrays.h"
#include "vector.h"

static long n;
static double *x, *y;

static void set_up(long size, long steps) {
  n = size;
  x = filled(n, 1);
  y = zeros(n);
}

static void allocate_temporaries(void) {}

static void run(void) { axpy(n, y, 0.5, x); }

static void print_results(void) {}
