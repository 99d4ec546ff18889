#include "schedules.h"
#include "graph.h"

static int32_t *levels, *frontiers[2];

static void set_up(long size, long steps) { make_graph(size, steps), levels = ints(size); }

static void print_results(void) { print_result(checksum_ints(levels, g.vertices)); }

static void allocate_temporaries(void) { frontiers[0] = ints(g.vertices), frontiers[1] = ints(g.vertices), choose_schedule(); }

static void run(void) {
  const int32_t *restrict start = g.start, *restrict to = g.to;
  int32_t *restrict level = levels;
  FORALL(v, g.vertices) level[v] = -1;
  level[0] = 0, frontiers[0][0] = 0;
  for (int32_t size = 1, depth = 0, found; size > 0; size = found, depth++) {
    int32_t *restrict frontier = frontiers[depth % 2], *restrict next = frontiers[1 - depth % 2];
    found = 0;
    PARENTS() FOR(i, 0, size) {
      const long v = frontier[i], end = start[v + 1];
      FOR(e, start[v], end) {
        const int32_t u = to[e];
        if (__atomic_load_n(&level[u], RELAXED) < 0 && __sync_bool_compare_and_swap(&level[u], -1, depth + 1))
          next[__atomic_fetch_add(&found, 1, RELAXED)] = u;
      }
    }
  }
}
