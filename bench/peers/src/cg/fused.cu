// The three passes of fused.c, and the whole solve as one graph.
#include "problem.cuh"
#include "sum.cuh"

static struct {
  array r, p, q;
} work;

static void allocate_temporaries() {
  upload_problem();
  for (array *temporary : {&work.r, &work.p, &work.q}) *temporary = device_zeros(problem.a.rows);
}

KERNEL start(long n, output x, output r, output p, input inv_diag, input b, scalars *known) {
  pair rz = 0;
  FORALL(i, n) {
    const pair residual = b[i], z = inv_diag[i] * residual;
    x[i] = 0;
    r[i] = residual;
    p[i] = z;
    rz = rz + residual * z;
  }
  if (grid_sum(rz)) known->rz = rz.total();
}

KERNEL multiply(long rows, csr a, double *__restrict__ q, const double *__restrict__ p, scalars *known) {
  pair pq = 0;
  for_each_row_times(rows, a, p, [&](long i, double product) {
    q[i] = product;
    pq.lo += p[i] * product;
  });
  if (grid_sum(pq)) known->take_pq(pq.lo);
}

KERNEL descend(long n, output r, input q, input inv_diag, scalars *known) {
  const double alpha = known->alpha;
  pair rz = 0;
  FORALL(i, n) {
    const pair residual = r[i] - alpha * q[i];
    rz = rz + residual * (inv_diag[i] * residual);
    r[i] = residual;
  }
  if (grid_sum(rz)) known->take_rz(rz.total());
}

KERNEL turn(long n, output x, output p, input r, input inv_diag, const scalars *known) {
  const double alpha = known->alpha, beta = known->beta;
  FORALL(i, n) {
    const pair direction = p[i], z = inv_diag[i] * r[i];
    x[i] = x[i] + alpha * direction;
    p[i] = z + beta * direction;
  }
}

static void solve() {
  const long n = device.x.pairs;
  launch_summing(start, n, device.x, work.r, work.p, device.inv_diag, device.b, device.known);
  for (long iteration = 0; iteration < problem.iterations; iteration++) {
    launch_summing(multiply, device.a.rows, device.a, work.q, work.p, device.known);
    launch_summing(descend, n, work.r, work.q, device.inv_diag, device.known);
    launch(turn, n, device.x, work.p, work.r, device.inv_diag, device.known);
  }
}

static void run() {
  static const cudaGraphExec_t graph = record(solve);
  replay(graph);
  problem.rz = fetch(&device.known->rz);
}
