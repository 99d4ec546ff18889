// CUDA dynamic parallelism: kernels that launch kernels.
#pragma once

#include "cuda.cuh"

// The device holds a limited number of unfinished launches, so parents go in batches of this many.
constexpr long most_parents = 1 << 15;

inline void allow_children() { CHECK(cudaDeviceSetLimit(cudaLimitDevRuntimePendingLaunchCount, 2 * most_parents)); }

template <class T>
T *upload_elements(const T *host, long n) {
  T *device = device_allocate<T>(n);
  copy_and_wait(device, host, n);
  return device;
}

// Runs kernel(lo, hi, args...) with a thread for each parent from lo up to hi.
template <class Kernel, class... Args>
void launch_parents(Kernel kernel, long n, Args... args) {
  for (long lo = 0; lo < n; lo += most_parents) {
    const long hi = min(n, lo + most_parents);
    launch_blocks(blocks_for(hi - lo), kernel, lo, hi, args...);
  }
}

// The index of a thread in a launch from lo, whatever the size of its blocks.
inline __device__ long index_from(long lo) { return lo + (long)blockIdx.x * blockDim.x + threadIdx.x; }

// LAUNCH_CHILDREN runs kernel(lo, hi, ...) in a stream of the device's, with a thread for each child.
#define LAUNCH_CHILDREN(stream, kernel, lo, hi, ...)                                                          \
  do {                                                                                                        \
    const long count = (hi) - (lo);                                                                           \
    const int threads = count <= 4 * warp_size ? warp_size : block_size;                                      \
    if (count > 0) kernel<<<(unsigned)((count + threads - 1) / threads), threads, 0, stream>>>(lo, hi, __VA_ARGS__); \
    if (cudaGetLastError() != cudaSuccess) __trap();                                                          \
  } while (0)
