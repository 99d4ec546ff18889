// Kernels work on two doubles at a time, so that every load and store moves 16 bytes.
#pragma once

struct alignas(16) pair {
  double lo, hi;

  pair() = default;
  __device__ pair(double both) : lo(both), hi(both) {}
  __device__ pair(double lo, double hi) : lo(lo), hi(hi) {}

  __device__ double total() const { return lo + hi; }
};

inline __device__ pair operator+(pair a, pair b) { return {a.lo + b.lo, a.hi + b.hi}; }
inline __device__ pair operator-(pair a, pair b) { return {a.lo - b.lo, a.hi - b.hi}; }
inline __device__ pair operator*(pair a, pair b) { return {a.lo * b.lo, a.hi * b.hi}; }
inline __device__ pair operator/(pair a, pair b) { return {a.lo / b.lo, a.hi / b.hi}; }
inline __device__ pair sqrt(pair a) { return {sqrt(a.lo), sqrt(a.hi)}; }

// The arrays that a kernel only reads, and those that it writes. No two of them overlap.
using input = const pair *__restrict__;
using output = pair *__restrict__;
