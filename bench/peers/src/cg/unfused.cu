#include "problem.cuh"
#include "vector.cuh"

static struct {
  array r, z, p, q;
} work;

static void allocate_temporaries() {
  upload_problem();
  for (array *temporary : {&work.r, &work.z, &work.p, &work.q}) *temporary = device_zeros(problem.a.rows);
}

KERNEL precondition(long n, output z, input inv_diag, input r) { FORALL(i, n) z[i] = inv_diag[i] * r[i]; }

KERNEL turn(long n, output p, input z, const scalars *known) {
  const double beta = known->beta;
  FORALL(i, n) p[i] = z[i] + beta * p[i];
}

static void run() {
  const array r = work.r, z = work.z, p = work.p, q = work.q;
  const long n = r.pairs;
  scalars *known = device.known;
  clear(device.x);
  assign(r, device.b);
  launch(precondition, n, z, device.inv_diag, r);
  assign(p, z);
  dot(r, z, [=] __device__(double rz) { known->rz = rz; });
  for (long iteration = 0; iteration < problem.iterations; iteration++) {
    mul(device.a, q, p);
    dot(p, q, [=] __device__(double pq) { known->take_pq(pq); });
    axpy(device.x, {1, &known->alpha}, p);
    axpy(r, {-1, &known->alpha}, q);
    launch(precondition, n, z, device.inv_diag, r);
    dot(r, z, [=] __device__(double rz) { known->take_rz(rz); });
    launch(turn, n, p, z, known);
  }
  problem.rz = fetch(&known->rz);
}
