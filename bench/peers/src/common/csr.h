// Sparse matrices, equal to those of csr.go. Valid as C and as C++.
#pragma once

#include "arrays.h"

typedef struct {
  long rows;
  const int32_t *row_start, *col;
  const double *val;
} csr;

static inline double row_times(csr a, long i, const double *x) {
  double sum = 0;
  for (long k = a.row_start[i]; k < a.row_start[i + 1]; k++) sum += a.val[k] * x[a.col[k]];
  return sum;
}

enum { stencil_points = 7 };
static const double poisson_diagonal = 6;

// Writes the columns of row i in ascending order and returns how many there are.
static inline int poisson_columns(long side, long i, int32_t *col) {
  const long strides[3] = {1, side, side * side};
  int count = 0;
  for (int d = 2; d >= 0; d--)
    if (i / strides[d] % side > 0) col[count++] = i - strides[d];
  col[count++] = i;
  for (int d = 0; d < 3; d++)
    if (i / strides[d] % side < side - 1) col[count++] = i + strides[d];
  return count;
}

static inline csr poisson(long side) {
  long rows = side * side * side;
  int32_t *row_start = (int32_t *)allocate((rows + 1) * sizeof *row_start);
#pragma omp parallel for schedule(static)
  for (long i = 0; i < rows; i++) {
    int32_t unused[stencil_points];
    row_start[i + 1] = poisson_columns(side, i, unused);
  }
  row_start[0] = 0;
  for (long i = 0; i < rows; i++) row_start[i + 1] += row_start[i];

  int32_t *col = (int32_t *)allocate(row_start[rows] * sizeof *col);
  double *val = (double *)allocate(row_start[rows] * sizeof *val);
#pragma omp parallel for schedule(static)
  for (long i = 0; i < rows; i++) {
    poisson_columns(side, i, col + row_start[i]);
    for (long k = row_start[i]; k < row_start[i + 1]; k++) val[k] = col[k] == i ? poisson_diagonal : -1;
  }
  csr a = {rows, row_start, col, val};
  return a;
}
