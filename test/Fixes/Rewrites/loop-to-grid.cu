// RUN: %fixed %s %t 0 --builtin-headers --unsafe-fixes | FileCheck %s
// RUN: warp-break-edits %s 'k += gridDim.y' 'k++' | FileCheck %s --check-prefix=BROKEN1
// CHECK: if (blockIdx.y == 0) {
// CHECK-NEXT: out[rows * n + column] = 1;
// CHECK: for (int k = blockIdx.y; k < rows; k += gridDim.y)
// CHECK: void chain(
// CHECK-NOT: gridDim
// CHECK: fill<<<dim3(2, 512), 256>>>
// BROKEN1: make the loop over 'k' a dimension of the grid: withheld, since
__global__ void fill(float *out, const float *in, int rows, int n) {
  int column = blockIdx.x * blockDim.x + threadIdx.x;
  out[rows * n + column] = 1;
  for (int k = 0; k < rows; k++)
    out[k * n + column] += 2 * in[k * n + column];
}

__global__ void chain(float *out, const float *in, int rows, int n) {
  int column = blockIdx.x * blockDim.x + threadIdx.x;
  for (int k = 1; k < rows; k++)
    out[k * n + column] = out[(k - 1) * n + column] + in[k * n + column];
}

void launch(float *out, float *in) {
  fill<<<2, 256>>>(out, in, 900, 512);
  chain<<<2, 256>>>(out + 500000, in, 900, 512);
}
