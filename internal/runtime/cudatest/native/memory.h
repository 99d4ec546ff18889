// Allocations of device memory and of page-locked host memory.
#pragma once

#include "context.h"

inline uintptr_t allocate(Context &context, MemoryKind kind, size_t size) {
  require_value(size > 0, "an allocation cannot be empty");
  require(size < size_t{1} << 40, CUDA_ERROR_OUT_OF_MEMORY, "out of memory");
  auto mapping = std::make_unique<Mapping>(size, kind == MemoryKind::device);
  uintptr_t start = mapping->range.start;
  context.allocations[start] = {kind, std::move(mapping)};
  context.global_memory = nullptr;
  return start;
}

// Like the real driver, it waits for the device first.
inline void release(Context &context, uintptr_t start, bool on_device) {
  auto found = context.allocations.find(start);
  require_value(found != context.allocations.end() && (found->second.kind == MemoryKind::device) == on_device,
                "the address is not the start of a live allocation of this kind");
  auto doomed = context.allocations.extract(found);
  context.global_memory = nullptr;
  if (on_device) context.used_bytes -= doomed.mapped().mapping->range.size;
  context.drain();
  context.require_healthy();
}

// The allocation that holds the address, or null.
inline const Allocation *allocation_at(const Context &context, uintptr_t address) {
  auto after = context.allocations.upper_bound(address);
  if (after == context.allocations.begin()) return nullptr;
  const Allocation &allocation = std::prev(after)->second;
  return allocation.mapping->range.holds(address, 1) ? &allocation : nullptr;
}

inline std::shared_ptr<const std::vector<Range>> own_memory(Context &context) {
  if (!context.global_memory) {
    std::vector<Range> ranges;
    for (auto &[start, allocation] : context.allocations) {
      if (allocation.kind != MemoryKind::pinned) ranges.push_back(allocation.mapping->range);
    }
    context.global_memory = std::make_shared<const std::vector<Range>>(std::move(ranges));
  }
  return context.global_memory;
}

// In address order.
inline std::shared_ptr<const std::vector<Range>> global_memory(Context &context) {
  if (context.peers.empty()) return own_memory(context);
  std::vector<Range> ranges = *own_memory(context);
  for (auto &[device, weak] : context.peers) {
    if (auto peer = weak.lock()) ranges.insert(ranges.end(), own_memory(*peer)->begin(), own_memory(*peer)->end());
  }
  std::sort(ranges.begin(), ranges.end(), [](const Range &a, const Range &b) { return a.start < b.start; });
  return std::make_shared<const std::vector<Range>>(std::move(ranges));
}

inline size_t free_bytes(const Context &context) { return total_memory() - std::min(total_memory(), context.used_bytes); }

CUresult cuMemGetInfo(size_t *free, size_t *total) {
  return in_context([&](Context &context) {
    output(free) = free_bytes(context);
    output(total) = total_memory();
  });
}

CUresult cuMemAlloc(CUdeviceptr *address, size_t size) {
  return in_context([&](Context &context) {
    CUdeviceptr &result = output(address);
    require(size <= free_bytes(context), CUDA_ERROR_OUT_OF_MEMORY, "out of memory");
    result = allocate(context, MemoryKind::device, size);
    context.used_bytes += size;
  });
}

CUresult cuMemFree(CUdeviceptr address) {
  return in_context([&](Context &context) { release(context, address, true); });
}

CUresult cuMemHostAlloc(void **pointer, size_t size, unsigned flags) {
  return in_context([&](Context &context) {
    void *&result = output(pointer);
    require_value((flags & ~(CU_MEMHOSTALLOC_PORTABLE | CU_MEMHOSTALLOC_DEVICEMAP | CU_MEMHOSTALLOC_WRITECOMBINED)) == 0,
                  "unknown flags for host memory");
    MemoryKind kind = flags & CU_MEMHOSTALLOC_DEVICEMAP ? MemoryKind::mapped : MemoryKind::pinned;
    result = reinterpret_cast<void *>(allocate(context, kind, size));
  });
}

CUresult cuMemHostGetDevicePointer(CUdeviceptr *address, void *pointer, unsigned flags) {
  return in_context([&](Context &context) {
    require_value(flags == 0, "the flags of cuMemHostGetDevicePointer must be 0");
    const Allocation *allocation = allocation_at(context, reinterpret_cast<uintptr_t>(pointer));
    require_value(allocation && allocation->kind == MemoryKind::mapped, "the memory was not allocated with DEVICEMAP");
    output(address) = reinterpret_cast<uintptr_t>(pointer);
  });
}

CUresult cuMemFreeHost(void *pointer) {
  return in_context([&](Context &context) { release(context, reinterpret_cast<uintptr_t>(pointer), false); });
}
