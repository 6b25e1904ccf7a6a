// RUN: %fixed %s %t 0 --builtin-headers --unsafe-fixes --checks='-*,warp-local-memory' --remarks | FileCheck %s
// RUN: warp-break-edits %s '{1, 2,' '{2, 2,' | FileCheck %s --check-prefix=BROKEN1
// CHECK: static const float weights[] =
// BROKEN1: make 'weights' static{{.*}}: withheld, since in a run byte
__global__ void weigh(float *out, const float *in) {
  float weights[] = {1, 2, 3, 5, 8, 13, 21, 34, 55, 89, 144, 233, 377, 610, 987, 1597};
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  out[i] = weights[int(in[i] * 16) & 15];
}

void launch(float *out, float *in) { weigh<<<4000, 256>>>(out, in); }
