// Sparse matrices on the device.
#pragma once

#include "csr.h"
#include "memory.cuh"

template <class T>
const T *upload_constant(const T *host, long count) {
  T *device = device_allocate<T>(count);
  copy_and_wait(device, host, count);
  return device;
}

inline csr upload(csr a) {
  const long entries = a.row_start[a.rows];
  return {a.rows, upload_constant(a.row_start, a.rows + 1), upload_constant(a.col, entries), upload_constant(a.val, entries)};
}

// Calls use(i, row i of a times x) for every row.
//
// A thread that walked its own row would load with a stride. So a warp loads the entries of its 32 rows side by
// side, a batch at a time, and leaves their products in shared memory, where each thread adds up those of its row.
template <class Use>
__device__ __forceinline__ void for_each_row_times(long rows, csr a, const double *__restrict__ x, Use use) {
  constexpr int per_lane = 8, batch = per_lane * warp_size;
  __shared__ double all_products[warps_per_block][batch];
  double *products = all_products[threadIdx.x / warp_size];
  const int lane = threadIdx.x % warp_size;

  // Lanes past the last row stay with their warp, and have an empty row.
  for (long i = thread_index(); i - lane < rows; i += thread_count()) {
    const int start = __ldg(a.row_start + min(i, rows)), end = __ldg(a.row_start + min(i + 1, rows));
    const int warp_start = __shfl_sync(whole_warp, start, 0), warp_end = __shfl_sync(whole_warp, end, warp_size - 1);
    double sum = 0;
    for (int first = warp_start; first < warp_end; first += batch) {
      // Clamping spares the loads a branch, so that all are in flight at once. The matrix is read once: it streams.
      int col[per_lane];
      double val[per_lane];
#pragma unroll
      for (int j = 0; j < per_lane; j++) {
        const int k = min(first + j * warp_size + lane, warp_end - 1);
        col[j] = __ldcs(a.col + k);
        val[j] = __ldcs(a.val + k);
      }
#pragma unroll
      for (int j = 0; j < per_lane; j++) products[j * warp_size + lane] = val[j] * __ldg(x + col[j]);
      __syncwarp();
      for (int k = max(start - first, 0); k < min(end - first, batch); k++) sum += products[k];
      __syncwarp();
    }
    if (i < rows) use(i, sum);
  }
}
