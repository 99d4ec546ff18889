// Sums in a single pass and a fixed order: each block leaves its part, and the last to finish adds them up.
#pragma once

#include <algorithm>
#include <map>

#include "launch.cuh"
#include "pair.cuh"

constexpr long max_summing_blocks = 4096;

static __device__ double2 block_parts[max_summing_blocks];
static __device__ unsigned finished_blocks;

// Only the first thread gets the whole sum. A barrier must come between two calls.
static __device__ __forceinline__ pair block_sum(pair sum) {
  __shared__ pair warp_parts[warps_per_block];
  for (int distance = warp_size / 2; distance > 0; distance /= 2)
    sum = sum + pair(__shfl_down_sync(whole_warp, sum.lo, distance), __shfl_down_sync(whole_warp, sum.hi, distance));
  if (threadIdx.x % warp_size == 0) warp_parts[threadIdx.x / warp_size] = sum;
  __syncthreads();
  if (threadIdx.x == 0)
    for (int warp = 1; warp < warps_per_block; warp++) sum = sum + warp_parts[warp];
  return sum;
}

// Every thread calls this last, with its own part. It returns true in one thread, whose sum is then that of the
// grid. That thread may overwrite scalars that the kernel reads, because all the others are done with them.
static __device__ __forceinline__ bool grid_sum(pair &sum) {
  __shared__ bool is_last;
  sum = block_sum(sum);
  if (threadIdx.x == 0) {
    block_parts[blockIdx.x] = make_double2(sum.lo, sum.hi);
    __threadfence();
    // The count wraps to zero, ready for the next launch.
    is_last = atomicInc(&finished_blocks, gridDim.x - 1) == gridDim.x - 1;
  }
  __syncthreads();
  if (!is_last) return false;

  __threadfence();
  sum = 0;
  for (unsigned block = threadIdx.x; block < gridDim.x; block += block_size) {
    const double2 part = __ldcg(&block_parts[block]);
    sum = sum + pair(part.x, part.y);
  }
  sum = block_sum(sum);
  return threadIdx.x == 0;
}

// How many blocks of a kernel the device runs at once.
inline long resident_blocks(const void *kernel) {
  static std::map<const void *, long> known;
  long &blocks = known[kernel];
  if (blocks == 0) {
    int processors, blocks_each;
    CHECK(cudaDeviceGetAttribute(&processors, cudaDevAttrMultiProcessorCount, 0));
    CHECK(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks_each, kernel, block_size, 0));
    blocks = (long)processors * blocks_each;
  }
  return blocks;
}

// Runs kernel(n, args...), which calls grid_sum, as one wave of blocks: more would only leave more parts to add.
template <class Kernel, class... Args>
void launch_summing(Kernel kernel, long n, Args... args) {
  launch_blocks(std::min({blocks_for(n), resident_blocks((const void *)kernel), max_summing_blocks}), kernel, n, args...);
}
