// Calls that the driver must refuse.
#pragma once

#include <thread>

#include "harness.h"

CHECK(initialisation) {
  int count;
  CUdevice device;
  CUdeviceptr address;
  FAILS(cuDeviceGetCount(&count), NOT_INITIALIZED, "");
  FAILS(cuMemAlloc(&address, 8), NOT_INITIALIZED, "");
  FAILS(cuInit(1), INVALID_VALUE, "flags");
  setenv("SINTER_TEST_CUDA_DEVICES", "0", 1);
  FAILS(cuInit(0), NO_DEVICE, "");
  setenv("SINTER_TEST_CUDA_DEVICES", "2", 1);
  OK(cuInit(0));
  OK(cuDeviceGet(&device, 1));
  FAILS(cuDeviceGet(&device, 2), INVALID_DEVICE, "");
  FAILS(cuDeviceGetCount(nullptr), INVALID_VALUE, "null");
  FAILS(cuDeviceGetName(nullptr, 9, 0), INVALID_VALUE, "room");
  FAILS(cuDeviceGetAttribute(&count, CU_DEVICE_ATTRIBUTE_MAX, 0), INVALID_VALUE, "attribute");
}

CHECK(contexts) {
  setenv("SINTER_TEST_CUDA_DEVICES", "2", 1);
  Rig r;
  std::thread([&] { FAILS(r.fetch(), INVALID_CONTEXT, "this thread"); }).join();
  OK(cuCtxPopCurrent(nullptr));
  FAILS(r.fetch(), INVALID_CONTEXT, "this thread");
  FAILS(cuCtxPopCurrent(nullptr), INVALID_CONTEXT, "this thread");
  FAILS(cuCtxPushCurrent(nullptr), INVALID_CONTEXT, "no such");
  CUcontext other;
  OK(cuDevicePrimaryCtxRetain(&other, 1));
  OK(cuCtxSetCurrent(other));
  FAILS(r.fetch(), INVALID_HANDLE, "stream");
  OK(cuCtxSetCurrent(r.context));
  OK(r.fetch());
  OK(cuDevicePrimaryCtxRelease(0));
  FAILS(r.fetch(), CONTEXT_IS_DESTROYED, "");
  FAILS(cuDevicePrimaryCtxRelease(0), INVALID_CONTEXT, "not retained");
  OK(cuDevicePrimaryCtxRetain(&r.context, 0));
  FAILS(r.fetch(), INVALID_HANDLE, "stream");
}

CHECK(handles) {
  Rig r;
  CUevent event;
  FAILS(cuEventCreate(&event, 64), INVALID_VALUE, "flags");
  FAILS(cuStreamCreate(&r.stream, 2), INVALID_VALUE, "flags");
  OK(cuEventCreate(&event, 0));
  FAILS(cuStreamWaitEvent(r.stream, event, 8), INVALID_VALUE, "flags");
  OK(cuEventDestroy(event));
  FAILS(cuEventRecord(event, r.stream), INVALID_HANDLE, "event");
  FAILS(cuEventDestroy(event), INVALID_HANDLE, "event");
  FAILS(cuStreamDestroy(nullptr), INVALID_HANDLE, "default");
  OK(cuStreamDestroy(r.stream));
  FAILS(r.launch(STORE, 0), INVALID_HANDLE, "stream");
  OK(cuModuleUnload(r.module));
  FAILS(r.launch(STORE, 0), INVALID_HANDLE, "function");
  FAILS(cuModuleUnload(r.module), INVALID_HANDLE, "module");
}

CHECK(allocations) {
  setenv("SINTER_TEST_CUDA_MEMORY", "16384", 1);
  Rig r;
  CUdeviceptr address;
  void *pointer;
  FAILS(cuMemAlloc(&address, 0), INVALID_VALUE, "empty");
  FAILS(cuMemAlloc(&address, 8193), OUT_OF_MEMORY, "");
  FAILS(cuMemFree(r.device + 8), INVALID_VALUE, "start");
  FAILS(cuMemFree(r.stop_on_device), INVALID_VALUE, "kind");
  FAILS(cuMemFreeHost((void *)r.device), INVALID_VALUE, "kind");
  OK(cuMemFree(r.device));
  OK(cuMemAlloc(&address, 16384));
  FAILS(cuMemFree(r.device), INVALID_VALUE, "live");
  FAILS(cuMemHostAlloc(&pointer, 8, 8), INVALID_VALUE, "flags");
  FAILS(cuMemHostGetDevicePointer(&address, r.host, 0), INVALID_VALUE, "DEVICEMAP");
  FAILS(cuMemHostGetDevicePointer(&address, r.stop, 1), INVALID_VALUE, "flags");
  OK(cuMemFreeHost(r.host));
  FAILS(cuMemFreeHost(r.host), INVALID_VALUE, "live");
}

CHECK(transfers) {
  Rig r;
  FAILS(cuMemcpyHtoDAsync(r.device + 1, r.host, r.bytes, r.stream), INVALID_VALUE, "within one");
  FAILS(cuMemcpyDtoHAsync(r.host, r.device - 1, 8, r.stream), INVALID_VALUE, "within one");
  FAILS(cuMemcpyDtoHAsync(r.host + 1, r.device, r.bytes, r.stream), INVALID_VALUE, "runs past");
  FAILS(cuMemcpyHtoDAsync(r.device, (void *)r.device, 8, r.stream), INVALID_VALUE, "is a device address");
  FAILS(cuMemcpyHtoDAsync(r.device, nullptr, 8, r.stream), INVALID_VALUE, "null");
  FAILS(cuMemcpyDtoDAsync(r.device, r.device + 8, 9, r.stream), INVALID_VALUE, "overlap");
  OK(cuMemcpyDtoDAsync(r.device, r.device + 8, 8, r.stream));
  FAILS(cuMemsetD8Async(r.device, 0, r.bytes + 1, r.stream), INVALID_VALUE, "within one");
  FAILS(cuMemsetD32Async(r.device + 2, 0, 1, r.stream), INVALID_VALUE, "aligned");
}

CHECK(images) {
  Rig r(ptx);
  OK(r.run(STORE, 5));
  EXPECT(r.host[0] == 5);
  CUmodule module;
  auto load = [&](std::string image) { return cuModuleLoadData(&module, image.data()); };
  auto with = [](std::string image, size_t at, char byte) { return image.replace(at, 1, 1, byte); };
  FAILS(cuModuleGetFunction(&r.kernel, r.module, "sinter"), NOT_FOUND, "");
  FAILS(load("nonsense"), INVALID_IMAGE, "neither");
  FAILS(load(with(cubin, 999, ~cubin[999])), INVALID_IMAGE, "damaged");
  FAILS(load(with(cubin, 15, 0)), INVALID_IMAGE, "shim");
  FAILS(load(ptx.substr(0, ptx.size() / 2)), INVALID_PTX, "damaged");
  FAILS(load("\n.version 99.0\n.target sm_90\n"), UNSUPPORTED_PTX_VERSION, "");
  setenv("SINTER_TEST_CUDA_ARCHITECTURE", "89", 1);
  FAILS(load(ptx), INVALID_PTX, "newer architecture");
  FAILS(load(cubin), NO_BINARY_FOR_GPU, "");
  setenv("SINTER_TEST_CUDA_ARCHITECTURE", "100", 1);
  OK(load(ptx));
  FAILS(load(cubin), NO_BINARY_FOR_GPU, "");
}

CHECK(launches) {
  Rig r;
  int threads;
  OK(cuFuncGetAttribute(&threads, CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK, r.kernel));
  EXPECT(threads == 256);
  FAILS(r.launch(STORE, 0, 0, 1), INVALID_VALUE, "empty");
  FAILS(r.launch(STORE, 0, 1, 0), INVALID_VALUE, "empty");
  FAILS(r.launch(STORE, 0, 1u << 31, 1), INVALID_VALUE, "grid is too large");
  FAILS(r.launch(STORE, 0, 1, 1025), INVALID_VALUE, "for the device");
  FAILS(r.launch(STORE, 0, 1, 257), INVALID_VALUE, "__launch_bounds__");
  OK(r.launch(STORE, 0, 1, 256, 48 << 10));
  FAILS(r.launch(STORE, 0, 1, 1, (48 << 10) + 1), INVALID_VALUE, "shared");
  FAILS(cuFuncSetAttribute(r.kernel, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES, 228 << 10), INVALID_VALUE, "that much");
  FAILS(cuFuncSetAttribute(r.kernel, CU_FUNC_ATTRIBUTE_NUM_REGS, 8), INVALID_VALUE, "cannot be set");
  OK(cuFuncSetAttribute(r.kernel, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES, 227 << 10));
  OK(r.run(LOAD_SHARED, (227 << 7) - 1, 1, 1, 227 << 10));
  void *none[] = {nullptr};
  FAILS(cuLaunchKernel(r.kernel, 1, 1, 1, 1, 1, 1, 0, r.stream, nullptr, nullptr), INVALID_VALUE, "missing");
  FAILS(cuLaunchKernel(r.kernel, 1, 1, 1, 1, 1, 1, 0, r.stream, none, none), INVALID_VALUE, "both");
}
