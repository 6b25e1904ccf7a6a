// RUN: %fixed %s %t 0 --builtin-headers --unsafe-fixes --checks='-*,warp-narrow-access' --remarks | FileCheck %s
// RUN: warp-break-edits %s 'aligned && ' '' | FileCheck %s --check-prefix=BROKEN1
// RUN: warp-break-edits %s 'first + WIDTH <= n' 'first < n' | FileCheck %s --check-prefix=BROKEN2
// CHECK: constexpr int WIDTH = {{[0-9]+}};
// CHECK-NEXT: struct alignas({{[0-9]+}}) Pack { unsigned char at[WIDTH]; };
// CHECK: int first = (blockIdx.x * blockDim.x + threadIdx.x) * WIDTH;
// CHECK-NEXT: if (aligned && first + WIDTH <= n) {
// CHECK: out_pack.at[k] = in_pack.at[k] / 4 + i % 3;
// CHECK: for (int i = first; i < n && i < first + WIDTH; i++) {
// CHECK: halve<<<(16000 + 15) / 16, 256>>>
// BROKEN1: let each thread take{{.*}}: withheld, since in a run it would make a misaligned access
// BROKEN2: let each thread take{{.*}}: withheld, since in a run it would overrun
__global__ void halve(unsigned char *out, const unsigned char *in, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    out[i] = in[i] / 4 + i % 3;
}

void launch(float *out, float *in) {
  halve<<<16000, 256>>>((unsigned char *)out, (unsigned char *)in, 4095995);
}
