#include "problem.h"
#include "vector.h"

static struct {
  double *r, *p, *v, *s, *t;
} work;

static void allocate_temporaries(void) {
  const long n = problem.a.rows;
  work.r = zeros(n), work.p = zeros(n), work.v = zeros(n), work.s = zeros(n), work.t = zeros(n);
}

static void run(void) {
  const long n = problem.a.rows;
  double *restrict r = work.r, *restrict p = work.p, *restrict v = work.v, *restrict s = work.s, *restrict t = work.t;
  fill(n, problem.x, 0);
  assign(n, r, problem.b);
  assign(n, p, problem.b);
  double rho = dot(n, problem.b, r);
  for (long iteration = 0; iteration < problem.iterations; iteration++) {
    mul(problem.a, v, p);
    double alpha = rho / dot(n, problem.b, v);
    add_scaled(n, s, r, -alpha, v);
    mul(problem.a, t, s);
    double omega = dot(n, t, s) / dot(n, t, t);
    axpy(n, problem.x, alpha, p);
    axpy(n, problem.x, omega, s);
    add_scaled(n, r, s, -omega, t);
    double next = dot(n, problem.b, r);
    double beta = next / rho * alpha / omega;
    FORALL(i, n) p[i] = r[i] + beta * (p[i] - omega * v[i]);
    rho = next;
  }
}
