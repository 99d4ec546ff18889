// The helpers of vector.go and csr.go for unfused CUDA, one launch each.
#pragma once

#include "csr.cuh"
#include "sum.cuh"

// A coefficient is a constant, times a scalar on the device if one is given.
struct coefficient {
  double constant;
  const double *scalar = nullptr;

  __device__ double value() const { return scalar ? constant * *scalar : constant; }
};

KERNEL clear_kernel(long n, output y) { FORALL(i, n) y[i] = 0; }

KERNEL assign_kernel(long n, output y, input x) { FORALL(i, n) y[i] = x[i]; }

KERNEL axpy_kernel(long n, output y, coefficient a, input x) {
  const double factor = a.value();
  FORALL(i, n) y[i] = y[i] + factor * x[i];
}

KERNEL add_scaled_kernel(long n, output w, input y, coefficient a, input x) {
  const double factor = a.value();
  FORALL(i, n) w[i] = y[i] + factor * x[i];
}

template <class Use>
KERNEL dot_kernel(long n, input x, input y, Use use) {
  pair sum = 0;
  FORALL(i, n) sum = sum + x[i] * y[i];
  if (grid_sum(sum)) use(sum.total());
}

KERNEL mul_kernel(long rows, csr a, double *__restrict__ y, const double *__restrict__ x) {
  for_each_row_times(rows, a, x, [&](long i, double product) { y[i] = product; });
}

static inline void clear(array y) { launch(clear_kernel, y.pairs, y); }
static inline void assign(array y, array x) { launch(assign_kernel, y.pairs, y, x); }
static inline void axpy(array y, coefficient a, array x) { launch(axpy_kernel, y.pairs, y, a, x); }
static inline void add_scaled(array w, array y, coefficient a, array x) { launch(add_scaled_kernel, w.pairs, w, y, a, x); }
static inline void mul(csr a, array y, array x) { launch(mul_kernel, a.rows, a, y, x); }

// Calls use(x·y) on the device, so that the host need not wait for it.
template <class Use>
void dot(array x, array y, Use use) {
  launch_summing(dot_kernel<Use>, x.pairs, x, y, use);
}
