// As much of CUDA C as kernels use, for the host's compiler. It includes no standard header,
// to keep compiles short. It need not check types, because NVRTC has accepted the source.
#pragma once

#include "kernel_interface.h"

#define __global__
#define __device__
#define __forceinline__ inline
#define __noinline__
#define __grid_constant__
#define __launch_bounds__(...)
#define __align__(n) __attribute__((aligned(n)))
#define __syncthreads() test_driver::barrier(__LINE__)
#define __threadfence() __atomic_thread_fence(__ATOMIC_SEQ_CST)

// The one dynamic shared array must be called shared_words. Its declaration becomes that of
// a pointer to an array, which the driver defines.
#define __shared__ TEST_DRIVER_LOCAL
#define shared_words (*test_driver_shared_words)

// For code that makes its own checks, or needs none.
#define TEST_DRIVER_UNCHECKED __attribute__((no_sanitize("kernel-address", "alignment")))

template <class T>
TEST_DRIVER_UNCHECKED T __ldg(const T *address) {
  test_driver::check_global_load(address, sizeof(T));
  return *address;
}

#define TEST_DRIVER_ATOMIC(name, result, ...)                                                       \
  template <class T>                                                                                \
  TEST_DRIVER_UNCHECKED T name(T *address, ##__VA_ARGS__, decltype(T()) value) {                    \
    test_driver::check_atomic(address, sizeof(T));                                                  \
    T old = *static_cast<volatile T *>(address), next;                                              \
    do next = result;                                                                               \
    while (!__atomic_compare_exchange(address, &old, &next, 0, __ATOMIC_RELAXED, __ATOMIC_RELAXED)); \
    return old;                                                                                     \
  }
TEST_DRIVER_ATOMIC(atomicAdd, old + value)
TEST_DRIVER_ATOMIC(atomicAnd, old & value)
TEST_DRIVER_ATOMIC(atomicOr, old | value)
TEST_DRIVER_ATOMIC(atomicXor, old ^ value)
TEST_DRIVER_ATOMIC(atomicExch, value)
TEST_DRIVER_ATOMIC(atomicMin, value < old ? value : old)
TEST_DRIVER_ATOMIC(atomicMax, value > old ? value : old)
TEST_DRIVER_ATOMIC(atomicCAS, old == expected ? value : old, decltype(T()) expected)

inline double __longlong_as_double(long long x) { return __builtin_bit_cast(double, x); }
inline long long __double_as_longlong(double x) { return __builtin_bit_cast(long long, x); }
inline float __uint_as_float(unsigned x) { return __builtin_bit_cast(float, x); }
inline unsigned __float_as_uint(float x) { return __builtin_bit_cast(unsigned, x); }
inline int __clzll(long long x) { return x ? __builtin_clzll(x) : 64; }
inline int __ffsll(long long x) { return __builtin_ffsll(x); }
inline int __popcll(unsigned long long x) { return __builtin_popcountll(x); }
inline unsigned __byte_perm(unsigned x, unsigned y, unsigned selectors) {
  const unsigned long long bytes = (unsigned long long)y << 32 | x;
  unsigned result = 0;
  for (int i = 0; i < 4; i++) result |= unsigned(bytes >> 8 * (selectors >> 4 * i & 7) & 0xff) << 8 * i;
  return result;
}
inline unsigned long long __umul64hi(unsigned long long x, unsigned long long y) { return (unsigned __int128)x * y >> 64; }

// CUDA C also overloads each double function for floats.
#define TEST_DRIVER_MATH(name, doubles, floats) \
  extern "C" double name doubles;               \
  extern "C" float name##f floats;              \
  float name floats __asm__(#name "f");
#define TEST_DRIVER_UNARY(name) TEST_DRIVER_MATH(name, (double), (float))
#define TEST_DRIVER_BINARY(name) TEST_DRIVER_MATH(name, (double, double), (float, float))
TEST_DRIVER_UNARY(fabs) TEST_DRIVER_UNARY(sqrt) TEST_DRIVER_UNARY(floor) TEST_DRIVER_UNARY(ceil)
TEST_DRIVER_UNARY(trunc) TEST_DRIVER_UNARY(rint) TEST_DRIVER_UNARY(round) TEST_DRIVER_UNARY(acos)
TEST_DRIVER_UNARY(acosh) TEST_DRIVER_UNARY(asin) TEST_DRIVER_UNARY(asinh) TEST_DRIVER_UNARY(atan)
TEST_DRIVER_UNARY(atanh) TEST_DRIVER_UNARY(cbrt) TEST_DRIVER_UNARY(cos) TEST_DRIVER_UNARY(cosh)
TEST_DRIVER_UNARY(erf) TEST_DRIVER_UNARY(erfc) TEST_DRIVER_UNARY(exp) TEST_DRIVER_UNARY(exp2)
TEST_DRIVER_UNARY(expm1) TEST_DRIVER_UNARY(tgamma) TEST_DRIVER_UNARY(log) TEST_DRIVER_UNARY(log2)
TEST_DRIVER_UNARY(log10) TEST_DRIVER_UNARY(log1p) TEST_DRIVER_UNARY(sin) TEST_DRIVER_UNARY(sinh)
TEST_DRIVER_UNARY(tan) TEST_DRIVER_UNARY(tanh)
TEST_DRIVER_BINARY(atan2) TEST_DRIVER_BINARY(pow) TEST_DRIVER_BINARY(fmod)
TEST_DRIVER_BINARY(copysign) TEST_DRIVER_BINARY(fmin) TEST_DRIVER_BINARY(fmax)
TEST_DRIVER_MATH(fma, (double, double, double), (float, float, float))

extern "C" __attribute__((visibility("hidden"))) const char __ehdr_start[], _end[];

namespace test_driver {

template <int... I>
struct Positions {};

template <auto kernel>
struct Adapter;

template <class... P, void (*kernel)(P...)>
struct Adapter<kernel> {
  template <int... I>
  TEST_DRIVER_UNCHECKED static void spread(void *const *parameters, Positions<I...>) {
    kernel(*static_cast<P *>(parameters[I])...);
  }
  static void call(void *const *parameters) { spread(parameters, Positions<__integer_pack(int(sizeof...(P)))...>{}); }
  static constexpr unsigned sizes[] = {sizeof(P)..., 0};
  static constexpr Entry entry = {call, sizeof...(P), sizes, __ehdr_start, _end};
};

}  // namespace test_driver
