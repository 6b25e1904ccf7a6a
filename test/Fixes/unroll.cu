// REQUIRES: toolkit
// RUN: %fixed %s %t 0 --remarks | FileCheck %s
// nvcc leaves so long a loop rolled, and the array in local memory.
// CHECK: float powers[64];
// CHECK-NEXT: {{^  }}#pragma unroll
// CHECK-NEXT: for (int k = 0; k < 64; ++k)
__global__ void k(float *out, const float *in) {
  int i = blockIdx.x * 128 + threadIdx.x;
  float powers[64];
  for (int k = 0; k < 64; ++k)
    powers[k] = powf(in[k * 16384 + i], in[k]);
  __syncthreads();
  for (int k = 0; k < 64; ++k)
    out[k * 16384 + i] = powers[k] * powers[63 - k];
}

void launch(float *out, float *in) { k<<<128, 128>>>(out, in); }
