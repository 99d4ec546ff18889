// Address space for allocations: full of garbage, between guard pages, and never used twice.
#pragma once

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cstdint>

#include "errors.h"

constexpr size_t page_bytes = 4096;

struct Range {
  uintptr_t start = 0;
  size_t size = 0;

  bool holds(uintptr_t address, size_t bytes) const { return bytes <= size && address - start <= size - bytes; }
};

// Every word is huge as an integer and NaN as a float of either width, so it cannot pass for zero.
inline void fill_with_garbage(void *memory, size_t bytes) {
  auto *words = static_cast<uint32_t *>(memory);
  for (size_t i = 0; i < (bytes + 3) / 4; i++) words[i] = 0x7ff50101 | (i * 40503 & 0xffff);
}

// Device memory bears a protection key that only the driver's threads hold, so host code that
// dereferences a device address faults. The key is -1 where the processor has none.
inline int device_key() {
  static int key = pkey_alloc(0, PKEY_DISABLE_ACCESS);
  return key;
}

inline void unlock_device_memory() {
  if (device_key() >= 0) pkey_set(device_key(), 0);
}

class Mapping {
 public:
  Mapping(size_t size, bool on_device) {
    // Device memory is aligned as far as the real driver promises, and no further.
    size_t offset = on_device ? 256 : 0;
    size_t length = (offset + size + page_bytes - 1) & -page_bytes;
    static uintptr_t unused_address = 0x500000000000;
    reserved_bytes = length + 2 * guard_bytes;
    reserved = mmap(reinterpret_cast<void *>(unused_address), reserved_bytes, PROT_NONE,
                    MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    require(reserved != MAP_FAILED, CUDA_ERROR_OUT_OF_MEMORY, "the host is out of address space");
    unused_address += reserved_bytes;
    // Private views of one file cost nothing until they are written.
    char *start = static_cast<char *>(reserved) + guard_bytes;
    for (size_t at = 0; at < length; at += tile_bytes) {
      if (mmap(start + at, std::min(tile_bytes, length - at), PROT_READ | PROT_WRITE,
               MAP_PRIVATE | MAP_FIXED | MAP_NORESERVE, garbage_file(), 0) == MAP_FAILED) {
        munmap(reserved, reserved_bytes);
        throw Rejection{CUDA_ERROR_OUT_OF_MEMORY, "the host is out of memory"};
      }
    }
    if (on_device && device_key() >= 0) pkey_mprotect(start, length, PROT_READ | PROT_WRITE, device_key());
    range = {reinterpret_cast<uintptr_t>(start) + offset, size};
  }
  Mapping(const Mapping &) = delete;
  ~Mapping() { munmap(reserved, reserved_bytes); }

  Range range;

 private:
  static constexpr size_t guard_bytes = 64 << 10, tile_bytes = 2 << 20;

  static int garbage_file() {
    static int file = [] {
      int file = memfd_create("garbage", MFD_CLOEXEC);
      std::string tile(tile_bytes, 0);
      fill_with_garbage(tile.data(), tile_bytes);
      require(write(file, tile.data(), tile_bytes) == tile_bytes, CUDA_ERROR_OUT_OF_MEMORY, "memfd_create failed");
      return file;
    }();
    return file;
  }

  void *reserved;
  size_t reserved_bytes;
};
