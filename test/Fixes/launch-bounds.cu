// REQUIRES: toolkit
// RUN: %fixed %s %t 0 --unsafe-fixes | FileCheck %s
// CHECK: __global__ void __launch_bounds__(1024) filters(
__global__ void filters(float *out, const float *in, int taps) {
  int i = blockIdx.x * 1024 + threadIdx.x;
  float sums[60] = {};
  for (int t = 0; t < taps; ++t)
    for (int f = 0; f < 60; ++f)
      sums[f] += in[t * 4096 + i] * in[t * 60 + f];
  for (int f = 0; f < 60; ++f)
    out[f * 4096 + i] = sums[f];
}

void launch(float *out, float *in) { filters<<<4, 1024>>>(out, in, 64); }
