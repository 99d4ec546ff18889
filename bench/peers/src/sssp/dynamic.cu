#include <math.h>

#include "dynamic.cuh"
#include "graph.h"

static struct {
  int32_t *start, *to, *changed;
  double *weight, *distance, *offered;
  bool *improved;
} device;

static void set_up(long size, long steps) { make_graph(size, steps); }

static void print_results(void) {
  double *distances = zeros(g.vertices), sum = 0;
  copy_and_wait(distances, device.distance, g.vertices);
  for (long v = 0; v < g.vertices; v++) sum += fmin(distances[v], 1e4) * (1 + noise(0, v));
  print_result(sum);
}

static void allocate_temporaries(void) {
  const long n = g.vertices, arcs = g.start[n];
  allow_children();
  device = {upload_elements(g.start, n + 1), upload_elements(g.to, arcs), device_allocate<int32_t>(1), upload_elements(g.weight, arcs),
            device_allocate<double>(n), device_allocate<double>(n), device_allocate<bool>(n)};
}

KERNEL reset(long n, double *distance, double *offered) {
  FORALL(v, n) distance[v] = INFINITY, offered[v] = v == 0 ? 0 : INFINITY;
}

KERNEL accept(long n, double *distance, const double *offered, bool *improved, int32_t *changed) {
  FORALL(v, n) {
    improved[v] = offered[v] < distance[v], distance[v] = offered[v];
    if (improved[v]) *changed = 1;
  }
}

// Distances are not negative, so their bits have their order.
KERNEL offer(long lo, long hi, const int32_t *to, const double *weight, double *offered, double from) {
  const long e = index_from(lo);
  if (e >= hi) return;
  const double d = from + weight[e];
  if (d < offered[to[e]]) atomicMin((long long *)&offered[to[e]], __double_as_longlong(d));
}

KERNEL relax(long lo, long hi, const int32_t *start, const int32_t *to, const double *weight, const double *distance, double *offered, const bool *improved) {
  const long v = index_from(lo);
  if (v < hi && improved[v]) LAUNCH_CHILDREN(cudaStreamFireAndForget, offer, start[v], start[v + 1], to, weight, offered, distance[v]);
}

static void run(void) {
  launch(reset, g.vertices, device.distance, device.offered);
  for (;;) {
    int32_t changed;
    CHECK(cudaMemsetAsync(device.changed, 0, sizeof changed, STREAM));
    launch(accept, g.vertices, device.distance, device.offered, device.improved, device.changed);
    copy_and_wait(&changed, device.changed, 1);
    if (!changed) return;
    launch_parents(relax, g.vertices, device.start, device.to, device.weight, device.distance, device.offered, device.improved);
  }
}
