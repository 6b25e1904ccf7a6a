// The intrinsics that nvcc has and Clang's headers lack. Each has the accesses
// of the real one; cache hints, scopes and rounding decide no count. They are
// templates, so a toolkit's own overloads win.
#pragma clang system_header

template <class T> using __warp_tidy_same = typename std::enable_if<true, T>::type;

#define __WARP_TIDY_LOAD(NAME)                                                 \
  template <class T> __device__ T NAME(const T *address) { return *address; }
#define __WARP_TIDY_STORE(NAME)                                                \
  template <class T> __device__ void NAME(T *address, __warp_tidy_same<T> value) { \
    *address = value;                                                          \
  }
__WARP_TIDY_LOAD(__ldca)
__WARP_TIDY_LOAD(__ldcg)
__WARP_TIDY_LOAD(__ldcs)
__WARP_TIDY_LOAD(__ldcv)
__WARP_TIDY_LOAD(__ldlu)
__WARP_TIDY_STORE(__stcg)
__WARP_TIDY_STORE(__stcs)
__WARP_TIDY_STORE(__stwb)
__WARP_TIDY_STORE(__stwt)
#undef __WARP_TIDY_LOAD
#undef __WARP_TIDY_STORE

template <class = void> __device__ float __tanhf(float x) {
  asm("tanh.approx.f32 %0, %0;" : "+f"(x));
  return x;
}

#define __WARP_TIDY_PAIRS(MODE)                                                \
  template <class = void> __device__ float2 __fadd2_##MODE(float2 a, float2 b) { \
    return {a.x + b.x, a.y + b.y};                                             \
  }                                                                            \
  template <class = void> __device__ float2 __fmul2_##MODE(float2 a, float2 b) { \
    return {a.x * b.x, a.y * b.y};                                             \
  }                                                                            \
  template <class = void> __device__ float2 __ffma2_##MODE(float2 a, float2 b, float2 c) { \
    return {a.x * b.x + c.x, a.y * b.y + c.y};                                 \
  }
__WARP_TIDY_PAIRS(rn)
__WARP_TIDY_PAIRS(rz)
__WARP_TIDY_PAIRS(ru)
__WARP_TIDY_PAIRS(rd)
#undef __WARP_TIDY_PAIRS

template <class = void> __device__ void *__nv_aligned_device_malloc(size_t bytes, size_t) {
  return malloc(bytes);
}

// Atomics on 8 and 16 bytes.
template <class T> __device__ T __warp_tidy_wide_atomic(T *address, T value) {
  unsigned long long __words[2] = {};
  __builtin_memcpy(__words, &value, sizeof value);
  if (sizeof value == 8)
    asm volatile("atom.exch.b64 %0, [%1], %0;" : "+l"(__words[0]) : "l"(address) : "memory");
  else
    asm volatile("atom.exch.v2.b64 {%0, %1}, [%2], {%0, %1};"
                 : "+l"(__words[0]), "+l"(__words[1]) : "l"(address) : "memory");
  __builtin_memcpy(&value, __words, sizeof value);
  return value;
}
template <class T> using __warp_tidy_if_wide = typename std::enable_if<sizeof(T) == 16, T>::type;
#define __WARP_TIDY_WIDE_ATOMICS(SCOPE)                                        \
  template <class = void> __device__ float2 atomicAdd##SCOPE(float2 *address, float2 value) { \
    return __warp_tidy_wide_atomic(address, value);                            \
  }                                                                            \
  template <class = void> __device__ float4 atomicAdd##SCOPE(float4 *address, float4 value) { \
    return __warp_tidy_wide_atomic(address, value);                            \
  }                                                                            \
  template <class T> __device__ __warp_tidy_if_wide<T> atomicExch##SCOPE(T *address, T value) { \
    return __warp_tidy_wide_atomic(address, value);                            \
  }                                                                            \
  template <class T> __device__ __warp_tidy_if_wide<T> atomicCAS##SCOPE(T *address, T, T value) { \
    return __warp_tidy_wide_atomic(address, value);                            \
  }
#if __CUDA_ARCH__ >= 900
__WARP_TIDY_WIDE_ATOMICS()
__WARP_TIDY_WIDE_ATOMICS(_block)
__WARP_TIDY_WIDE_ATOMICS(_system)
#endif
#undef __WARP_TIDY_WIDE_ATOMICS

#if __WARP_TIDY_CUDA_MAJOR__ * 100 + __WARP_TIDY_CUDA_MINOR__ >= 1208
enum {
  __NV_ATOMIC_RELAXED,
  __NV_ATOMIC_CONSUME,
  __NV_ATOMIC_ACQUIRE,
  __NV_ATOMIC_RELEASE,
  __NV_ATOMIC_ACQ_REL,
  __NV_ATOMIC_SEQ_CST
};
enum {
  __NV_THREAD_SCOPE_THREAD,
  __NV_THREAD_SCOPE_BLOCK,
  __NV_THREAD_SCOPE_CLUSTER,
  __NV_THREAD_SCOPE_DEVICE,
  __NV_THREAD_SCOPE_SYSTEM
};

#define __WARP_TIDY_UPDATE(NAME)                                               \
  template <class T>                                                           \
  __device__ T __nv_atomic_fetch_##NAME(T *address, __warp_tidy_same<T> value, int, int = 0) { \
    return __atomic_fetch_##NAME(address, value, __ATOMIC_RELAXED);            \
  }                                                                            \
  template <class T>                                                           \
  __device__ void __nv_atomic_##NAME(T *address, __warp_tidy_same<T> value, int, int = 0) { \
    __atomic_fetch_##NAME(address, value, __ATOMIC_RELAXED);                   \
  }
__WARP_TIDY_UPDATE(add)
__WARP_TIDY_UPDATE(sub)
__WARP_TIDY_UPDATE(min)
__WARP_TIDY_UPDATE(max)
__WARP_TIDY_UPDATE(and)
__WARP_TIDY_UPDATE(or)
__WARP_TIDY_UPDATE(xor)
#undef __WARP_TIDY_UPDATE

template <class T> __device__ T __nv_atomic_load_n(T *address, int, int = 0) {
  return __atomic_load_n(address, __ATOMIC_RELAXED);
}
template <class T, class __U> __device__ void __nv_atomic_load(T *address, __U *result, int, int = 0) {
  __atomic_load(address, result, __ATOMIC_RELAXED);
}
template <class T>
__device__ void __nv_atomic_store_n(T *address, __warp_tidy_same<T> value, int, int = 0) {
  __atomic_store_n(address, value, __ATOMIC_RELAXED);
}
template <class T> __device__ void __nv_atomic_store(T *address, T *value, int, int = 0) {
  __atomic_store(address, value, __ATOMIC_RELAXED);
}
template <class T>
__device__ T __nv_atomic_exchange_n(T *address, __warp_tidy_same<T> value, int, int = 0) {
  return __atomic_exchange_n(address, value, __ATOMIC_RELAXED);
}
template <class T> __device__ void __nv_atomic_exchange(T *address, T *value, T *old, int, int = 0) {
  __atomic_exchange(address, value, old, __ATOMIC_RELAXED);
}
template <class T>
__device__ bool __nv_atomic_compare_exchange(T *address, T *expected, T *value, bool, int, int, int = 0) {
  return __atomic_compare_exchange(address, expected, value, false, __ATOMIC_RELAXED, __ATOMIC_RELAXED);
}
template <class T>
__device__ bool __nv_atomic_compare_exchange_n(T *address, T *expected, __warp_tidy_same<T> value,
                                               bool, int, int, int = 0) {
  return __nv_atomic_compare_exchange(address, expected, &value, false, 0, 0);
}
inline __device__ void __nv_atomic_thread_fence(int, int = 0) { __threadfence(); }
#endif

// The DPX functions serve host code too, which is read but never run.
#define __WARP_TIDY_ON_HOST(NAME) template <class T, class... __Rest> __host__ T NAME(T, __Rest...);
#define __WARP_TIDY_DPX(NAME)                                                  \
  __WARP_TIDY_ON_HOST(NAME##_s32) __WARP_TIDY_ON_HOST(NAME##_s32_relu)         \
  __WARP_TIDY_ON_HOST(NAME##_s16x2) __WARP_TIDY_ON_HOST(NAME##_s16x2_relu)     \
  __WARP_TIDY_ON_HOST(NAME##_u32) __WARP_TIDY_ON_HOST(NAME##_u16x2)
__WARP_TIDY_DPX(__vimax)
__WARP_TIDY_DPX(__vimin)
__WARP_TIDY_DPX(__vimax3)
__WARP_TIDY_DPX(__vimin3)
__WARP_TIDY_DPX(__viaddmax)
__WARP_TIDY_DPX(__viaddmin)
__WARP_TIDY_DPX(__vibmax)
__WARP_TIDY_DPX(__vibmin)
#undef __WARP_TIDY_DPX
#undef __WARP_TIDY_ON_HOST
