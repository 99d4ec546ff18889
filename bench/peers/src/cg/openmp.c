#include "problem.h"
#include "vector.h"

static struct {
  double *r, *z, *p, *q;
} work;

static void allocate_temporaries(void) {
  const long n = problem.a.rows;
  work.r = zeros(n), work.z = zeros(n), work.p = zeros(n), work.q = zeros(n);
}

static void precondition(long n, double *restrict z, const double *restrict inv_diag, const double *restrict r) {
  FORALL(i, n) z[i] = inv_diag[i] * r[i];
}

static void run(void) {
  const long n = problem.a.rows;
  double *restrict r = work.r, *restrict z = work.z, *restrict p = work.p, *restrict q = work.q;
  fill(n, problem.x, 0);
  assign(n, r, problem.b);
  precondition(n, z, problem.inv_diag, r);
  assign(n, p, z);
  double rz = dot(n, r, z);
  for (long iteration = 0; iteration < problem.iterations; iteration++) {
    mul(problem.a, q, p);
    double alpha = rz / dot(n, p, q);
    axpy(n, problem.x, alpha, p);
    axpy(n, r, -alpha, q);
    precondition(n, z, problem.inv_diag, r);
    double next = dot(n, r, z);
    double beta = next / rz;
    FORALL(i, n) p[i] = z[i] + beta * p[i];
    rz = next;
  }
  problem.rz = rz;
}
