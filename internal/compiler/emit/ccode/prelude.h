#define _XOPEN_SOURCE 700
#include <math.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#ifdef __FAST_MATH__
#error "these kernels must round as Go does; remove -ffast-math from CGO_CFLAGS"
#endif
#ifdef __clang__
#pragma STDC FP_CONTRACT OFF
#define AS_WRITTEN
#define IN_WRITTEN_ORDER
#else
/* GCC's own vectoriser contracts complex products whatever it is told, and has nothing to add here. */
#define EXACT "fp-contract=off", "no-tree-vectorize", "no-tree-slp-vectorize", "no-strict-aliasing"
#define AS_WRITTEN __attribute__((optimize(EXACT)))
/* It would otherwise also pull interleaved chains of arithmetic apart again. */
#define IN_WRITTEN_ORDER __attribute__((optimize(EXACT, "no-tree-ter")))
#endif

#ifdef __x86_64__
#include <immintrin.h>
#define TARGET_avx2 __attribute__((target("avx2,fma,bmi,bmi2")))
#ifdef SINTER_EMULATE
#include <sinter_avx512.h>
#else
#define TARGET_avx512 __attribute__((target("avx2,fma,bmi,bmi2,avx512f,avx512dq,avx512bw,avx512vl")))
#endif
#endif
#define TARGET_baseline

/* Hides where a mask came from. GCC 12 can crash on merging a comparison that the processor lacks into its uses. */
#if defined(__x86_64__) && !defined(__clang__) && !defined(SINTER_EMULATE)
#define OPAQUE(T, mask) __extension__({ T m_ = (mask); __asm__("" : "+v"(m_)); m_; })
#elif defined(SINTER_EMULATE)
#define OPAQUE(T, mask) __extension__({ T m_ = (mask); __asm__("" : "+m"(m_)); m_; })
#else
#define OPAQUE(T, mask) (mask)
#endif

#define KERNEL static __attribute__((aligned(64))) void
#define INLINE static inline __attribute__((always_inline, unused))
#define RARELY(c) __builtin_expect(!!(c), 0)

typedef int8_t i8;
typedef int16_t i16;
typedef int32_t i32;
typedef int64_t i64;
typedef uint8_t u8;
typedef uint16_t u16;
typedef uint32_t u32;
typedef uint64_t u64;
typedef float f32;
typedef double f64;
typedef char *ptr;

/* Each vector type has a twin for addresses that are aligned only to a byte. */
#define VECTOR(T, N)                                                  \
	typedef T T##x##N __attribute__((vector_size(N * sizeof(T)))); \
	typedef T T##x##N##u __attribute__((vector_size(N * sizeof(T)), aligned(1)));
#define VECTORS(T) VECTOR(T, 2) VECTOR(T, 4) VECTOR(T, 8) VECTOR(T, 16)
VECTORS(i8) VECTORS(i16) VECTORS(i32) VECTORS(i64)
VECTORS(u8) VECTORS(u16) VECTORS(u32) VECTORS(u64)
VECTORS(f32) VECTORS(f64)

/* These mirror the runtime's View and Task. */
typedef struct {
	ptr base;
	i64 lo, hi;
} view;

typedef struct {
	i64 lo[5], hi[5];
	i64 axis, step, words, streaming;
	u64 exclusive;
	const u64 *scalars;
	const view *views;
	u64 *partial;
	const u32 *stop;
	i64 site;
	u64 values[8];
} task;

enum { SITE_STOPPED = -1 };

#define FAIL(s) do { t->site = (s); goto done; } while (0)
#define POLL() do { if (RARELY(__atomic_load_n(stop, __ATOMIC_RELAXED))) FAIL(SITE_STOPPED); } while (0)

/* An idle lane reads this in place of its own address. */
static const u64 idle_lane __attribute__((unused)) = 0;

INLINE f64 f64_from_bits(u64 b) { f64 x; memcpy(&x, &b, sizeof x); return x; }
INLINE f32 f32_from_bits(u32 b) { f32 x; memcpy(&x, &b, sizeof x); return x; }
INLINE u64 u64_from_bits(f64 x) { u64 b; memcpy(&b, &x, sizeof b); return b; }
INLINE u32 u32_from_bits(f32 x) { u32 b; memcpy(&b, &x, sizeof b); return b; }
INLINE i64 len64(u64 x) { return x ? 64 - __builtin_clzll(x) : 0; }
INLINE i64 trailing_zeros64(u64 x) { return x ? __builtin_ctzll(x) : 64; }
INLINE i64 ones_count64(u64 x) { return __builtin_popcountll(x); }
INLINE u64 reverse_bytes64(u64 x) { return __builtin_bswap64(x); }
INLINE u64 high_product64(u64 x, u64 y) { return (u64)((unsigned __int128)x * y >> 64); }
INLINE u64 long_quotient64(u64 hi, u64 lo, u64 y) { return hi < y ? (u64)(((unsigned __int128)hi << 64 | lo) / y) : 0; }

#ifdef __x86_64__
INLINE u32 bits_i64x2(i64x2 m) { return (u32)_mm_movemask_pd((__m128d)m); }
INLINE u32 bits_i32x4(i32x4 m) { return (u32)_mm_movemask_ps((__m128)m); }
INLINE f64x2 sqrt_f64x2(f64x2 x) { return (f64x2)_mm_sqrt_pd((__m128d)x); }
INLINE f32x4 sqrt_f32x4(f32x4 x) { return (f32x4)_mm_sqrt_ps((__m128)x); }
/* Stores a whole register around the caches, if the launch streams and the address is aligned. */
#define STORE_STREAMING(T, stream, R, p, x) do { \
		if (RARELY(!cached) && (u64)(p) % sizeof(T) == 0) stream((R *)(p), (R)(x)); \
		else *(T##u *)(p) = (x); \
	} while (0)
#define FINISH_STREAMING() _mm_sfence()
#else
#include <arm_neon.h>
#define STORE_STREAMING(T, stream, R, p, x) (*(T##u *)(p) = (x))
#define FINISH_STREAMING() (void)0
INLINE u32 bits_i64x2(i64x2 m) { return (u32)((m[0] & 1) | (m[1] & 2)); }
INLINE u32 bits_i32x4(i32x4 m) { return vaddvq_u32((uint32x4_t)(m & (i32x4){1, 2, 4, 8})); }
INLINE f64x2 sqrt_f64x2(f64x2 x) { return (f64x2)vsqrtq_f64((float64x2_t)x); }
INLINE f32x4 sqrt_f32x4(f32x4 x) { return (f32x4)vsqrtq_f32((float32x4_t)x); }
#endif

/* A buffer serves one make inside a loop, and is reused by each iteration. */
typedef struct {
	ptr base;
	u64 size;
} buffer;

INLINE ptr zeroed(buffer *b, u64 size) {
	if (RARELY(size >= b->size)) {
		free(b->base);
		b->size = size + size / 4 + 1;
		return b->base = calloc(b->size, 1);
	}
	return memset(b->base, 0, size);
}

/* Runs a kernel on each chunk of a task's box in turn. Only reductions need the box cut. */
INLINE void run_chunks(void (*kernel)(task *), task *t) {
	i64 *lo = &t->lo[t->axis], *hi = &t->hi[t->axis];
	const i64 end = *hi;
	for (;;) {
		const int more = t->words > 0 && end > *lo && (u64)end - (u64)*lo > (u64)t->step;
		*hi = more ? *lo + t->step : end;
		kernel(t);
		if (!more || t->site != 0) break;
		*lo = *hi;
		t->partial += t->words;
	}
	if (t->streaming) FINISH_STREAMING();
}
