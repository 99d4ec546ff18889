/* OpenCL's spelling of what kernels and the shared prelude use. */
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
#pragma OPENCL FP_CONTRACT OFF

typedef char i8;
typedef short i16;
typedef int i32;
typedef long i64;
typedef uchar u8;
typedef ushort u16;
typedef uint u32;
typedef ulong u64;
typedef float f32;
typedef double f64;
#define _Bool bool

#define GLOBAL __global
#define LOCAL __local
#define PRIVATE __private
#define INLINE static inline
#define ALIGNED(n) __attribute__((aligned(n)))
#define ROLLED
#define UNROLLED _Pragma("unroll")
#define ONE_BY_ONE _Pragma("clang loop vectorize(disable)")

/* A buffer has no address that outlasts a launch, so every kernel is given all of them. */
#define BUFFERS(T) T buffer1, T buffer2, T buffer3, T buffer4, T buffer5, T buffer6, T buffer7, T buffer8, \
	T buffer9, T buffer10, T buffer11, T buffer12, T buffer13, T buffer14, T buffer15, T buffer16
#define PARAMETERS const arguments given, GLOBAL volatile u32 *stops, LOCAL u64 *shared_words, BUFFERS(GLOBAL char *)
#define ARGUMENTS(words) typedef struct { u64 word[words]; } arguments;

#ifdef ONE_THREAD
/* The work goes in a function of its own, out of reach of the passes that turn groups into loops:
   PoCL's can take minutes over a kernel with many branches. */
#define WORK __attribute__((noinline)) static void work(PARAMETERS, const u32 LAUNCH_GROUP, const u32 LAUNCH_GROUPS)
#define KERNEL(words) ARGUMENTS(words) WORK; \
	__kernel void sinter_kernel(PARAMETERS) { work(given, stops, shared_words, BUFFERS(), get_group_id(0), get_num_groups(0)); } WORK
#define THREAD 0u
#define THREADS 1u
#define BARRIER()
#else
#define KERNEL(words) ARGUMENTS(words) __kernel void sinter_kernel(PARAMETERS)
#define THREAD ((u32)get_local_id(0))
#define THREADS ((u32)get_local_size(0))
#define LAUNCH_GROUP ((u32)get_group_id(0))
#define LAUNCH_GROUPS ((u32)get_num_groups(0))
#define BARRIER() barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)
#endif
#define PAIRED_KERNEL KERNEL

INLINE GLOBAL char *one_of_four(u32 n, GLOBAL char *a, GLOBAL char *b, GLOBAL char *c, GLOBAL char *d) {
	return n & 2 ? (n & 1 ? d : c) : (n & 1 ? b : a);
}
#define BUFFER(n)                                                                                                      \
	one_of_four((n) >> 2, one_of_four(n, buffer1, buffer2, buffer3, buffer4), one_of_four(n, buffer5, buffer6, buffer7, buffer8), \
		one_of_four(n, buffer9, buffer10, buffer11, buffer12), one_of_four(n, buffer13, buffer14, buffer15, buffer16))
/* The offset has a sign, because an array of which the device holds only a part starts before its buffer. */
#define RESOLVE(address) (BUFFER((u32)(((address) + ((u64)1 << 47)) >> 48) - 1) + ((i64)((u64)(address) << 16) >> 16))
#define READ_ONLY(p) (*(p))
#define FENCE() mem_fence(CLK_GLOBAL_MEM_FENCE)

#define ATOMIC_ADD32 atomic_add
#define ATOMIC_AND32 atomic_and
#define ATOMIC_OR32 atomic_or
#define ATOMIC_XOR32 atomic_xor
#define ATOMIC_MIN32 atomic_min
#define ATOMIC_MAX32 atomic_max
#define ATOMIC_ASSIGN32 atomic_xchg
#define ATOMIC_CAS32 atomic_cmpxchg
#define ATOMIC_LOAD32(p) atomic_add(p, 0u)
#define ATOMIC_ADD64 atom_add
#define ATOMIC_ASSIGN64 atom_xchg
#define ATOMIC_CAS64 atom_cmpxchg
#define ATOMIC_LOAD64(p) atom_add(p, 0ul)
#define ADDED_ATOMICALLY(p, x) false

#define f64_from_bits(b) as_double((u64)(b))
#define f32_from_bits(b) as_float((u32)(b))
#define u64_from_bits(x) as_ulong((f64)(x))
#define u32_from_bits(x) as_uint((f32)(x))
INLINE i64 len64(u64 x) { return 64 - clz(x); }
INLINE i64 trailing_zeros64(u64 x) { return popcount(~x & (x - 1)); }
INLINE i64 ones_count64(u64 x) { return popcount(x); }
INLINE u64 reverse_bytes64(u64 x) { return as_ulong(as_uchar8(x).s76543210); }
INLINE u64 high_product64(u64 x, u64 y) { return mul_hi(x, y); }

#define fabsf fabs
#define floorf floor
#define ceilf ceil
#define truncf trunc
#define rintf rint
#define fmaf fma
/* Only doubles must be rounded correctly, and they have digits enough to round a second time. */
#define sqrtf(x) ((f32)sqrt((f64)(x)))
#define divide_f32(x, y) ((f32)((f64)(x) / (f64)(y)))
