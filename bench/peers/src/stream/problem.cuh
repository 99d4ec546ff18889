#include "cuda.cuh"
#include "problem.h"

static struct {
  array a, b, c;
  double *dot;
} device;

static void upload_problem() {
  device.a = upload_result(problem.a, problem.n);
  device.b = upload_result(problem.b, problem.n);
  device.c = upload_result(problem.c, problem.n);
  device.dot = device_allocate<double>(1);
}
