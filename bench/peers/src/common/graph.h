// The power-law graph of powerlaw.go.
#pragma once

#include <string.h>

#include "arrays.h"

typedef struct {
  int32_t from, to;
  double weight;
} edge;

static struct {
  long vertices, edge_count;
  int32_t *start, *to, *edge_of;
  double *weight;
  edge *edges;
} g;

static inline int32_t *ints(long n) { return (int32_t *)allocate(n * sizeof(int32_t)); }

static inline double checksum_ints(const int32_t *x, long n) {
  double sum = 0;
  for (long i = 0; i < n; i++) sum += x[i] * (1 + noise(0, i));
  return sum;
}

static inline int32_t edge_end(uint64_t seed, long i) {
  const double u = noise(seed, i);
  return (uint32_t)(u * u * u * g.vertices) * 0x9e3779b1u % (uint32_t)g.vertices;
}

static void make_graph(long vertices, long degree) {
  const long listed = vertices * degree;
  g.vertices = vertices, g.edges = (edge *)allocate(listed * sizeof(edge));
  g.start = (int32_t *)calloc(vertices + 1, sizeof(int32_t));
  for (long i = 0; i < listed; i++) {
    const edge e = {edge_end(1, i), edge_end(2, i), (double)(1 + i * 64 / listed)};
    if (e.from != e.to) g.edges[g.edge_count++] = e, g.start[e.from + 1]++, g.start[e.to + 1]++;
  }
  for (long v = 0; v < vertices; v++) g.start[v + 1] += g.start[v];
  const long arcs = g.start[vertices];
  int32_t *next = (int32_t *)memcpy(ints(vertices), g.start, vertices * sizeof(int32_t));
  g.to = ints(arcs), g.edge_of = ints(arcs), g.weight = (double *)allocate(arcs * sizeof(double));
  for (long i = 0; i < g.edge_count; i++) {
    const int32_t ends[2] = {g.edges[i].from, g.edges[i].to};
    for (int side = 0; side < 2; side++) {
      const long e = next[ends[side]]++;
      g.to[e] = ends[1 - side], g.edge_of[e] = i, g.weight[e] = g.edges[i].weight;
    }
  }
  free(next);
}
