// Platforms with devices that a test machine does not have. They can be listed and described, and no more.
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <string.h>

struct _cl_device_id {
  const char *name;
  cl_device_type type;
  const char *version, *extensions;
  cl_uint bits;
  cl_bool little, compiler;
};

#define BOTH "cl_khr_fp64 cl_khr_int64_base_atomics"

static struct _cl_device_id devices[] = {
    {"processor", CL_DEVICE_TYPE_CPU | CL_DEVICE_TYPE_DEFAULT, "OpenCL 1.1 old", BOTH, 64, 1, 1},
    {"singles", CL_DEVICE_TYPE_GPU, "OpenCL 1.2 ", "cl_khr_fp64_not cl_khr_int64_base_atomics", 64, 1, 1},
    {"plain", CL_DEVICE_TYPE_GPU, "OpenCL 1.2 ", "cl_khr_fp64", 64, 1, 1},
    {"narrow", CL_DEVICE_TYPE_ACCELERATOR, "OpenCL 2.0 ", BOTH, 32, 1, 1},
    {"big", CL_DEVICE_TYPE_GPU, "OpenCL 3.0 ", BOTH, 64, 0, 1},
    {"simulator", CL_DEVICE_TYPE_CPU | CL_DEVICE_TYPE_GPU, "OpenCL 1.2 ", BOTH, 64, 1, 0},
};

static struct _cl_platform_id {
  cl_int status;
  cl_uint first, count;
} platforms[] = {{CL_OUT_OF_RESOURCES}, {CL_SUCCESS, 0, 2}, {CL_DEVICE_NOT_FOUND}, {CL_SUCCESS, 2, 4}};

cl_int clGetPlatformIDs(cl_uint room, cl_platform_id *ids, cl_uint *count) {
  if (count) *count = sizeof platforms / sizeof *platforms;
  for (cl_uint i = 0; i < room; i++) ids[i] = &platforms[i];
  return CL_SUCCESS;
}

cl_int clGetDeviceIDs(cl_platform_id platform, cl_device_type type, cl_uint room, cl_device_id *ids, cl_uint *count) {
  if (count) *count = platform->count;
  for (cl_uint i = 0; i < room; i++) ids[i] = &devices[platform->first + i];
  return platform->status;
}

static cl_int answer(const void *value, size_t length, size_t room, void *to, size_t *size) {
  if (to && room < length) return CL_INVALID_VALUE;
  if (to) memcpy(to, value, length);
  if (size) *size = length;
  return CL_SUCCESS;
}

#define TEXT(s) answer(s, strlen(s) + 1, room, to, size)
#define NUMBER(n) answer(&n, sizeof n, room, to, size)

cl_int clGetPlatformInfo(cl_platform_id platform, cl_platform_info name, size_t room, void *to, size_t *size) {
  return TEXT("imaginary");
}

cl_int clGetDeviceInfo(cl_device_id device, cl_device_info name, size_t room, void *to, size_t *size) {
  switch (name) {
  case CL_DEVICE_NAME: return TEXT(device->name);
  case CL_DEVICE_VERSION: return TEXT(device->version);
  case CL_DEVICE_EXTENSIONS: return TEXT(device->extensions);
  case CL_DEVICE_TYPE: return NUMBER(device->type);
  case CL_DEVICE_ADDRESS_BITS: return NUMBER(device->bits);
  case CL_DEVICE_ENDIAN_LITTLE: return NUMBER(device->little);
  case CL_DEVICE_COMPILER_AVAILABLE: return NUMBER(device->compiler);
  }
  return CL_INVALID_VALUE;
}
