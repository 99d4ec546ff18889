// How entry points reject a call, and how the caller learns why.
#pragma once

#include <cuda.h>

#include <cstdio>
#include <map>
#include <mutex>
#include <set>
#include <string>

struct Rejection {
  CUresult code;
  std::string reason;
};

inline void require(bool condition, CUresult code, const char *reason) {
  if (!condition) throw Rejection{code, reason};
}

inline void require_value(bool condition, const char *reason) { require(condition, CUDA_ERROR_INVALID_VALUE, reason); }

template <class T>
T &output(T *pointer) {
  require_value(pointer, "the pointer for a result is null");
  return *pointer;
}

// Guards all the driver's state. Like that state it is never destroyed, as workers may outlive exit's handlers.
inline std::mutex &driver_mutex = *new std::mutex;

// Lets go of the driver's mutex for a scope.
struct Unlocked {
  Unlocked() { driver_mutex.unlock(); }
  ~Unlocked() { driver_mutex.lock(); }
};

// For reasons that the error code alone would leave a mystery.
inline void report(const Rejection &rejection) { fprintf(stderr, "CUDA test driver: %s\n", rejection.reason.c_str()); }

inline auto &latest_reason = *new std::map<CUresult, const char *>;

// Runs the body of an entry point.
template <class Body>
CUresult guarded(Body body) {
  std::lock_guard lock(driver_mutex);
  try {
    body();
    return CUDA_SUCCESS;
  } catch (const Rejection &rejection) {
    if (rejection.code == CUDA_ERROR_NOT_SUPPORTED || rejection.code == CUDA_ERROR_INVALID_VALUE) report(rejection);
    static auto &reasons = *new std::set<std::string>;
    latest_reason[rejection.code] = reasons.insert(rejection.reason).first->c_str();
    return rejection.code;
  }
}

inline const char *error_name(CUresult code) {
  switch (code) {
#define NAME(code) \
  case code:       \
    return #code
    NAME(CUDA_SUCCESS);
    NAME(CUDA_ERROR_CONTEXT_IS_DESTROYED);
    NAME(CUDA_ERROR_ILLEGAL_ADDRESS);
    NAME(CUDA_ERROR_INVALID_ADDRESS_SPACE);
    NAME(CUDA_ERROR_INVALID_CONTEXT);
    NAME(CUDA_ERROR_INVALID_DEVICE);
    NAME(CUDA_ERROR_INVALID_HANDLE);
    NAME(CUDA_ERROR_INVALID_IMAGE);
    NAME(CUDA_ERROR_INVALID_PTX);
    NAME(CUDA_ERROR_INVALID_VALUE);
    NAME(CUDA_ERROR_LAUNCH_FAILED);
    NAME(CUDA_ERROR_MISALIGNED_ADDRESS);
    NAME(CUDA_ERROR_NOT_FOUND);
    NAME(CUDA_ERROR_NOT_INITIALIZED);
    NAME(CUDA_ERROR_NOT_READY);
    NAME(CUDA_ERROR_NOT_SUPPORTED);
    NAME(CUDA_ERROR_NO_BINARY_FOR_GPU);
    NAME(CUDA_ERROR_NO_DEVICE);
    NAME(CUDA_ERROR_OUT_OF_MEMORY);
    NAME(CUDA_ERROR_UNKNOWN);
    NAME(CUDA_ERROR_UNSUPPORTED_PTX_VERSION);
#undef NAME
    default:
      return nullptr;
  }
}

CUresult cuGetErrorName(CUresult code, const char **name) {
  return guarded([&] { require_value(output(name) = error_name(code), "no such error code"); });
}

// The text is the reason for the latest rejection with that code, which says more than the real driver's.
CUresult cuGetErrorString(CUresult code, const char **text) {
  return guarded([&] {
    require_value(output(text) = error_name(code), "no such error code");
    if (const char *reason = latest_reason[code]) *text = reason;
  });
}
