#include "cuda.cuh"
#include "problem.h"

static struct {
  array y, growth;
} device;

static void upload_problem() {
  device.y = upload_result(problem.y, problem.n);
  device.growth = upload(problem.growth, problem.n);
}

static __device__ pair amplitude_rate(pair y, pair growth) {
  return {amplitude_rate(y.lo, growth.lo), amplitude_rate(y.hi, growth.hi)};
}
