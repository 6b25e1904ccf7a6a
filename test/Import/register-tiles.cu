// A tile that nested loops index ends up in registers, as with nvcc.
// RUN: %tidy --output-format=json %s | %query 'kernels[0].resources.localBytes' | FileCheck %s
// CHECK: {{^0$}}
__global__ void outerProducts(float *out, const float *a, int n) {
  float sums[8][16] = {};
  for (int k = 0; k < n; ++k)
    for (int i = 0; i < 8; ++i)
      for (int j = 0; j < 16; ++j)
        sums[i][j] += a[i * n + k] * a[j * n + k + threadIdx.x];
  for (int i = 0; i < 8; ++i)
    for (int j = 0; j < 16; ++j)
      out[(i * 16 + j) * n + threadIdx.x] = sums[i][j];
}
