#include <math.h>

#include "schedules.h"
#include "graph.h"

static double *distances, *offers;
static char *improvements;

static void set_up(long size, long steps) { make_graph(size, steps), distances = zeros(size); }

static void print_results(void) {
  double sum = 0;
  FOR(v, 0, g.vertices) sum += fmin(distances[v], 1e4) * (1 + noise(0, v));
  print_result(sum);
}

static void allocate_temporaries(void) { offers = zeros(g.vertices), improvements = allocate(g.vertices), choose_schedule(); }

static void run(void) {
  const long n = g.vertices;
  const int32_t *restrict start = g.start, *restrict to = g.to;
  const double *restrict weight = g.weight;
  double *restrict distance = distances, *restrict offered = offers;
  char *restrict improved = improvements;
  FORALL(v, n) distance[v] = offered[v] = INFINITY;
  for (offered[0] = 0;;) {
    int changed = 0;
#pragma omp parallel for simd reduction(| : changed)
    FOR(v, 0, n) changed |= improved[v] = offered[v] < distance[v], distance[v] = offered[v];
    if (!changed) return;
    PARENTS() FOR(v, 0, n) {
      if (!improved[v]) continue;
      const double d = distance[v];
      const long end = start[v + 1];
      FOR(e, start[v], end) LOWER(offered[to[e]], d + weight[e]);
    }
  }
}
