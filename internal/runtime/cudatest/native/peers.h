// Access from one context to the memory of another.
#pragma once

#include "transfer.h"

inline bool has_peer_links() { return setting("SINTER_TEST_CUDA_PEERS", 1) != 0; }

inline Context &context_of(CUcontext handle) {
  std::shared_ptr<Context> context = primary_contexts[device_of(handle)].state;
  require(context != nullptr, CUDA_ERROR_INVALID_CONTEXT, "the context has been released");
  return *context;
}

CUresult cuDeviceCanAccessPeer(int *can, CUdevice device, CUdevice peer) {
  return guarded([&] {
    require_device(device);
    require_device(peer);
    output(can) = device != peer && has_peer_links();
  });
}

CUresult cuCtxEnablePeerAccess(CUcontext handle, unsigned flags) {
  return in_context([&](Context &context) {
    require_value(flags == 0, "the flags of cuCtxEnablePeerAccess must be 0");
    require(&context_of(handle) != &context, CUDA_ERROR_INVALID_CONTEXT, "a context is not its own peer");
    require(has_peer_links(), CUDA_ERROR_PEER_ACCESS_UNSUPPORTED, "the devices cannot address each other");
    std::weak_ptr<Context> &peer = context.peers[device_of(handle)];
    require(peer.expired(), CUDA_ERROR_PEER_ACCESS_ALREADY_ENABLED, "peer access is already enabled");
    peer = primary_contexts[device_of(handle)].state;
  });
}

CUresult cuMemcpyPeerAsync(CUdeviceptr to, CUcontext to_context, CUdeviceptr from, CUcontext from_context, size_t size, CUstream stream) {
  return transfer(size, stream, [&](Context &context) {
    enqueue(context, stream, copying(device_range(context_of(to_context), to, size), device_range(context_of(from_context), from, size), size));
  });
}
