// RUN: %fixed %s %t 0 --builtin-headers --unsafe-fixes --remarks | FileCheck %s
// RUN: warp-break-edits %s 'row < n && k0 + tx < depth' 'row < n' | FileCheck %s --check-prefix=BROKEN1
// RUN: warp-break-edits %s '__syncthreads();' '' | FileCheck %s --check-prefix=BROKEN2
// CHECK: const bool active = row < n && column < n;
// CHECK: __shared__ float a_tile[TILE][TILE];
// CHECK-NEXT: __shared__ float b_tile[TILE][TILE + 1];
// CHECK: row < n && k0 + tx < depth ? a[row * depth + k0 + tx] : 0;
// CHECK: sum += a_tile[ty][k] * b_tile[tx][k];
// CHECK: if (active) {
// CHECK-NEXT: out[row * n + column] = sum;
// BROKEN1: load 'a' and 'b' through tiles{{.*}}: withheld, since in a run
// BROKEN2: through tiles{{.*}}: withheld, since {{.*}}race
__global__ void product(float *out, const float *a, const float *b, int n, int depth) {
  int column = blockIdx.x * blockDim.x + threadIdx.x;
  int row = blockIdx.y * blockDim.y + threadIdx.y;
  if (row < n && column < n) {
    float sum = 0;
    for (int k = 0; k < depth; k++)
      sum += a[row * depth + k] * b[column * depth + k];
    out[row * n + column] = sum;
  }
}

void launch(float *out, float *in) {
  product<<<dim3(11, 11), dim3(16, 16)>>>(out, in, in + 100000, 170, 200);
}
