// The peer's side of the worker protocol, which worker.go describes. Valid as C and as C++.
#pragma once

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

// A workload's problem.h defines these two.
static void set_up(long size, long steps);
static void print_results(void);

// Each implementation defines these two. Only run is timed.
static void allocate_temporaries(void);
static void run(void);

static void print_result(double value) { printf("%.17g ", value); }

static double now(void) {
  struct timespec t;
  clock_gettime(CLOCK_MONOTONIC, &t);
  return t.tv_sec + 1e-9 * t.tv_nsec;
}

// pull, unless it is null, brings the problem's arrays back from an accelerator.
static int serve(int argc, char **argv, void (*pull)(void)) {
  if (argc != 3) {
    fprintf(stderr, "usage: %s SIZE STEPS\n", argv[0]);
    return 2;
  }
  set_up(atol(argv[1]), atol(argv[2]));
  allocate_temporaries();

  // Calling through a volatile pointer keeps the compiler from merging successive calls.
  void (*volatile call)(void) = run;
  char request[64];
  while (fgets(request, sizeof request, stdin)) {
    long calls;
    if (sscanf(request, "run %ld", &calls) == 1) {
      double start = now();
      for (long i = 0; i < calls; i++) call();
      print_result(now() - start);
    } else if (strcmp(request, "results\n") == 0) {
      if (pull) pull();
      print_results();
    } else {
      fprintf(stderr, "unknown request: %s", request);
      return 2;
    }
    putchar('\n');
    fflush(stdout);
  }
  return 0;
}
