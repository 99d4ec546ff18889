#include "problem.cuh"
#include "vector.cuh"

static struct {
  array r, p, v, s, t;
} work;

static void allocate_temporaries() {
  upload_problem();
  for (array *temporary : {&work.r, &work.p, &work.v, &work.s, &work.t}) *temporary = device_zeros(problem.a.rows);
}

static void run() {
  const array x = device.x, b = device.b, r = work.r, p = work.p, v = work.v, s = work.s, t = work.t;
  scalars *known = device.known;
  clear(x);
  assign(r, b);
  assign(p, b);
  dot(b, r, [=] __device__(double rho) { known->rho = rho; });
  for (long iteration = 0; iteration < problem.iterations; iteration++) {
    mul(device.a, v, p);
    dot(b, v, [=] __device__(double bv) { known->take_bv(bv); });
    add_scaled(s, r, {-1, &known->alpha}, v);
    mul(device.a, t, s);
    dot(t, s, [=] __device__(double ts) { known->omega = ts; });
    dot(t, t, [=] __device__(double tt) { known->omega /= tt; });
    axpy(x, {1, &known->alpha}, p);
    axpy(x, {1, &known->omega}, s);
    add_scaled(r, s, {-1, &known->omega}, t);
    dot(b, r, [=] __device__(double rho) { known->take_rho(rho); });
    launch(turn, p.pairs, p, r, v, known);
  }
  synchronise();
}
