#include "schedules.h"
#include "graph.h"

static int32_t *colours, *waits, *orders;

static void set_up(long size, long steps) { make_graph(size, steps), colours = ints(size); }

static void print_results(void) { print_result(checksum_ints(colours, g.vertices)); }

static void allocate_temporaries(void) { waits = ints(g.vertices), orders = ints(g.vertices), choose_schedule(); }

static inline int precedes(uint32_t u, uint32_t v) { return u * 0x9e3779b1u < v * 0x9e3779b1u; }

static void run(void) {
  const long n = g.vertices;
  const int32_t *restrict start = g.start, *restrict to = g.to;
  int32_t *restrict colour = colours, *restrict waiting = waits, *restrict order = orders, ready = 0, most = 0;
  PARENTS() FOR(v, 0, n) {
    int32_t before = 0;
    FOR(e, start[v], start[v + 1]) before += precedes(to[e], v);
    colour[v] = -1, waiting[v] = before;
    if (!before) order[__atomic_fetch_add(&ready, 1, RELAXED)] = v;
  }
  for (long done = 0, end; done < n; done = end) {
    end = ready;
    PARENTS(reduction(max : most)) FOR(i, done, end) {
      const long v = order[i], lo = start[v], hi = start[v + 1];
      int32_t first = -64;
      uint64_t taken;
      do {
        first += 64, taken = 0;
        FOR(e, lo, hi) {
          const uint32_t bit = colour[to[e]] - first;
          taken |= (uint64_t)(bit < 64) << (bit & 63);
        }
      } while (!~taken);
      colour[v] = first + __builtin_ctzll(~taken);
      most = colour[v] > most ? colour[v] : most;
      FOR(e, lo, hi) {
        const int32_t u = to[e];
        if (precedes(v, u) && !__atomic_sub_fetch(&waiting[u], 1, RELAXED)) order[__atomic_fetch_add(&ready, 1, RELAXED)] = u;
      }
    }
  }
}
