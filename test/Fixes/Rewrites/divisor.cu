// RUN: %fixed %s %t 0 --builtin-headers --unsafe-fixes --checks='-*,warp-slow-division' --remarks | FileCheck %s
// RUN: warp-break-edits %s 'divisor + 1;' 'divisor;' | FileCheck %s --check-prefix=BROKEN1
// CHECK: struct FastDivisor {
// CHECK: void unfold(float *out, int n, int width, int height, FastDivisor by_width, FastDivisor by_height) {
// CHECK: int x = by_width.remainder(i), y = by_height.remainder(by_width.quotient(i));
// CHECK: (out, n, width, height, FastDivisor(width), FastDivisor(height));
// BROKEN1: have the host prepare{{.*}}: withheld, since in a run byte
__global__ void unfold(float *out, int n, int width, int height) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  int x = i % width, y = i / width % height;
  if (i < n && x == y)
    out[i] = i / width / height + 1;
}

void launch(float *out, float *) {
  int width = 70, height = 7, n = 1000000;
  unfold<<<(n + 255) / 256, 256>>>(out, n, width, height);
}
