// Read before every file: CUDA as nvcc presents it, on top of Clang's headers.
// The user's macros are defined by now, so these headers name a template's
// parameters `T`, as NVIDIA's do, or with reserved names.
#pragma clang system_header

// threadIdx and its kin are plain variables, as in nvcc; Import turns their
// loads into register reads. Clang's wrapper needs only the names of its own
// types for them.
#define __CUDA_BUILTIN_VARS_H
struct uint3;
struct dim3;
#define __WARP_TIDY_UNUSED_TYPE(NAME)                                          \
  struct __cuda_builtin_##NAME##_t {                                           \
    unsigned x, y, z;                                                          \
    __attribute__((device)) operator dim3() const;                             \
    __attribute__((device)) operator uint3() const;                            \
  };
__WARP_TIDY_UNUSED_TYPE(threadIdx)
__WARP_TIDY_UNUSED_TYPE(blockIdx)
__WARP_TIDY_UNUSED_TYPE(blockDim)
__WARP_TIDY_UNUSED_TYPE(gridDim)
#undef __WARP_TIDY_UNUSED_TYPE
extern const __attribute__((device)) uint3 threadIdx, blockIdx;
extern const __attribute__((device)) dim3 blockDim, gridDim;
__attribute__((device)) const int warpSize = 32;

// To nvcc, __assert_fail is one function for both sides, and libcu++ declares
// it so. The C library's and Clang's are each for one side, so they get another
// name. <assert.h> declares its own only without NDEBUG.
#define __assert_fail __warp_tidy_assert_fail
#pragma push_macro("NDEBUG")
#undef NDEBUG
#include <assert.h>
#pragma pop_macro("NDEBUG")
#include <assert.h>

#ifdef __WARP_TIDY_BUILTIN_HEADERS__
#include "builtin-device.cuh"
#include "builtin-runtime.cuh"
#else
// The wrapper would read this cuRAND header with its own types for ours.
#define CURAND_MTGP32_KERNEL_H
#include <__clang_cuda_runtime_wrapper.h>
#undef CURAND_MTGP32_KERNEL_H
#endif

#undef __assert_fail
extern "C" __host__ __device__ __attribute__((noreturn)) inline void
__assert_fail(const char *__message, const char *__file, unsigned __line,
              const char *__function) throw() {
  __warp_tidy_assert_fail(__message, __file, __line, __function);
  __builtin_unreachable();
}

#include "nvcc-dialect.cuh"
