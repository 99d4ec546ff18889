#include "problem.cuh"
#include "vector.cuh"

static void allocate_temporaries() { upload_problem(); }

KERNEL scale(long n, output b, input c) { FORALL(i, n) b[i] = stream_scalar * c[i]; }

KERNEL add(long n, output c, input a, input b) { FORALL(i, n) c[i] = a[i] + b[i]; }

static void run() {
  const array a = device.a, b = device.b, c = device.c;
  double *result = device.dot;
  assign(c, a);
  launch(scale, b.pairs, b, c);
  launch(add, c.pairs, c, a, b);
  add_scaled(a, b, {stream_scalar}, c);
  dot(a, b, [=] __device__(double ab) { *result = ab; });
  problem.dot = fetch(result);
}
