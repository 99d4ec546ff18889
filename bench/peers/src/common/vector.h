// The helpers of vector.go and csr.go in C with OpenMP, one parallel loop each.
#pragma once

#include "csr.h"
#include "openmp.h"

static inline void fill(long n, double *restrict y, double value) { FORALL(i, n) y[i] = value; }

static inline void assign(long n, double *restrict y, const double *restrict x) { FORALL(i, n) y[i] = x[i]; }

static inline void axpy(long n, double *restrict y, double a, const double *restrict x) {
  FORALL(i, n) y[i] += a * x[i];
}

static inline void add_scaled(long n, double *restrict w, const double *restrict y, double a,
                              const double *restrict x) {
  FORALL(i, n) w[i] = y[i] + a * x[i];
}

static inline double dot(long n, const double *x, const double *y) {
  double sum = 0;
#pragma omp parallel for simd schedule(simd : static) reduction(+ : sum)
  for (long i = 0; i < n; i++) sum += x[i] * y[i];
  return sum;
}

static inline void mul(csr a, double *restrict y, const double *restrict x) {
#pragma omp parallel for schedule(static)
  for (long i = 0; i < a.rows; i++) y[i] = row_times(a, i, x);
}
