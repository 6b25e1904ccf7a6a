// RUN: %fixed %s %t 0 --builtin-headers | FileCheck %s --check-prefixes=CHECK,SAFE
// RUN: %fixed %s %t 0 --builtin-headers --unsafe-fixes | FileCheck %s --check-prefixes=CHECK,UNSAFE
// SAFE: row = blockIdx.x * blockDim.x + threadIdx.x
// UNSAFE: row = blockIdx.x * blockDim.y + threadIdx.y
// CHECK: cudaFuncSetAttribute(staged, cudaFuncAttributeMaxDynamicSharedMemorySize, bytes);
// CHECK-NEXT: staged<<<4, 256, bytes>>>
// SAFE: scale<<<32, 2048>>>
// UNSAFE: scale<<<32 * 8, 256>>>
// UNSAFE: down<<<dim3(16, 64), dim3(8, 32)>>>
__global__ void staged(float *out, const float *in) {
  extern __shared__ float s[];
  s[threadIdx.x] = in[blockIdx.x * 256 + threadIdx.x];
  out[blockIdx.x * 256 + threadIdx.x] = s[threadIdx.x] * s[0];
}

__global__ void scale(float *out, const float *in) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  out[i] = 2 * in[i];
}

__global__ void down(float *out, const float *in) {
  int row = blockIdx.x * blockDim.x + threadIdx.x, column = blockIdx.y * blockDim.y + threadIdx.y;
  out[row * 512 + column] = in[row * 512 + column] + row;
}

void launch(float *out, float *in) {
  const int bytes = 64 << 10;
  staged<<<4, 256, bytes>>>(out, in);
  scale<<<32, 2048>>>(out + 65536, in);
  down<<<dim3(16, 64), dim3(32, 8)>>>(out + 262144, in);
}
