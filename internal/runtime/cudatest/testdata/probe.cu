// One kernel with many behaviours, right and wrong. Its words are a mode, an address and a number.
struct arguments { unsigned long long word[3]; };
struct __align__(16) pair { double first, second; };
extern __shared__ __align__(16) unsigned long long shared_words[];

template <class T> __device__ __forceinline__ T after_barrier(T value) {
  __syncthreads();
  return value;
}

__device__ void use_atomics(unsigned long long *p, unsigned t) {
  unsigned long long bit = 1ull << t % 64;
  atomicAdd(p, 2ull);
  atomicAdd((double *)(p + 1), 0.5);
  atomicAdd((float *)(p + 2), 1.0f);
  atomicOr(p + 3, bit);
  atomicMin((long long *)(p + 4), -(long long)t);
  atomicMax((unsigned *)(p + 5), t);
  if (atomicCAS(p + 6, 0ull, 9ull) == 0) atomicAdd(p + 7, 1ull);
  if (blockIdx.x == 0 && t == 0) {
    atomicExch(p + 8, 12ull);
    atomicXor(p + 8, 5ull);
    atomicAnd(p + 8, 3ull);
  }
}

extern "C" __global__ void __launch_bounds__(256, 2) sinter_kernel(const arguments a, const volatile unsigned *stops) {
  unsigned long long *p = (unsigned long long *)a.word[1], n = a.word[2], own[2048];
  unsigned t = threadIdx.x, id = blockIdx.x * blockDim.x + t;
  switch (a.word[0]) {
    case STORE: p[id] = n + id; break;
    case LOAD: p[0] = *(unsigned char *)n; break;
    case LOAD_PAIR: *(pair *)p = *(pair *)n; break;
    case LOAD_READ_ONLY: p[0] = __ldg(n ? (unsigned long long *)n : shared_words); break;
    case LOAD_SHARED: p[0] = shared_words[n]; break;
    case ATOMIC_AT: atomicAdd(n ? (unsigned long long *)n : own, 1ull); break;
    case ATOMICS: use_atomics(p, t); break;
    case DIVIDE: p[0] = 7 / n; break;
    case ORDER: p[1 + atomicAdd(p, 1ull)] = id; break;
    case SPIN: while (!*stops) {} break;
    case EXIT_EARLY: if (t != n) __syncthreads(); break;
    case DIVERGE:
      if (t == n) p[0] = after_barrier(1); else p[1] = after_barrier(2);
      break;
    case ROTATE:
      for (int i = 0; i < 2048; i++) own[i] = id;
      __syncthreads();
      shared_words[t] = own[p[id] % 2048];
      if (n) __syncthreads();
      p[id] = shared_words[(t + 1) % blockDim.x];
      break;
    case MATH: {
      double x = __longlong_as_double(n);
      p[0] = __double_as_longlong(x * x - 1);
      p[1] = __double_as_longlong(fma(x, x, -1.0));
      p[2] = __float_as_uint(sqrtf(__uint_as_float(0x41100000)));
      p[3] = __clzll(0) + __ffsll(8) + sizeof(sqrt(1.0f)) + (int)pow(2.0, 10.0) + (int)exp(x - x);
      __threadfence();
    }
  }
}
