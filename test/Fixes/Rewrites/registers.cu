// RUN: %fixed %s %t 0 --builtin-headers --unsafe-fixes --checks='-*,warp-redundant-access' --remarks | FileCheck %s
// RUN: warp-break-edits %s 'out[i] = sum / n;' 'out[i] = sum;' | FileCheck %s --check-prefix=BROKEN1
// RUN: warp-break-edits %s 'scale_value = scale[i]' 'scale_value = scale[i + 1]' | FileCheck %s --check-prefix=BROKEN2
// CHECK: float sum = 0;
// CHECK-NEXT: for (int k = 0; k < n; k++)
// CHECK-NEXT: sum += in[k * n + i];
// CHECK-NEXT: out[i] = sum / n;
// CHECK: const float scale_value = scale[i];
// CHECK: out[k * n + i] = k * scale_value;
// CHECK: __global__ void aliased(
// CHECK: out[i + 9] += in[i + k];
// BROKEN1: keep the element of 'out' {{.*}}: withheld, since in a run byte 0 of 'out' would hold
// BROKEN2: load the element of 'scale' {{.*}}: withheld, since in a run it would overrun 'scale'
__global__ void mean(float *out, const float *in, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) {
    out[i] = 0;
    for (int k = 0; k < n; k++)
      out[i] += in[k * n + i];
    out[i] /= n;
  }
}

__global__ void scaled(float *out, const float *scale, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  for (int k = 0; k < n; k++)
    out[k * n + i] = k * scale[i];
}

// Its launch passes one buffer twice, so the loop must see its own stores.
__global__ void aliased(float *out, const float *in, int n) {
  int i = threadIdx.x * n;
  for (int k = 0; k < n; k++)
    out[i + 9] += in[i + k];
}

void launch(float *out, float *in) {
  mean<<<2, 256>>>(out, in, 500);
  scaled<<<2, 256>>>(out + 1024, in, 512);
  aliased<<<1, 32>>>(in, in, 500);
}
