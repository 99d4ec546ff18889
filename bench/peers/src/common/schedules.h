// OpenMP's best schedule for a loop over parents, found by trying.
#pragma once

#include "openmp.h"

#define PARENTS(...) PRAGMA(omp parallel for schedule(runtime) __VA_ARGS__)

// A call of run must leave the same results however often it is made.
static void choose_schedule(void) {
  static const struct {
    omp_sched_t kind;
    int chunk;
  } schedules[] = {{omp_sched_static, 0}, {omp_sched_static, 64}, {omp_sched_guided, 16}, {omp_sched_dynamic, 16}, {omp_sched_dynamic, 256}, {omp_sched_dynamic, 4096}};
  enum { count = sizeof schedules / sizeof *schedules, tries = 2 };
  double least = 1e300;
  int best = 0;
  for (int i = 0; i < tries * count; i++) {
    omp_set_schedule(schedules[i % count].kind, schedules[i % count].chunk);
    const double start = now();
    run();
    const double taken = now() - start;
    if (taken < least) least = taken, best = i % count;
  }
  omp_set_schedule(schedules[best].kind, schedules[best].chunk);
}

#define RELAXED __ATOMIC_RELAXED

// LOWER(place, value) is an atomic minimum, which writes only if it has to.
#define LOWER(place, value)                                                                                   \
  do {                                                                                                        \
    __typeof__(place) held, offer = (value);                                                                  \
    __atomic_load(&(place), &held, RELAXED);                                                                  \
    while (offer < held && !__atomic_compare_exchange(&(place), &held, &offer, 1, RELAXED, RELAXED)) continue; \
  } while (0)
