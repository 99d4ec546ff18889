// Asynchronous copies and fills.
#pragma once

#include "memory.h"
#include "ordering.h"

inline void *device_range(const Context &context, CUdeviceptr address, size_t size) {
  const Allocation *allocation = allocation_at(context, address);
  require_value(allocation && allocation->kind != MemoryKind::pinned && allocation->mapping->range.holds(address, size),
                "the range is not within one allocation on the device");
  return reinterpret_cast<void *>(address);
}

inline bool is_pinned(const Context &context, const void *pointer, size_t size) {
  require_value(pointer, "the host pointer is null");
  auto address = reinterpret_cast<uintptr_t>(pointer);
  const Allocation *allocation = allocation_at(context, address);
  if (!allocation) return false;
  require_value(allocation->kind != MemoryKind::device, "the host pointer is a device address");
  require_value(allocation->mapping->range.holds(address, size), "the range runs past its page-locked allocation");
  return true;
}

// The work keeps owner alive.
inline Stream::Work copying(void *to, const void *from, size_t size, std::shared_ptr<std::string> owner = nullptr) {
  return [to, from, size, owner](GridRunner &) {
    memcpy(to, from, size);
    return std::nullopt;
  };
}

// Runs the body of a transfer. One of no bytes succeeds whatever its addresses.
template <class Body>
CUresult transfer(size_t size, CUstream stream, Body body) {
  return in_context([&](Context &context) {
    stream_of(context, stream);
    if (size > 0) body(context);
  });
}

template <class T>
CUresult fill(CUdeviceptr address, T value, size_t count, CUstream stream) {
  return transfer(count, stream, [&](Context &context) {
    require_value(address % sizeof(T) == 0, "the address is not aligned for the value");
    require_value(count <= SIZE_MAX / sizeof(T), "the range is not within one allocation on the device");
    T *to = static_cast<T *>(device_range(context, address, count * sizeof(T)));
    enqueue(context, stream, [=](GridRunner &) {
      std::fill_n(to, count, value);
      return std::nullopt;
    });
  });
}

CUresult cuMemcpyHtoDAsync(CUdeviceptr address, const void *from, size_t size, CUstream stream) {
  return transfer(size, stream, [&](Context &context) {
    void *to = device_range(context, address, size);
    if (is_pinned(context, from, size)) {
      enqueue(context, stream, copying(to, from, size));
    } else {
      // Pageable memory is staged before the call returns.
      auto staged = std::make_shared<std::string>(static_cast<const char *>(from), size);
      enqueue(context, stream, copying(to, staged->data(), size, staged));
    }
  });
}

CUresult cuMemcpyDtoHAsync(void *to, CUdeviceptr address, size_t size, CUstream stream) {
  return transfer(size, stream, [&](Context &context) {
    bool pinned = is_pinned(context, to, size);
    Mark end = enqueue(context, stream, copying(to, device_range(context, address, size), size));
    if (!pinned) synchronise(context, end);
  });
}

CUresult cuMemcpyDtoDAsync(CUdeviceptr to, CUdeviceptr from, size_t size, CUstream stream) {
  return transfer(size, stream, [&](Context &context) {
    Stream::Work work = copying(device_range(context, to, size), device_range(context, from, size), size);
    require_value(to + size <= from || from + size <= to, "the ranges overlap");
    enqueue(context, stream, std::move(work));
  });
}

CUresult cuMemsetD8Async(CUdeviceptr address, unsigned char value, size_t count, CUstream stream) {
  return fill(address, value, count, stream);
}

CUresult cuMemsetD32Async(CUdeviceptr address, unsigned value, size_t count, CUstream stream) {
  return fill(address, value, count, stream);
}
