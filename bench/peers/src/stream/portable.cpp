#include "problem.h"
#include "vector.hpp"

static void allocate_temporaries() {}

static void run() {
  const long n = problem.n;
  double *__restrict a = problem.a, *__restrict b = problem.b, *__restrict c = problem.c;
  assign(n, c, a);
  forall(n, [=](long i) { b[i] = stream_scalar * c[i]; });
  forall(n, [=](long i) { c[i] = a[i] + b[i]; });
  add_scaled(n, a, b, stream_scalar, c);
  problem.dot = dot(n, a, b);
}
