#include "csr.cuh"
#include "cuda.cuh"
#include "problem.h"

// The scalars stay on the device. The thread that finishes a sum works out what follows from it.
struct scalars {
  double rho, alpha, omega, beta;

  __device__ void take_bv(double bv) { alpha = rho / bv; }
  __device__ void take_rho(double next) { beta = next / rho * alpha / omega, rho = next; }
};

static struct {
  csr a;
  array x, b;
  scalars *known;
} device;

static void upload_problem() {
  device.a = upload(problem.a);
  device.x = upload_result(problem.x, problem.a.rows);
  device.b = upload(problem.b, problem.a.rows);
  device.known = device_allocate<scalars>(1);
}

// The last loop of an iteration, which fuses with nothing.
KERNEL turn(long n, output p, input r, input v, const scalars *known) {
  const double beta = known->beta, omega = known->omega;
  FORALL(i, n) p[i] = r[i] + beta * (p[i] - omega * v[i]);
}
