/* CUDA's spelling of what kernels and the shared prelude use. */
typedef signed char i8;
typedef short i16;
typedef int i32;
typedef long long i64;
typedef unsigned char u8;
typedef unsigned short u16;
typedef unsigned u32;
typedef unsigned long long u64;
typedef float f32;
typedef double f64;
#define _Bool bool

#define GLOBAL
#define LOCAL
#define PRIVATE
#define INLINE static __device__ __forceinline__
#define ALIGNED(n) __align__(n)
#define ROLLED _Pragma("unroll 1")
#define UNROLLED _Pragma("unroll")
#define ONE_BY_ONE

extern __shared__ __align__(16) u64 shared_words[];
#define BOUNDED_KERNEL(words, ...)         \
	struct arguments { u64 word[words]; }; \
	extern "C" __global__ void __launch_bounds__(__VA_ARGS__) sinter_kernel(const arguments given, const volatile u32 *stops)
#define KERNEL(words) BOUNDED_KERNEL(words, 256)
/* Two groups of this one fit on a multiprocessor. */
#define PAIRED_KERNEL(words) BOUNDED_KERNEL(words, 256, 2)

#define THREAD threadIdx.x
#define THREADS blockDim.x
#define LAUNCH_GROUP blockIdx.x
#define LAUNCH_GROUPS gridDim.x
#define BARRIER() __syncthreads()
#define FENCE() __threadfence()

#define RESOLVE(address) ((char *)(address))
#define READ_ONLY(p) __ldg(p)

#define ATOMIC_ADD32 atomicAdd
#define ATOMIC_AND32 atomicAnd
#define ATOMIC_OR32 atomicOr
#define ATOMIC_XOR32 atomicXor
#define ATOMIC_MIN32 atomicMin
#define ATOMIC_MAX32 atomicMax
#define ATOMIC_ASSIGN32 atomicExch
#define ATOMIC_CAS32 atomicCAS
#define ATOMIC_LOAD32(p) (*(const volatile u32 *)(p))
#define ATOMIC_ADD64 atomicAdd
#define ATOMIC_ASSIGN64 atomicExch
#define ATOMIC_CAS64 atomicCAS
#define ATOMIC_LOAD64(p) (*(const volatile u64 *)(p))

INLINE bool ADDED_ATOMICALLY(f64 *p, f64 x) { atomicAdd(p, x); return true; }
/* This instruction flushes subnormals to zero, which only a tiny addend can show. */
INLINE bool ADDED_ATOMICALLY(f32 *p, f32 x) {
	if (fabsf(x) < 0x1p-100f) return false;
	atomicAdd(p, x);
	return true;
}

INLINE f64 f64_from_bits(u64 b) { return __longlong_as_double((i64)b); }
INLINE f32 f32_from_bits(u32 b) { return __uint_as_float(b); }
INLINE u64 u64_from_bits(f64 x) { return (u64)__double_as_longlong(x); }
INLINE u32 u32_from_bits(f32 x) { return __float_as_uint(x); }
INLINE i64 len64(u64 x) { return 64 - __clzll((i64)x); }
INLINE i64 trailing_zeros64(u64 x) { return x ? __ffsll((i64)x) - 1 : 64; }
INLINE i64 ones_count64(u64 x) { return __popcll(x); }
INLINE u64 reverse_bytes64(u64 x) { return (u64)__byte_perm((u32)x, 0, 0x123) << 32 | __byte_perm((u32)(x >> 32), 0, 0x123); }
INLINE u64 high_product64(u64 x, u64 y) { return __umul64hi(x, y); }
#define divide_f32(x, y) ((x) / (y))
