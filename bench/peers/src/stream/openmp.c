#include "problem.h"
#include "vector.h"

static void allocate_temporaries(void) {}

static void run(void) {
  const long n = problem.n;
  double *restrict a = problem.a, *restrict b = problem.b, *restrict c = problem.c;
  assign(n, c, a);
  FORALL(i, n) b[i] = stream_scalar * c[i];
  FORALL(i, n) c[i] = a[i] + b[i];
  add_scaled(n, a, b, stream_scalar, c);
  problem.dot = dot(n, a, b);
}
