// RUN: %fixed %s %t 0 --builtin-headers --unsafe-fixes --checks='-*,warp-launch-shape' --remarks | FileCheck %s
// RUN: warp-break-edits %s 'i >= count' 'i >= 100' | FileCheck %s --check-prefix=BROKEN1
// RUN: warp-break-edits %s 'dim3(32, 8)' 'dim3(32, 4)' | FileCheck %s --check-prefix=BROKEN2
// RUN: warp-break-edits %s 'twice<<<1000, 256>>>' 'twice<<<1000, 128>>>' | FileCheck %s --check-prefix=BROKEN3
// CHECK: void single(float *out, const float *in, int count) {
// CHECK-NEXT: int i = blockIdx.x * blockDim.x + threadIdx.x;
// CHECK-NEXT: if (i >= count) return;
// CHECK: single<<<391, 256>>>(out, in, 100000);
// CHECK: tiny<<<dim3(16, 63), dim3(32, 8)>>>
// CHECK: strided<<<864, 256>>>
// CHECK: twice<<<1000, 256>>>
// BROKEN1: give each item a thread{{.*}}: withheld, since in a run
// BROKEN2: launch the same threads in blocks of 32x8: withheld, since in a run
// BROKEN3: drop the block's y, which it never reads: withheld, since in a run
__global__ void single(float *out, const float *in) {
  int i = blockIdx.x;
  out[i] = in[i] + i;
}

__global__ void tiny(float *out, const float *in, int n) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x < n && y < n)
    out[y * n + x] = 3 * in[y * n + x];
}

__global__ void strided(float *out, const float *in, int n) {
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
    out[i] = sqrtf(in[i]);
}

__global__ void twice(float *out, const float *in) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  out[i] = sqrtf(in[i]);
}

void launch(float *out, float *in) {
  single<<<100000, 1>>>(out, in);
  tiny<<<dim3(125, 125), dim3(4, 4)>>>(out + 100000, in, 499);
  strided<<<2, 256>>>(out + 350000, in, 400000);
  twice<<<1000, dim3(256, 4)>>>(out + 750000, in);
}
