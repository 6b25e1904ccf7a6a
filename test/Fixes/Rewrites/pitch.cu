// RUN: %fixed %s %t 0 --builtin-headers --unsafe-fixes --checks='-*,warp-bank-conflict' | FileCheck %s
// RUN: warp-break-edits %s '32 * (side + 1)' '32 * side' | FileCheck %s --check-prefix=BROKEN1
// RUN: warp-break-edits %s 'threadIdx.x * (SIDE + 1)' 'threadIdx.x * (SIDE - 1)' | FileCheck %s --check-prefix=BROKEN2
// CHECK: __shared__ float tile[SIDE * (SIDE + 1)];
// CHECK: tile[threadIdx.y * (SIDE + 1) + threadIdx.x] =
// CHECK: rows[threadIdx.x * (side + 1) + threadIdx.y];
// CHECK: 32 * (side + 1) * sizeof(float)>>>
// BROKEN1: lengthen each row of 'rows' {{.*}}: withheld, since {{.*}}{{overrun|out-of-bounds}}
// BROKEN2: lengthen each row of 'tile' {{.*}}: withheld, since in a run byte
#define SIDE 32
__global__ void flat(float *out, const float *in) {
  __shared__ float tile[SIDE * SIDE];
  int i = blockIdx.x * 1024 + threadIdx.y * SIDE + threadIdx.x;
  tile[threadIdx.y * SIDE + threadIdx.x] = in[i];
  __syncthreads();
  out[i] = tile[threadIdx.x * SIDE + threadIdx.y];
}

__global__ void sized(float *out, const float *in, int side) {
  extern __shared__ float rows[];
  int i = blockIdx.x * 1024 + threadIdx.y * 32 + threadIdx.x;
  rows[threadIdx.y * side + threadIdx.x] = in[i];
  __syncthreads();
  out[i] = rows[threadIdx.x * side + threadIdx.y];
}

void launch(float *out, float *in) {
  int side = 32;
  flat<<<400, dim3(SIDE, SIDE)>>>(out, in);
  sized<<<400, dim3(32, 32), 32 * side * sizeof(float)>>>(out + 500000, in, side);
}
