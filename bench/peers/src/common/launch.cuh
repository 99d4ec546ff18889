// Launches. All go to one stream, and the host waits for it once in a call, as Sinter's caller does.
#pragma once

#include <cuda_runtime.h>
#include <stdio.h>
#include <stdlib.h>

#define CHECK(call) check((call), __FILE__, __LINE__)

inline void check(cudaError_t status, const char *file, int line) {
  if (status != cudaSuccess) {
    fprintf(stderr, "%s:%d: %s\n", file, line, cudaGetErrorString(status));
    exit(1);
  }
}

constexpr int warp_size = 32, block_size = 256, warps_per_block = block_size / warp_size;
constexpr unsigned whole_warp = 0xffffffff;

// Unlike the default stream, this one can be recorded into a graph.
#define STREAM cudaStreamPerThread

// Asking for only four blocks at once lets a thread have the registers to start all its loads together.
#define KERNEL static __global__ __launch_bounds__(block_size, 4) void

inline __device__ long thread_index() { return (long)blockIdx.x * block_size + threadIdx.x; }
inline __device__ long thread_count() { return (long)gridDim.x * block_size; }

// FORALL(i, n) statement: the loop of a kernel, on a grid of any size. Unrolling it would cost each
// thread a 64-bit division, to count iterations of which it mostly has one.
#define FORALL(i, n) _Pragma("unroll 1") for (long i = thread_index(); i < (n); i += thread_count())

inline long blocks_for(long n) { return (n + block_size - 1) / block_size; }

template <class Kernel, class... Args>
void launch_blocks(long blocks, Kernel kernel, Args... args) {
  kernel<<<(unsigned)blocks, block_size, 0, STREAM>>>(args...);
  CHECK(cudaGetLastError());
}

// Runs kernel(n, args...) with a thread for each iteration.
template <class Kernel, class... Args>
void launch(Kernel kernel, long n, Args... args) {
  launch_blocks(blocks_for(n), kernel, n, args...);
}

inline void synchronise() { CHECK(cudaStreamSynchronize(STREAM)); }

// Records the launches that a function makes. Replaying them costs less than making them again.
inline cudaGraphExec_t record(void (*launches)()) {
  cudaGraph_t graph;
  cudaGraphExec_t executable;
  CHECK(cudaStreamBeginCapture(STREAM, cudaStreamCaptureModeRelaxed));
  launches();
  CHECK(cudaStreamEndCapture(STREAM, &graph));
  CHECK(cudaGraphInstantiateWithFlags(&executable, graph, 0));
  return executable;
}

inline void replay(cudaGraphExec_t launches) { CHECK(cudaGraphLaunch(launches, STREAM)); }
