// Primary contexts, what they own, and which one is current on each thread.
#pragma once

#include "stream.h"

// Handles are numbers that are never used twice, so a stale one is always noticed.
inline uintptr_t latest_handle = 0x1000;

template <class Handle>
Handle new_handle() {
  return reinterpret_cast<Handle>(latest_handle += 16);
}

template <class Handle, class Value>
Value &look_up(std::map<Handle, Value> &table, Handle handle, const char *reason) {
  auto found = table.find(handle);
  require(found != table.end(), CUDA_ERROR_INVALID_HANDLE, reason);
  return found->second;
}

enum class MemoryKind { device, pinned, mapped };

struct Allocation {
  MemoryKind kind;
  std::unique_ptr<Mapping> mapping;
};

struct Function {
  CUmodule module;
  std::string name;
  const test_driver::Entry *entry;
  unsigned max_threads;
  int max_shared_bytes = default_shared_bytes;
};

struct Context {
  Context() { streams[nullptr] = std::make_shared<Stream>(true, fault); }

  StickyFault fault = std::make_shared<std::optional<Rejection>>();
  // The default stream has the null handle.
  std::map<CUstream, std::shared_ptr<Stream>> streams;
  // The ends of streams that were destroyed, perhaps with work left.
  std::vector<Mark> orphans;
  std::map<CUevent, Mark> events;
  // Each module is its annotated PTX.
  std::map<CUmodule, std::string> modules;
  std::map<CUfunction, Function> functions;
  std::map<uintptr_t, Allocation> allocations;
  // What kernels may use; null after a change to the allocations.
  std::shared_ptr<const std::vector<Range>> global_memory;
  size_t used_bytes = 0;
  // The contexts whose memory its kernels may use too.
  std::map<CUdevice, std::weak_ptr<Context>> peers;

  void require_healthy() const {
    if (*fault) throw **fault;
  }

  void drain() {
    std::vector<Mark> ends = orphans;
    for (auto &[handle, stream] : streams) ends.push_back(stream->end());
    for (const Mark &end : ends) Stream::wait(end);
  }
};

struct PrimaryContext {
  CUcontext handle = new_handle<CUcontext>();
  int references = 0;
  std::shared_ptr<Context> state;
};

inline auto &primary_contexts = *new std::map<CUdevice, PrimaryContext>;
inline thread_local std::vector<CUdevice> context_stack;

inline CUdevice device_of(CUcontext handle) {
  for (auto &[device, primary] : primary_contexts) {
    if (primary.handle == handle) return device;
  }
  throw Rejection{CUDA_ERROR_INVALID_CONTEXT, "no such context"};
}

// Runs the body of an entry point that needs a current context.
template <class Body>
CUresult in_context(Body body) {
  return guarded([&] {
    require_initialised();
    require(!context_stack.empty(), CUDA_ERROR_INVALID_CONTEXT, "no context is current on this thread");
    std::shared_ptr<Context> context = primary_contexts[context_stack.back()].state;
    require(context != nullptr, CUDA_ERROR_CONTEXT_IS_DESTROYED, "the current context has been released");
    context->require_healthy();
    body(*context);
  });
}

CUresult cuDevicePrimaryCtxRetain(CUcontext *handle, CUdevice device) {
  return guarded([&] {
    require_device(device);
    PrimaryContext &primary = primary_contexts[device];
    output(handle) = primary.handle;
    if (primary.references++ == 0) primary.state = std::make_shared<Context>();
  });
}

CUresult cuDevicePrimaryCtxRelease(CUdevice device) {
  return guarded([&] {
    // A test may have changed the number of devices since it retained this one.
    if (!primary_contexts.count(device)) require_device(device);
    PrimaryContext &primary = primary_contexts[device];
    require(primary.references > 0, CUDA_ERROR_INVALID_CONTEXT, "the context is not retained");
    if (--primary.references > 0) return;
    std::shared_ptr<Context> context = std::move(primary.state);
    context->drain();
    for (auto &[handle, stream] : context->streams) stream->close();
  });
}

CUresult cuDevicePrimaryCtxGetState(CUdevice device, unsigned *flags, int *active) {
  return guarded([&] {
    require_device(device);
    output(flags) = 0;
    output(active) = primary_contexts[device].references > 0;
  });
}

CUresult cuCtxPushCurrent(CUcontext handle) {
  return guarded([&] {
    require_initialised();
    context_stack.push_back(device_of(handle));
  });
}

CUresult cuCtxPopCurrent(CUcontext *handle) {
  return guarded([&] {
    require_initialised();
    require(!context_stack.empty(), CUDA_ERROR_INVALID_CONTEXT, "no context is current on this thread");
    if (handle) *handle = primary_contexts[context_stack.back()].handle;
    context_stack.pop_back();
  });
}

CUresult cuCtxSetCurrent(CUcontext handle) {
  return guarded([&] {
    require_initialised();
    CUdevice device = handle ? device_of(handle) : 0;
    if (!context_stack.empty()) context_stack.pop_back();
    if (handle) context_stack.push_back(device);
  });
}

CUresult cuCtxGetCurrent(CUcontext *handle) {
  return guarded([&] {
    require_initialised();
    output(handle) = context_stack.empty() ? nullptr : primary_contexts[context_stack.back()].handle;
  });
}

CUresult cuCtxSynchronize() {
  return in_context([&](Context &context) {
    context.drain();
    context.require_healthy();
  });
}
