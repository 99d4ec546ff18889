#include "problem.cuh"
#include "sum.cuh"

static void allocate_temporaries() { upload_problem(); }

KERNEL chain(long n, output a, output b, output c, double *dot) {
  pair sum = 0;
  FORALL(i, n) {
    const pair copied = a[i], scaled = stream_scalar * copied, added = copied + scaled;
    const pair triad = scaled + stream_scalar * added;
    a[i] = triad;
    b[i] = scaled;
    c[i] = added;
    sum = sum + triad * scaled;
  }
  if (grid_sum(sum)) *dot = sum.total();
}

static void run() {
  launch_summing(chain, device.a.pairs, device.a, device.b, device.c, device.dot);
  problem.dot = fetch(device.dot);
}
