// A sparse product, of whichever matrix set_up hands to start_product.
#pragma once

#include "csr.h"
#include "schedules.h"

static csr matrix;
static double *input, *output;

static void start_product(csr a) { matrix = a, input = uniform(a.rows, 3, 0, 1), output = zeros(a.rows); }

static void print_results(void) { print_result(checksum(output, matrix.rows)); }

static void allocate_temporaries(void) { choose_schedule(); }

static void run(void) {
  const csr a = matrix;
  const double *restrict x = input;
  double *restrict y = output;
  PARENTS() FOR(i, 0, a.rows) y[i] = row_times(a, i, x);
}
