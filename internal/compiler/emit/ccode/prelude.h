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
#define ONE_BY_ONE _Pragma("clang loop vectorize(disable)")
#else
/* GCC's own vectoriser contracts complex products whatever it is told, and has nothing to add here. */
#define EXACT "fp-contract=off", "no-tree-vectorize", "no-tree-slp-vectorize", "no-strict-aliasing"
#define ONE_BY_ONE
#define AS_WRITTEN __attribute__((optimize(EXACT)))
/* It would otherwise also pull interleaved chains of arithmetic apart again. Its first scheduler, which x86 leaves off, keeps them from spilling. */
#define IN_WRITTEN_ORDER __attribute__((optimize(EXACT, "no-tree-ter", "schedule-insns", "sched-pressure")))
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
#if defined(__x86_64__) && !defined(__clang__)
#define OPAQUE(T, mask) __extension__({ T m_ = (mask); __asm__("" : "+v"(m_)); m_; })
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
#define VECTORS(T, A, B, C) VECTOR(T, A) VECTOR(T, B) VECTOR(T, C)
VECTORS(i8, 16, 32, 64) VECTORS(i16, 8, 16, 32) VECTORS(i32, 4, 8, 16) VECTORS(i64, 2, 4, 8)
VECTORS(u8, 16, 32, 64) VECTORS(u16, 8, 16, 32) VECTORS(u32, 4, 8, 16) VECTORS(u64, 2, 4, 8)
VECTORS(f32, 4, 8, 16) VECTORS(f64, 2, 4, 8)
typedef u8 u8u;
typedef u16 u16u __attribute__((aligned(1)));
typedef u32 u32u __attribute__((aligned(1)));
typedef u64 u64u __attribute__((aligned(1)));

#ifdef __clang__
#define SHUFFLE(I, a, b, ...) __builtin_shufflevector(a, b, __VA_ARGS__)
#else
#define SHUFFLE(I, a, b, ...) __builtin_shuffle(a, b, (I){__VA_ARGS__})
#endif

/* These mirror the runtime's View and Task. */
typedef struct {
	ptr base;
	i64 lo, hi;
} view;

typedef struct {
	i64 lo[5], hi[5];
	i64 axis, step, words, traffic;
	u64 exclusive;
	const u64 *scalars;
	const view *views;
	u64 *partial;
	const u32 *stop;
	i64 site;
	u64 values[8];
} task;

enum { SITE_STOPPED = -1 };
enum { IN_CACHE, FETCH_AHEAD, WRITE_AROUND };

#define FAIL(s) do { t->site = (s); goto done; } while (0)
#define POLL() do { if (RARELY(__atomic_load_n(stop, __ATOMIC_RELAXED))) FAIL(SITE_STOPPED); } while (0)

/* An idle lane reads this in place of its own address. */
static const u64 idle_lane[16] __attribute__((unused)) = {0};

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

/* Moves the lanes that have their bit set. A load may take the others too, from a page that one of those is on. */
static __attribute__((noinline, unused)) void move_lanes(ptr to, ptr from, u64 bits, u64 size) {
	for (; bits; bits &= bits - 1) {
		const u64 at = size * __builtin_ctzll(bits);
		if (size == 8) *(u64u *)(to + at) = *(u64u *)(from + at);
		else if (size == 4) *(u32u *)(to + at) = *(u32u *)(from + at);
		else if (size == 2) *(u16u *)(to + at) = *(u16u *)(from + at);
		else to[at] = from[at];
	}
}
#define STORE_LANES(T, p, bits, x) do { T x_ = (x); move_lanes(p, (ptr)&x_, bits, sizeof x_[0]); } while (0)
#define LOAD_LANES(T, p, bits) __extension__({ \
		ptr p_ = (bits) ? (p) : (ptr)idle_lane; \
		T x_; \
		if (RARELY((u64)p_ % 4096 > 4096 - sizeof(T))) { x_ = (T){0}; move_lanes((ptr)&x_, p_, bits, sizeof x_[0]); p_ = (ptr)&x_; } \
		*(T##u *)p_; \
	})

#ifdef __x86_64__
INLINE u32 signs_i64x2(i64x2 m) { return (u32)_mm_movemask_pd((__m128d)m); }
INLINE u32 signs_i32x4(i32x4 m) { return (u32)_mm_movemask_ps((__m128)m); }
INLINE u32 signs_i8x16(i8x16 m) { return (u32)_mm_movemask_epi8((__m128i)m); }
INLINE u32 signs_i16x8(i16x8 m) { return signs_i8x16((i8x16)_mm_packs_epi16((__m128i)m, _mm_setzero_si128())); }
#define SIGNS_I16X16(m) signs_i8x16((i8x16)_mm_packs_epi16(LOWER32(m), UPPER32(m)))
INLINE f64x2 sqrt_f64x2(f64x2 x) { return (f64x2)_mm_sqrt_pd((__m128d)x); }
INLINE f32x4 sqrt_f32x4(f32x4 x) { return (f32x4)_mm_sqrt_ps((__m128)x); }
INLINE f64x2 widen_f32x4(f32x4 x) { return (f64x2)_mm_cvtps_pd((__m128)x); }
INLINE f64x2 widen_i32x4(i32x4 x) { return (f64x2)_mm_cvtepi32_pd((__m128i)x); }
INLINE f32x4 narrow_f32x4(f64x2 x) { return (f32x4)_mm_cvtpd_ps((__m128d)x); }
INLINE i32x4 narrow_i32x4(f64x2 x) { return (i32x4)_mm_cvttpd_epi32((__m128d)x); }
/* SSE2 has no instructions for these. */
#define ROUNDING(F, neon) \
	INLINE f64x2 F##_f64x2(f64x2 x) { return (f64x2){F(x[0]), F(x[1])}; } \
	INLINE f32x4 F##_f32x4(f32x4 x) { return (f32x4){F##f(x[0]), F##f(x[1]), F##f(x[2]), F##f(x[3])}; }
INLINE f64x2 fma_f64x2(f64x2 x, f64x2 y, f64x2 z) { return (f64x2){fma(x[0], y[0], z[0]), fma(x[1], y[1], z[1])}; }
INLINE f32x4 fma_f32x4(f32x4 x, f32x4 y, f32x4 z) {
	return (f32x4){fmaf(x[0], y[0], z[0]), fmaf(x[1], y[1], z[1]), fmaf(x[2], y[2], z[2]), fmaf(x[3], y[3], z[3])};
}
static __attribute__((noinline, const, unused)) i8x16 pick_bytes(i8x16 x, i8x16 from) {
	i8x16 picked;
	for (int l = 0; l < 16; l++) picked[l] = x[from[l] & 15];
	return picked & (from >= 0);
}
#define LOWER32(x) _mm256_castsi256_si128((__m256i)(x))
#define UPPER32(x) _mm256_extracti128_si256((__m256i)(x), 1)
#define JOIN32(x, y) _mm256_inserti128_si256(_mm256_castsi128_si256((__m128i)(x)), (__m128i)(y), 1)
#ifndef SINTER_EMULATE
#define LOWER64(x) _mm512_castsi512_si256((__m512i)(x))
#define UPPER64(x) _mm512_extracti64x4_epi64((__m512i)(x), 1)
#define JOIN64(x, y) _mm512_inserti64x4(_mm512_castsi256_si512((__m256i)(x)), (__m256i)(y), 1)
#endif
#define STREAM16(p, x) _mm_stream_si128((__m128i *)(p), (__m128i)(x))
#define STREAM32(p, x) _mm256_stream_si256((__m256i *)(p), (__m256i)(x))
#define STREAM64(p, x) _mm512_stream_si512((__m512i *)(p), (__m512i)(x))
#define FINISH_STREAMING() _mm_sfence()
#else
#include <arm_neon.h>
INLINE u32 signs_i64x2(i64x2 m) { return (u32)vaddvq_u64((uint64x2_t)((m >> 63) & (i64x2){1, 2})); }
INLINE u32 signs_i32x4(i32x4 m) { return vaddvq_u32((uint32x4_t)((m >> 31) & (i32x4){1, 2, 4, 8})); }
INLINE u32 signs_i16x8(i16x8 m) { return vaddvq_u16((uint16x8_t)((m >> 15) & (i16x8){1, 2, 4, 8, 16, 32, 64, 128})); }
INLINE u32 signs_i8x16(i8x16 m) {
	return signs_i16x8((i16x8)vmovl_s8(vget_low_s8((int8x16_t)m))) | signs_i16x8((i16x8)vmovl_high_s8((int8x16_t)m)) << 8;
}
INLINE f64x2 sqrt_f64x2(f64x2 x) { return (f64x2)vsqrtq_f64((float64x2_t)x); }
INLINE f32x4 sqrt_f32x4(f32x4 x) { return (f32x4)vsqrtq_f32((float32x4_t)x); }
INLINE f64x2 widen_f32x4(f32x4 x) { return (f64x2)vcvt_f64_f32(vget_low_f32((float32x4_t)x)); }
INLINE f64x2 widen_i32x4(i32x4 x) { return (f64x2)vcvtq_f64_s64(vmovl_s32(vget_low_s32((int32x4_t)x))); }
INLINE f32x4 narrow_f32x4(f64x2 x) { return (f32x4)vcombine_f32(vcvt_f32_f64((float64x2_t)x), vdup_n_f32(0)); }
INLINE i32x4 narrow_i32x4(f64x2 x) { return (i32x4)vcombine_s32(vqmovn_s64(vcvtq_s64_f64((float64x2_t)x)), vdup_n_s32(0)); }
#define ROUNDING(F, neon) \
	INLINE f64x2 F##_f64x2(f64x2 x) { return (f64x2)neon##_f64((float64x2_t)x); } \
	INLINE f32x4 F##_f32x4(f32x4 x) { return (f32x4)neon##_f32((float32x4_t)x); }
INLINE f64x2 fma_f64x2(f64x2 x, f64x2 y, f64x2 z) { return (f64x2)vfmaq_f64((float64x2_t)z, (float64x2_t)x, (float64x2_t)y); }
INLINE f32x4 fma_f32x4(f32x4 x, f32x4 y, f32x4 z) { return (f32x4)vfmaq_f32((float32x4_t)z, (float32x4_t)x, (float32x4_t)y); }
INLINE i8x16 pick_bytes(i8x16 x, i8x16 from) { return (i8x16)vqtbl1q_s8((int8x16_t)x, (uint8x16_t)from); }
#define STREAM16(p, x) (*(i8x16u *)(p) = (i8x16)(x))
#define FINISH_STREAMING() (void)0
#endif
ROUNDING(floor, vrndmq) ROUNDING(ceil, vrndpq) ROUNDING(trunc, vrndq) ROUNDING(rint, vrndnq)

/* A buffer serves one make inside a loop, and is reused by each iteration. */
typedef struct {
	ptr base;
	u64 size;
} buffer;

/* Returns the first address from p on that starts a cache line. */
INLINE ptr line_at(ptr p) { return p + -(u64)p % 64; }

INLINE ptr zeroed(buffer *b, u64 size, _Bool overwritten) {
	if (RARELY(size >= b->size)) {
		free(b->base);
		b->size = size + size / 4 + 1;
		b->base = calloc(b->size + 64, 1);
		return b->base ? line_at(b->base) : 0;
	}
	return overwritten ? line_at(b->base) : memset(line_at(b->base), 0, size);
}

/* These keep a list of blocks in a buffer's base. */
INLINE ptr added(buffer *b, u64 size) {
	const ptr block = calloc(size + 64 + sizeof(ptr), 1);
	if (!block) return 0;
	*(ptr *)block = b->base, b->base = block;
	return line_at(block + sizeof(ptr));
}

INLINE void release_added(buffer *b) {
	for (ptr next; b->base; b->base = next) next = *(ptr *)b->base, free(b->base);
}

/* Returns one of count + 1 buffers that none of count pointers leads into. */
INLINE buffer *unheld(buffer *b, const ptr *held, int count) {
	for (int i = 0; i < count; i++) {
		if (b->base && (u64)held[i] - (u64)b->base < b->size + 64) b++, i = -1;
	}
	return b;
}

/* A pace guesses where the next row lies. A step back ends a run of rows, and says nothing about the next run. */
typedef struct {
	ptr last;
	i64 step;
} pace;

INLINE i64 next_row(pace *p, ptr row) {
	if (p->last && (u64)row > (u64)p->last) p->step = (i64)((u64)row - (u64)p->last);
	p->last = row;
	return p->step;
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
	if (t->traffic == WRITE_AROUND) FINISH_STREAMING();
}
