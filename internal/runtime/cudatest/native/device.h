// Initialisation, and what the device says about itself.
#pragma once

#include <cstdio>
#include <cstdlib>
#include <cstring>

#include "errors.h"

constexpr unsigned max_block_threads = 1024, max_block_depth = 64;
constexpr unsigned max_grid_width = 0x7fffffff, max_grid_height = 65535;
constexpr int default_shared_bytes = 48 << 10, opt_in_shared_bytes = 227 << 10;

inline long long setting(const char *variable, long long otherwise) {
  const char *text = getenv(variable);
  return text && *text ? atoll(text) : otherwise;
}

inline int device_count() { return setting("SINTER_TEST_CUDA_DEVICES", 1); }
inline size_t total_memory() { return setting("SINTER_TEST_CUDA_MEMORY", 2LL << 30); }
inline int architecture() { return setting("SINTER_TEST_CUDA_ARCHITECTURE", 90); }

inline bool initialised;

inline void require_initialised() { require(initialised, CUDA_ERROR_NOT_INITIALIZED, "cuInit has not succeeded"); }

inline void require_device(CUdevice device) {
  require_initialised();
  require(device >= 0 && device < device_count(), CUDA_ERROR_INVALID_DEVICE, "invalid device ordinal");
}

inline int device_attribute(CUdevice_attribute attribute) {
  switch (attribute) {
    case CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR: return architecture() / 10;
    case CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR: return architecture() % 10;
    case CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT: return 2;
    case CU_DEVICE_ATTRIBUTE_WARP_SIZE: return 32;
    case CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_MULTIPROCESSOR: return 2048;
    case CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK:
    case CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_X:
    case CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_Y: return max_block_threads;
    case CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_Z: return max_block_depth;
    case CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_X: return max_grid_width;
    case CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_Y:
    case CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_Z: return max_grid_height;
    case CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK: return default_shared_bytes;
    case CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN: return opt_in_shared_bytes;
    case CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_MULTIPROCESSOR: return opt_in_shared_bytes + 1024;
    case CU_DEVICE_ATTRIBUTE_MAX_REGISTERS_PER_BLOCK: return 65536;
    case CU_DEVICE_ATTRIBUTE_CAN_MAP_HOST_MEMORY:
    case CU_DEVICE_ATTRIBUTE_UNIFIED_ADDRESSING: return 1;
    case CU_DEVICE_ATTRIBUTE_COMPUTE_MODE: return CU_COMPUTEMODE_DEFAULT;
    case CU_DEVICE_ATTRIBUTE_INTEGRATED:
    case CU_DEVICE_ATTRIBUTE_KERNEL_EXEC_TIMEOUT: return 0;
    default: throw Rejection{CUDA_ERROR_INVALID_VALUE, "the test driver does not know this device attribute"};
  }
}

CUresult cuInit(unsigned flags) {
  return guarded([&] {
    require_value(flags == 0, "the flags of cuInit must be 0");
    require(device_count() > 0, CUDA_ERROR_NO_DEVICE, "no CUDA-capable device is detected");
    initialised = true;
  });
}

CUresult cuDriverGetVersion(int *version) {
  return guarded([&] { output(version) = CUDA_VERSION; });
}

CUresult cuDeviceGetCount(int *count) {
  return guarded([&] {
    require_initialised();
    output(count) = device_count();
  });
}

CUresult cuDeviceGet(CUdevice *device, int ordinal) {
  return guarded([&] {
    require_device(ordinal);
    output(device) = ordinal;
  });
}

CUresult cuDeviceGetName(char *name, int length, CUdevice device) {
  return guarded([&] {
    require_device(device);
    require_value(name && length > 0, "there is no room for the name");
    snprintf(name, length, "Sinter test driver");
  });
}

CUresult cuDeviceTotalMem(size_t *bytes, CUdevice device) {
  return guarded([&] {
    require_device(device);
    output(bytes) = total_memory();
  });
}

CUresult cuDeviceGetAttribute(int *value, CUdevice_attribute attribute, CUdevice device) {
  return guarded([&] {
    require_device(device);
    output(value) = device_attribute(attribute);
  });
}
