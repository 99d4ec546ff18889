// Device memory. It lasts as long as the program.
#pragma once

#include <vector>

#include "launch.cuh"
#include "pair.cuh"

template <class T>
T *device_allocate(long count) {
  void *memory;
  CHECK(cudaMalloc(&memory, count * sizeof(T)));
  CHECK(cudaMemsetAsync(memory, 0, count * sizeof(T), STREAM));
  return (T *)memory;
}

template <class T>
void copy_and_wait(T *to, const T *from, long count) {
  CHECK(cudaMemcpyAsync(to, from, count * sizeof(T), cudaMemcpyDefault, STREAM));
  synchronise();
}

// An array of odd length ends in one more element, so that kernels need no code for a half pair.
// That element is zero in every array that is summed.
struct array {
  double *elements;
  long pairs;

  operator double *() const { return elements; }
  operator pair *() const { return (pair *)elements; }
};

inline array device_zeros(long n) {
  const long pairs = (n + 1) / 2;
  return {device_allocate<double>(2 * pairs), pairs};
}

inline array upload(const double *host, long n) {
  array device = device_zeros(n);
  copy_and_wait(device.elements, host, n);
  return device;
}

struct result_array {
  double *host;
  const double *device;
  long n;
};

static std::vector<result_array> result_arrays;

// Uploads an array that pull_results is to bring back.
static inline array upload_result(double *host, long n) {
  array device = upload(host, n);
  result_arrays.push_back({host, device.elements, n});
  return device;
}

static void pull_results() {
  for (const result_array &r : result_arrays) copy_and_wait(r.host, r.device, r.n);
}

// Waits for the launches so far, and returns a scalar that they computed.
inline double fetch(const double *scalar) {
  static double *pinned;
  if (!pinned) CHECK(cudaMallocHost(&pinned, sizeof *pinned));
  copy_and_wait(pinned, scalar, 1);
  return *pinned;
}
