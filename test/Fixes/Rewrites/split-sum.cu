// RUN: %fixed %s %t 1e-4 --builtin-headers --unsafe-fixes | FileCheck %s
// RUN: warp-break-edits %s '__syncthreads();' '' | FileCheck %s --check-prefix=BROKEN1
// RUN: warp-break-edits %s 'part = 1;' 'part = 2;' | FileCheck %s --check-prefix=BROKEN2
// CHECK: const bool active = column < n;
// CHECK: for (int k = threadIdx.y; k < rows; k += blockDim.y)
// CHECK: __shared__ float partial[32][16];
// CHECK-NEXT: partial[threadIdx.y][threadIdx.x] = total;
// CHECK-NEXT: __syncthreads();
// CHECK-NEXT: if (active && threadIdx.y == 0) {
// CHECK: sums<<<32, dim3(16, 32)>>>
// BROKEN1: split each sum{{.*}}: withheld, since {{.*}}race
// BROKEN2: split each sum{{.*}}: withheld, since in a run byte
__global__ void sums(float *out, const float *in, int rows, int n) {
  int column = blockIdx.x * blockDim.x + threadIdx.x;
  if (column >= n) return;
  float weight = in[column];
  float total = weight;
  for (int k = 0; k < rows; k++)
    total += weight * in[k * n + column];
  out[column] = total / rows;
}

void launch(float *out, float *in) { sums<<<2, 256>>>(out, in, 2000, 500); }
