#include "dynamic.cuh"
#include "graph.h"

static struct {
  int32_t *start, *to, *level, *frontiers[2], *found;
} device;

static void set_up(long size, long steps) { make_graph(size, steps); }

static void print_results(void) {
  int32_t *levels = ints(g.vertices);
  copy_and_wait(levels, device.level, g.vertices);
  print_result(checksum_ints(levels, g.vertices));
}

static void allocate_temporaries(void) {
  const long n = g.vertices;
  allow_children();
  device = {upload_elements(g.start, n + 1), upload_elements(g.to, g.start[n]), device_allocate<int32_t>(n),
            {device_allocate<int32_t>(n), device_allocate<int32_t>(n)}, device_allocate<int32_t>(1)};
}

KERNEL reset(long n, int32_t *level, int32_t *frontier) {
  FORALL(v, n) level[v] = v == 0 ? 0 : -1, frontier[v] = 0;
}

KERNEL visit(long lo, long hi, const int32_t *to, int32_t *level, int32_t *next, int32_t *found, int32_t depth) {
  const long e = index_from(lo);
  if (e >= hi) return;
  const int32_t u = to[e];
  if (level[u] < 0 && atomicCAS(&level[u], -1, depth + 1) == -1) next[atomicAdd(found, 1)] = u;
}

KERNEL expand(long lo, long hi, const int32_t *start, const int32_t *to, int32_t *level, const int32_t *frontier, int32_t *next, int32_t *found, int32_t depth) {
  const long i = index_from(lo);
  if (i >= hi) return;
  const int32_t v = frontier[i];
  LAUNCH_CHILDREN(cudaStreamFireAndForget, visit, start[v], start[v + 1], to, level, next, found, depth);
}

static void run(void) {
  launch(reset, g.vertices, device.level, device.frontiers[0]);
  for (int32_t size = 1, depth = 0; size > 0; depth++) {
    CHECK(cudaMemsetAsync(device.found, 0, sizeof *device.found, STREAM));
    launch_parents(expand, size, device.start, device.to, device.level, device.frontiers[depth % 2], device.frontiers[1 - depth % 2], device.found, depth);
    copy_and_wait(&size, device.found, 1);
  }
}
