#include "schedules.h"
#include "graph.h"

static char *choices;
static int32_t *scratch[4];

static void set_up(long size, long steps) { make_graph(size, steps), choices = calloc(g.edge_count, 1); }

static void print_results(void) {
  double sum = 0;
  FOR(i, 0, g.edge_count) sum += choices[i] * (1 + noise(0, i));
  print_result(sum);
}

static void allocate_temporaries(void) {
  FOR(i, 0, 4) scratch[i] = ints(g.vertices);
  choose_schedule();
}

static void run(void) {
  const long n = g.vertices;
  const int32_t *restrict start = g.start, *restrict to = g.to, *restrict edge_of = g.edge_of;
  const edge *restrict edges = g.edges;
  int32_t *restrict tree = scratch[0], *restrict lightest = scratch[1], *joins = scratch[2], *further = scratch[3];
  char *restrict chosen = choices;
  FORALL(i, g.edge_count) chosen[i] = 0;
  FORALL(v, n) tree[v] = v;
  for (;;) {
    FORALL(t, n) lightest[t] = INT32_MAX;
    PARENTS() FOR(v, 0, n) {
      const int32_t own = tree[v];
      int32_t least = INT32_MAX;
      FOR(e, start[v], start[v + 1]) {
        const int32_t offer = tree[to[e]] != own ? edge_of[e] : INT32_MAX;
        least = offer < least ? offer : least;
      }
      LOWER(lightest[own], least);
    }
    long joined = 0;
#pragma omp parallel for reduction(+ : joined)
    FOR(t, 0, n) {
      const int32_t e = lightest[t];
      joins[t] = t;
      if (e == INT32_MAX) continue;
      const int32_t other = tree[edges[e].from] ^ tree[edges[e].to] ^ t;
      if (lightest[other] != e || other < t) joins[t] = other, chosen[e] = 1, joined++;
    }
    if (!joined) return;
    for (int moved = 1; moved;) {
      moved = 0;
#pragma omp parallel for simd reduction(| : moved)
      FOR(t, 0, n) further[t] = joins[joins[t]], moved |= further[t] != joins[t];
      int32_t *old = joins;
      joins = further, further = old;
    }
    FORALL(v, n) tree[v] = joins[tree[v]];
  }
}
