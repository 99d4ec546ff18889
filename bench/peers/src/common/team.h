// For hand-fused solvers, which stay in one parallel region and pay one barrier per pass.
#pragma once

#include "arrays.h"
#include "openmp.h"

typedef struct {
  _Alignas(cache_line) double sums[2];
} partial;

// One thread's place in the team: its share of the indices, and where the team adds up.
typedef struct {
  long lo, hi;
  int thread, threads;
  int turn;
  partial *partials;
} member;

static inline partial *allocate_partials(void) { return allocate(2 * omp_get_max_threads() * sizeof(partial)); }

// Shares start on cache lines, so that no two threads write to one.
static inline member join_team(long n, partial *partials) {
  const long per_line = cache_line / sizeof(double);
  int thread = omp_get_thread_num(), threads = omp_get_num_threads();
  long lines = n / per_line;
  return (member){
      .lo = lines * thread / threads * per_line,
      .hi = thread == threads - 1 ? n : lines * (thread + 1) / threads * per_line,
      .thread = thread,
      .threads = threads,
      .partials = partials,
  };
}

// Adds a and b over the team. Two sets of slots take turns, so that a thread that runs ahead
// cannot overwrite what another has yet to read.
static inline partial team_sums(member *me, double a, double b) {
  partial *slots = me->partials + me->turn * me->threads;
  me->turn ^= 1;
  slots[me->thread] = (partial){{a, b}};
#pragma omp barrier
  partial total = {{0, 0}};
  for (int t = 0; t < me->threads; t++) {
    total.sums[0] += slots[t].sums[0];
    total.sums[1] += slots[t].sums[1];
  }
  return total;
}

static inline double team_sum(member *me, double a) { return team_sums(me, a, 0).sums[0]; }
