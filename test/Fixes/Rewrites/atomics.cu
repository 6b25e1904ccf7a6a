// RUN: %fixed %s %t 1e-3 --builtin-headers --unsafe-fixes | FileCheck %s
// RUN: warp-break-edits %s 'threadIdx.x % 32 == 0' 'threadIdx.x % 16 == 0' | FileCheck %s --check-prefix=BROKEN1
// CHECK: float out_part = 0;
// CHECK-NEXT: if (i < n)
// CHECK-NEXT: out_part += in[i] * in[i];
// CHECK: out_part += __shfl_xor_sync(0xffffffff, out_part, offset);
// CHECK: if (threadIdx.x % 32 == 0 && out_part != 0) {
// CHECK-NEXT: atomicAdd(out, out_part);
// BROKEN1: add up the warp's values{{.*}}: withheld, since in a run byte 0 of 'out'
__global__ void norm(float *out, const float *in, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    atomicAdd(out, in[i] * in[i]);
}

void launch(float *out, float *in) { norm<<<200, 256>>>(out, in, 51111); }
