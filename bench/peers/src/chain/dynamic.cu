#include "arrays.h"
#include "dynamic.cuh"

// Launches nest at most 24 deep, so the host starts a new chain after this many.
constexpr long most_generations = 23;

struct table {
  const uint8_t *a, *b;
  long a_length, b_length;
  int32_t *diagonals;

  __host__ __device__ int32_t *diagonal(long d) const { return diagonals + (d + 3) % 3 * (a_length + 1); }
  __host__ __device__ long first(long d) const { return max(0l, d - b_length); }
  __host__ __device__ long end(long d) const { return min(a_length, d) + 1; }
};

static table device;

static const uint8_t *text(long n, uint64_t seed) {
  std::vector<uint8_t> letters;
  for (long i = 0; i < n; i++) letters.push_back((uint8_t)(255 * noise(seed, i)));
  return upload_elements(letters.data(), n);
}

static void set_up(long size, long steps) { device = {text(size, 1), text(steps, 2), size, steps, device_allocate<int32_t>(3 * (size + 1))}; }

static void print_results(void) {
  int32_t distance;
  copy_and_wait(&distance, device.diagonal(device.a_length + device.b_length) + device.a_length, 1);
  print_result(distance);
}

static void allocate_temporaries(void) {}

// A tail launch starts once the grid that made it has ended.
KERNEL sweep(long lo, long hi, table t, long d, long last) {
  const long i = index_from(lo);
  if (i >= hi) return;
  const int32_t *older = t.diagonal(d - 2), *old = t.diagonal(d - 1);
  t.diagonal(d)[i] = i == 0 || i == d ? (int32_t)d : min(older[i - 1] + (t.a[i - 1] != t.b[d - i - 1]), min(old[i - 1], old[i]) + 1);
  if (i == lo && d < last) LAUNCH_CHILDREN(cudaStreamTailLaunch, sweep, t.first(d + 1), t.end(d + 1), t, d + 1, last);
}

static void run(void) {
  const long last = device.a_length + device.b_length;
  for (long d = 0; d <= last; d += most_generations) {
    launch_blocks(blocks_for(device.end(d) - device.first(d)), sweep, device.first(d), device.end(d), device, d, min(last, d + most_generations - 1));
  }
  synchronise();
}
