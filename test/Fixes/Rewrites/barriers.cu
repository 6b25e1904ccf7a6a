// RUN: cp %s %t.cu && %tidy --fix --unsafe-fixes --quiet --checks='-*,warp-shared-race,warp-divergent-barrier' %t.cu -- > /dev/null
// RUN: grep -v "^//" %t.cu | FileCheck %s
// RUN: warp-break-edits %s '__syncthreads();' '__syncwarp();' | FileCheck %s --check-prefix=BROKEN1
// RUN: warp-break-edits %s 'own = active ? in[i] : 0' 'own = in[i]' | FileCheck %s --check-prefix=BROKEN2
// CHECK: tile[threadIdx.x] = in[threadIdx.x];
// CHECK-NEXT: __syncthreads();
// CHECK-NEXT: out[threadIdx.x] = tile[255 - threadIdx.x];
// CHECK: part[threadIdx.x] += part[threadIdx.x + s];
// CHECK-NEXT: }
// CHECK-NEXT: __syncthreads();
// CHECK: const bool active = i < n;
// CHECK-NEXT: float own = active ? in[i] : 0;
// CHECK-NEXT: if (active) {
// CHECK-NEXT: tile[threadIdx.x] = own;
// CHECK-NEXT: }
// CHECK-NEXT: __syncthreads();
// CHECK-NEXT: if (active) {
// BROKEN1: put __syncthreads() before line {{.*}}: withheld, since it does not help
// BROKEN2: let every thread reach the barrier{{.*}}: withheld, since in a run it would overrun 'in'
__global__ void reverse(float *out, const float *in) {
  __shared__ float tile[256];
  tile[threadIdx.x] = in[threadIdx.x];
  out[threadIdx.x] = tile[255 - threadIdx.x];
}

__global__ void reduce(float *out, const float *in) {
  __shared__ float part[256];
  part[threadIdx.x] = in[threadIdx.x];
  __syncthreads();
  for (int s = 128; s > 0; s /= 2) {
    if (threadIdx.x < s) {
      part[threadIdx.x] += part[threadIdx.x + s];
      __syncthreads();
    }
  }
  out[threadIdx.x] = part[0];
}

__global__ void first(float *out, const float *in, int n) {
  __shared__ float tile[256];
  int i = blockIdx.x * 256 + threadIdx.x;
  if (i < n) {
    float own = in[i];
    tile[threadIdx.x] = own;
    __syncthreads();
    out[i] = own - tile[0];
  }
  out[n + i] = 0;
}

void launch(float *out, float *in) {
  reverse<<<1, 256>>>(out, in);
  reduce<<<1, 256>>>(out, in);
  first<<<4, 256>>>(out, in, 1000);
}
