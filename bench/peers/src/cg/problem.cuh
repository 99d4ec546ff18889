#include "csr.cuh"
#include "cuda.cuh"
#include "problem.h"

// The scalars stay on the device. The thread that finishes a sum works out what follows from it.
struct scalars {
  double rz, alpha, beta;

  __device__ void take_pq(double pq) { alpha = rz / pq; }
  __device__ void take_rz(double next) { beta = next / rz, rz = next; }
};

static struct {
  csr a;
  array inv_diag, x, b;
  scalars *known;
} device;

static void upload_problem() {
  const long n = problem.a.rows;
  device.a = upload(problem.a);
  device.inv_diag = upload(problem.inv_diag, n);
  device.x = upload_result(problem.x, n);
  device.b = upload(problem.b, n);
  device.known = device_allocate<scalars>(1);
}
