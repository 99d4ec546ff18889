// Runs the threads of one block. Each runs alone until it exits or reaches a barrier, in an order
// that keeps changing, so a missing barrier gives a wrong answer.
#pragma once

#include <atomic>
#include <cstdarg>
#include <cstdio>
#include <deque>
#include <memory>
#include <numeric>
#include <optional>
#include <vector>

#include "device.h"
#include "fiber.h"
#include "kernel_interface.h"

TEST_DRIVER_LOCAL test_driver::Index threadIdx, blockIdx, blockDim, gridDim;
TEST_DRIVER_LOCAL void *test_driver_shared_words;

inline uint64_t volume(test_driver::Index shape) { return uint64_t{shape.x} * shape.y * shape.z; }

inline test_driver::Index position(uint64_t index, test_driver::Index shape) {
  if (index < shape.x) return {unsigned(index), 0, 0};
  return {unsigned(index % shape.x), unsigned(index / shape.x % shape.y), unsigned(index / shape.x / shape.y)};
}

// Visits every number below a count once, from a start and by a stride that depend on a seed.
class Scramble {
 public:
  Scramble(uint64_t count, uint64_t seed) : count(count) {
    uint64_t noise = (seed + 1) * 0x9e3779b97f4a7c15;
    noise = (noise ^ noise >> 29) * 0x9e3779b97f4a7c15;
    at = (noise >> 16) % count;
    stride = (noise >> 40) % count;
    while (std::gcd(stride, count) != 1) stride++;
  }

  uint64_t next() {
    at += stride;
    if (at >= count) at -= count;
    return at;
  }

 private:
  uint64_t count, at, stride;
};

struct Launch {
  const test_driver::Entry *entry;
  test_driver::Index grid, block;
  unsigned shared_bytes;
  std::vector<std::string> parameter_values;
  std::vector<void *> parameters;
  // The allocations that the kernel may use, in order of address.
  std::shared_ptr<const std::vector<Range>> global_memory;
};

static std::atomic<uintptr_t> barriers_passed;

extern "C" uintptr_t test_driver_barriers() { return barriers_passed; }

class BlockRunner {
 public:
  static inline TEST_DRIVER_LOCAL BlockRunner *current;

  std::optional<Rejection> run(const Launch &next_launch, uint64_t block, uint64_t seed) {
    prepare(next_launch, block, seed);
    size_t started = 0;
    // A thread that exits hands its fiber to the next, so a kernel without barriers is one loop.
    while (unstarted > 0 && !fault) {
      if (started == threads.size()) threads.emplace_back(started);
      threads[started].fiber.restart(thread_loop);
      resume(threads[started++]);
    }
    while (waiting > 0 && !fault) {
      if (waiting != volume(blockDim)) {
        return Rejection{CUDA_ERROR_LAUNCH_FAILED, "some threads exited without reaching the __syncthreads on line " +
                                                       std::to_string(barrier_line)};
      }
      waiting = 0;
      barriers_passed++;
      Scramble turns(started, ++seed);
      for (size_t i = 0; i < started && !fault; i++) resume(threads[turns.next()]);
    }
    return fault;
  }

  // The path stands for the chain of calls that led to the barrier.
  void wait_at_barrier(int line, uintptr_t path) {
    if (waiting++ == 0) {
      barrier_line = line;
      barrier_path = path;
    } else if (path != barrier_path) {
      fail(CUDA_ERROR_LAUNCH_FAILED, "threads wait at different calls of __syncthreads, on lines %d and %d", barrier_line, line);
    }
    switch_stack(&running->fiber.saved, scheduler);
  }

  // Abandons the block, from within one of its threads.
  [[noreturn]] __attribute__((format(printf, 3, 4))) void fail(CUresult code, const char *format, ...) {
    char text[256];
    va_list values;
    va_start(values, format);
    int length = snprintf(text, sizeof text, "block %u, thread %u: ", blockIdx.x, threadIdx.x);
    vsnprintf(text + length, sizeof text - length, format, values);
    va_end(values);
    fault = Rejection{code, text};
    leave();
  }

  bool is_private(uintptr_t address, size_t size) const { return running->fiber.stack.holds(address, size); }
  bool is_shared(uintptr_t address, size_t size) const { return shared.holds(address, size); }
  bool is_constant(uintptr_t address, size_t size) const { return constants.holds(address, size); }

  bool is_global(uintptr_t address, size_t size) {
    Range &guess = recent[address >> 16 & (std::size(recent) - 1)];
    if (guess.holds(address, size)) return true;
    auto &ranges = *launch->global_memory;
    auto after = std::partition_point(ranges.begin(), ranges.end(), [&](Range r) { return r.start <= address; });
    if (after != ranges.begin()) guess = after[-1];
    return guess.holds(address, size);
  }

 private:
  struct Thread {
    explicit Thread(size_t number) : fiber(number) {}
    Fiber fiber;
    test_driver::Index index{};
  };

  void prepare(const Launch &next_launch, uint64_t block, uint64_t seed) {
    current = this;
    launch = &next_launch;
    gridDim = launch->grid;
    blockDim = launch->block;
    blockIdx = position(block, gridDim);
    test_driver_shared_words = shared_memory.bytes;
    fill_with_garbage(shared_memory.bytes, launch->shared_bytes);
    shared = {reinterpret_cast<uintptr_t>(shared_memory.bytes), launch->shared_bytes};
    constants = {reinterpret_cast<uintptr_t>(launch->entry->image_start),
                 size_t(launch->entry->image_end - launch->entry->image_start)};
    std::fill(std::begin(recent), std::end(recent), Range{});
    unstarted = volume(blockDim);
    first_turns = Scramble(unstarted, seed);
    waiting = 0;
    fault.reset();
  }

  static void thread_loop() {
    BlockRunner &self = *current;
    while (self.unstarted > 0) {
      self.unstarted--;
      threadIdx = self.running->index = position(self.first_turns.next(), blockDim);
      self.launch->entry->call(self.launch->parameters.data());
    }
    self.leave();
  }

  void resume(Thread &thread) {
    running = &thread;
    threadIdx = thread.index;
    switch_stack(&scheduler, thread.fiber.saved);
  }

  [[noreturn]] void leave() {
    switch_stack(&running->fiber.saved, scheduler);
    abort();
  }

  const Launch *launch = nullptr;
  std::deque<Thread> threads;
  Thread *running = nullptr;
  void *scheduler = nullptr;
  Scramble first_turns{1, 0};
  size_t unstarted = 0, waiting = 0;
  int barrier_line = 0;
  uintptr_t barrier_path = 0;
  std::optional<Rejection> fault;
  Range shared, constants, recent[64];
  struct alignas(16) {
    // A small overrun must not land on anything that a kernel may use.
    char before[page_bytes], bytes[opt_in_shared_bytes];
  } shared_memory;
};
