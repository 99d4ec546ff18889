/* Stand-ins for the AVX-512 intrinsics that kernels use, so that the 512-bit code can be run on a
   processor with only AVX2. The C compiler splits the vector arithmetic itself.
   Kernels include it when built with -DSINTER_EMULATE; the sinter_emulate tag lets them run. */
#define TARGET_avx512 __attribute__((target("avx2,fma,bmi,bmi2")))

#define LANES_OF(T, bytes) T __attribute__((vector_size(bytes)))
#define EACH_LANE(T, bytes) for (int l_ = 0; l_ < (int)(bytes / sizeof(T)); l_++)

#define SIGN_BITS(T, m) ({ LANES_OF(T, 64) m_ = (LANES_OF(T, 64))(m); unsigned b_ = 0; \
	EACH_LANE(T, 64) b_ |= (unsigned)(m_[l_] < 0) << l_; b_; })
#define _mm512_movepi64_mask(m) SIGN_BITS(long long, m)
#define _mm512_movepi32_mask(m) SIGN_BITS(int, m)

#define MAP(T, x, e) ({ LANES_OF(T, 64) x_ = (x); EACH_LANE(T, 64) x_[l_] = (e); x_; })
#define _mm512_sqrt_pd(x) MAP(double, x, __builtin_sqrt(x_[l_]))
#define _mm512_sqrt_ps(x) MAP(float, x, __builtin_sqrtf(x_[l_]))
#define _mm512_fmadd_pd(x, y, z) MAP(double, x, __builtin_fma(x_[l_], (y)[l_], (z)[l_]))
#define _mm512_fmadd_ps(x, y, z) MAP(float, x, __builtin_fmaf(x_[l_], (y)[l_], (z)[l_]))
/* With a scale of 0, the immediate means what it does to the narrower instruction. */
#undef _mm512_roundscale_pd
#undef _mm512_roundscale_ps
#define _mm512_roundscale_pd(x, mode) MAP(double, x, _mm_round_pd(_mm_set1_pd(x_[l_]), mode)[0])
#define _mm512_roundscale_ps(x, mode) MAP(float, x, _mm_round_ps(_mm_set1_ps(x_[l_]), mode)[0])

#define MASKED_LOAD(T, bytes, k, p) ({ LANES_OF(T, bytes) r_ = {0}; \
	EACH_LANE(T, bytes) if ((k) >> l_ & 1) r_[l_] = ((T *)(p))[l_]; r_; })
#define _mm512_maskz_loadu_epi64(k, p) MASKED_LOAD(long long, 64, k, p)
#define _mm512_maskz_loadu_epi32(k, p) MASKED_LOAD(int, 64, k, p)
#define _mm256_maskz_loadu_epi32(k, p) MASKED_LOAD(int, 32, k, p)

#define MASKED_STORE(T, bytes, p, k, x) ({ LANES_OF(T, bytes) x_ = (LANES_OF(T, bytes))(x); \
	EACH_LANE(T, bytes) if ((k) >> l_ & 1) ((T *)(p))[l_] = x_[l_]; })
#define _mm512_mask_storeu_epi64(p, k, x) MASKED_STORE(long long, 64, p, k, x)
#define _mm512_mask_storeu_epi32(p, k, x) MASKED_STORE(int, 64, p, k, x)
#define _mm256_mask_storeu_epi32(p, k, x) MASKED_STORE(int, 32, p, k, x)

/* The real instruction faults on an address that is not aligned. */
#define _mm512_stream_si512(p, x) ((unsigned long)(p) % 64 ? abort() : (void)(*(p) = (x)))
