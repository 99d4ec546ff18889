// What the checks of the test driver share. Each check runs in a process of its own.
#pragma once

#include <cuda.h>
#include <nvrtc.h>

#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <string>
#include <vector>

#define MODES \
  STORE, LOAD, LOAD_PAIR, LOAD_READ_ONLY, LOAD_SHARED, ATOMIC_AT, ATOMICS, DIVIDE, ORDER, SPIN, EXIT_EARLY, DIVERGE, ROTATE, MATH
enum Mode { MODES };

using Word = unsigned long long;

struct Check {
  const char *name;
  void (*run)();
};

inline std::vector<Check> checks;
inline std::string cubin, ptx;

#define CHECK(name)                                          \
  void name();                                               \
  bool name##_listed = (checks.push_back({#name, name}), 1); \
  void name()

inline void expect(bool condition, int line, const char *text) {
  if (condition) return;
  printf("line %d: %s\n", line, text);
  exit(1);
}

inline void expect_result(CUresult got, CUresult want, const char *phrase, int line) {
  const char *reason = "unknown";
  cuGetErrorString(got, &reason);
  expect(got == want && strstr(reason, phrase), line, (std::to_string(got) + ": " + reason).c_str());
}

#define EXPECT(condition) expect(condition, __LINE__, #condition)
#define OK(call) expect_result(call, CUDA_SUCCESS, "", __LINE__)
#define FAILS(call, code, phrase) expect_result(call, CUDA_ERROR_##code, phrase, __LINE__)

// A context with a stream, the probe kernel, and a buffer on each side.
struct Rig {
  static constexpr size_t words = 1024, bytes = words * sizeof(Word);
  CUcontext context;
  CUstream stream;
  CUmodule module;
  CUfunction kernel;
  CUdeviceptr device, stop_on_device;
  Word *host;
  unsigned *stop;

  explicit Rig(const std::string &image = cubin) {
    OK(cuInit(0));
    OK(cuDevicePrimaryCtxRetain(&context, 0));
    OK(cuCtxPushCurrent(context));
    OK(cuStreamCreate(&stream, CU_STREAM_NON_BLOCKING));
    OK(cuModuleLoadData(&module, image.data()));
    OK(cuModuleGetFunction(&kernel, module, "sinter_kernel"));
    OK(cuMemAlloc(&device, bytes));
    OK(cuMemHostAlloc((void **)&host, bytes, 0));
    OK(cuMemHostAlloc((void **)&stop, sizeof *stop, CU_MEMHOSTALLOC_DEVICEMAP));
    OK(cuMemHostGetDevicePointer(&stop_on_device, stop, 0));
    *stop = 0;
  }

  CUresult launch(Mode mode, Word number, unsigned blocks = 1, unsigned threads = 1, unsigned shared = 0) {
    Word arguments[] = {mode, device, number};
    void *parameters[] = {arguments, &stop_on_device};
    CUresult result = cuLaunchKernel(kernel, blocks, 1, 1, threads, 1, 1, shared, stream, parameters, nullptr);
    memset(arguments, 0xff, sizeof arguments);
    return result;
  }

  CUresult fetch() {
    CUresult result = cuMemcpyDtoHAsync(host, device, bytes, stream);
    return result ? result : cuStreamSynchronize(stream);
  }

  CUresult run(Mode mode, Word number, unsigned blocks = 1, unsigned threads = 1, unsigned shared = 0) {
    OK(launch(mode, number, blocks, threads, shared));
    return fetch();
  }

  void zero() { OK(cuMemsetD8Async(device, 0, bytes, stream)); }
  void end_spin() { __atomic_store_n(stop, 1, __ATOMIC_SEQ_CST); }
};
