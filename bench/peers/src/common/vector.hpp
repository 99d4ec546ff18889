// The helpers of vector.go and csr.go for Kokkos and RAJA, one launch each.
#pragma once

#include "csr.h"
#include "portable.hpp"

inline void fill(long n, double *__restrict y, double value) {
  forall(n, [=](long i) { y[i] = value; });
}

inline void assign(long n, double *__restrict y, const double *__restrict x) {
  forall(n, [=](long i) { y[i] = x[i]; });
}

inline void axpy(long n, double *__restrict y, double a, const double *__restrict x) {
  forall(n, [=](long i) { y[i] += a * x[i]; });
}

inline void add_scaled(long n, double *__restrict w, const double *__restrict y, double a,
                       const double *__restrict x) {
  forall(n, [=](long i) { w[i] = y[i] + a * x[i]; });
}

inline double dot(long n, const double *x, const double *y) {
  return sum(n, [=](long i) { return x[i] * y[i]; });
}

inline void mul(csr a, double *__restrict y, const double *__restrict x) {
  forall(a.rows, [=](long i) { y[i] = row_times(a, i, x); });
}
