// What compiled kernels call. The compiler's sanitizers insert the calls to the C functions;
// defining them here checks each access to the byte, with no signal handler and no shadow memory.
#pragma once

#include "block.h"

inline void check_access(uintptr_t address, size_t size, bool store) {
  BlockRunner &block = *BlockRunner::current;
  if (block.is_private(address, size) || block.is_shared(address, size) ||
      (!store && block.is_constant(address, size)) || block.is_global(address, size)) {
    return;
  }
  block.fail(CUDA_ERROR_ILLEGAL_ADDRESS, "%s of %zu bytes at %#lx, outside the device's memory", store ? "store" : "load",
             size, address);
}

[[noreturn]] inline void misaligned(uintptr_t address) {
  BlockRunner::current->fail(CUDA_ERROR_MISALIGNED_ADDRESS, "misaligned access at %#lx", address);
}

void test_driver::check_atomic(const volatile void *pointer, size_t size) {
  auto address = reinterpret_cast<uintptr_t>(pointer);
  if (address & (size - 1)) misaligned(address);
  if (BlockRunner::current->is_private(address, size)) {
    BlockRunner::current->fail(CUDA_ERROR_INVALID_ADDRESS_SPACE, "atomic operation on private memory");
  }
  check_access(address, size, true);
}

void test_driver::check_global_load(const void *pointer, size_t size) {
  auto address = reinterpret_cast<uintptr_t>(pointer);
  if (address & (size - 1)) misaligned(address);
  if (!BlockRunner::current->is_global(address, size)) {
    BlockRunner::current->fail(CUDA_ERROR_ILLEGAL_ADDRESS, "__ldg of %zu bytes at %#lx, outside global memory", size, address);
  }
}

// Kernels keep frame pointers, and are optimised too little for calls to be merged or duplicated.
// The return addresses thus tell apart two calls of one function that holds a barrier.
void test_driver::barrier(int line) {
  BlockRunner &block = *BlockRunner::current;
  uintptr_t path = 0;
  auto *frame = static_cast<uintptr_t *>(__builtin_frame_address(0));
  for (; block.is_constant(frame[1], 1); frame = reinterpret_cast<uintptr_t *>(frame[0])) path = path * 1000003 + frame[1];
  block.wait_at_barrier(line, path);
}

extern "C" {

#define ACCESS_CHECKS(size)                                                                   \
  void __asan_load##size##_noabort(uintptr_t address) { check_access(address, size, false); } \
  void __asan_store##size##_noabort(uintptr_t address) { check_access(address, size, true); }
ACCESS_CHECKS(1)
ACCESS_CHECKS(2)
ACCESS_CHECKS(4)
ACCESS_CHECKS(8)
ACCESS_CHECKS(16)
#undef ACCESS_CHECKS

void __asan_loadN_noabort(uintptr_t address, size_t size) { check_access(address, size, false); }
void __asan_storeN_noabort(uintptr_t address, size_t size) { check_access(address, size, true); }
void __asan_handle_no_return() {}

void __ubsan_handle_type_mismatch_v1_abort(void *, uintptr_t address) { misaligned(address); }

// A GPU would go on with an unspecified result; the host would end the process.
void __ubsan_handle_divrem_overflow_abort(void *, uintptr_t, uintptr_t) {
  BlockRunner::current->fail(CUDA_ERROR_LAUNCH_FAILED, "integer division by zero");
}
}
