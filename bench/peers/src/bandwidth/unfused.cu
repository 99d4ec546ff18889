// The device's bandwidth probe: the driver's own copy, several times in a call so that the wait weighs little.
#include "cuda.cuh"

static long n, copies;
static array from, to;

static void set_up(long size, long steps) { n = size, copies = steps; }

static void allocate_temporaries() { from = device_zeros(n), to = device_zeros(n); }

static void run() {
  for (long copy = 0; copy < copies; copy++)
    CHECK(cudaMemcpyAsync(to.elements, from.elements, n * sizeof(double), cudaMemcpyDeviceToDevice, STREAM));
  synchronise();
}

static void print_results() {}
