// Stacks, and a switch between them that makes no system call. For x86-64.
#pragma once

#include <sys/mman.h>

#include <cstdlib>

#include "mapping.h"

// Saves the stack pointer in *from, and continues from the one that an earlier call saved.
extern "C" __attribute__((visibility("hidden"))) void switch_stack(void **from, void *to);
asm(R"(
  .pushsection .text
switch_stack:
  push %rbp; push %rbx; push %r12; push %r13; push %r14; push %r15
  mov %rsp, (%rdi)
  mov %rsi, %rsp
  pop %r15; pop %r14; pop %r13; pop %r12; pop %rbx; pop %rbp
  ret
  .popsection
)");

class Fiber {
 public:
  explicit Fiber(size_t index) {
    void *memory = mmap(nullptr, stack_bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_STACK, -1, 0);
    if (memory == MAP_FAILED || mprotect(memory, page_bytes, PROT_NONE)) abort();
    // Staggered tops keep the fibers out of each other's cache sets.
    stack = {reinterpret_cast<uintptr_t>(memory), stack_bytes - index % 32 * 64};
  }
  Fiber(const Fiber &) = delete;
  ~Fiber() { munmap(reinterpret_cast<void *>(stack.start), stack_bytes); }

  // Makes the next switch to this fiber call entry, which must not return.
  void restart(void (*entry)()) {
    constexpr int saved_registers = 6;
    void **top = reinterpret_cast<void **>(stack.start + stack.size);
    *--top = nullptr;
    *--top = reinterpret_cast<void *>(entry);
    saved = top - saved_registers;
  }

  Range stack;
  void *saved = nullptr;

 private:
  // A GPU's thread may have 512 KB of local memory.
  static constexpr size_t stack_bytes = 576 << 10;
};
