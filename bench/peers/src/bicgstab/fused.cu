// The five passes of fused.c, and the whole solve as one graph.
#include "problem.cuh"
#include "sum.cuh"

static struct {
  array r, p, v, t;
} work;

static void allocate_temporaries() {
  upload_problem();
  for (array *temporary : {&work.r, &work.p, &work.v, &work.t}) *temporary = device_zeros(problem.a.rows);
}

KERNEL start(long n, output x, output r, output p, input b, scalars *known) {
  pair rho = 0;
  FORALL(i, n) {
    const pair residual = b[i];
    x[i] = 0;
    r[i] = residual;
    p[i] = residual;
    rho = rho + residual * residual;
  }
  if (grid_sum(rho)) known->rho = rho.total();
}

KERNEL multiply_direction(long rows, csr a, double *__restrict__ v, const double *__restrict__ p, const double *__restrict__ b,
                          scalars *known) {
  pair bv = 0;
  for_each_row_times(rows, a, p, [&](long i, double product) {
    v[i] = product;
    bv.lo += b[i] * product;
  });
  if (grid_sum(bv)) known->take_bv(bv.lo);
}

KERNEL descend(long n, output r, input v, const scalars *known) {
  const double alpha = known->alpha;
  FORALL(i, n) r[i] = r[i] - alpha * v[i];
}

KERNEL multiply_residual(long rows, csr a, double *__restrict__ t, const double *__restrict__ s, scalars *known) {
  pair ts_and_tt = 0;
  for_each_row_times(rows, a, s, [&](long i, double product) {
    t[i] = product;
    ts_and_tt = ts_and_tt + product * pair(s[i], product);
  });
  if (grid_sum(ts_and_tt)) known->omega = ts_and_tt.lo / ts_and_tt.hi;
}

KERNEL stabilise(long n, output x, output r, input p, input t, input b, scalars *known) {
  const double alpha = known->alpha, omega = known->omega;
  pair rho = 0;
  FORALL(i, n) {
    const pair s = r[i], residual = s - omega * t[i];
    rho = rho + b[i] * residual;
    x[i] = x[i] + alpha * p[i] + omega * s;
    r[i] = residual;
  }
  if (grid_sum(rho)) known->take_rho(rho.total());
}

static void solve() {
  const array x = device.x, b = device.b, r = work.r, p = work.p, v = work.v, t = work.t;
  const csr a = device.a;
  const long n = x.pairs;
  launch_summing(start, n, x, r, p, b, device.known);
  for (long iteration = 0; iteration < problem.iterations; iteration++) {
    launch_summing(multiply_direction, a.rows, a, v, p, b, device.known);
    launch(descend, n, r, v, device.known);
    launch_summing(multiply_residual, a.rows, a, t, r, device.known);
    launch_summing(stabilise, n, x, r, p, t, b, device.known);
    launch(turn, n, p, r, v, device.known);
  }
}

static void run() {
  static const cudaGraphExec_t graph = record(solve);
  replay(graph);
  synchronise();
}
