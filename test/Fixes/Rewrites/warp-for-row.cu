// RUN: %fixed %s %t 1e-4 --builtin-headers --unsafe-fixes --checks='-*,warp-uncoalesced-access' --remarks | FileCheck %s
// RUN: warp-break-edits %s 'offset = 16' 'offset = 8' | FileCheck %s --check-prefix=BROKEN1
// RUN: warp-break-edits %s '<<<2 * 32' '<<<2 * 16' | FileCheck %s --check-prefix=BROKEN2
// RUN: warp-break-edits %s 'other_place < place' 'other_place > place' | FileCheck %s --check-prefix=BROKEN3
// CHECK: const int lane = threadIdx.x % 32;
// CHECK-NEXT: int row = blockIdx.x * (blockDim.x / 32) + threadIdx.x / 32;
// CHECK: for (int k = lane; k < n; k += 32)
// CHECK: top = max(top, __shfl_xor_sync(0xffffffff, top, offset));
// CHECK: float total = lane == 0 ? 1e-3f : 0;
// CHECK: total += __shfl_xor_sync(0xffffffff, total, offset);
// CHECK: if (lane == 0) {
// CHECK-NEXT: out[rows * n + row] = total;
// CHECK: other_best > best || (other_best == best && other_place < place)
// CHECK: void prefix(
// CHECK-NOT: lane
// CHECK: softmax<<<2 * 32, 128>>>
// CHECK: largest<<<2 * 32, 128>>>
// CHECK: prefix<<<2, 128>>>
// BROKEN1: give each row to a warp{{.*}}: withheld, since in a run byte
// BROKEN2: withheld, since in a run byte
// BROKEN3: withheld, since in a run byte
__global__ void softmax(float *out, const float *in, int rows, int n) {
  int row = blockIdx.x * blockDim.x + threadIdx.x;
  if (row >= rows)
    return;
  float top = -1e30f;
  for (int k = 0; k < n; k++)
    if (in[row * n + k] > top)
      top = in[row * n + k];
  float total = 1e-3f;
  for (int k = 0; k < n; k++)
    total += expf(in[row * n + k] - top);
  for (int k = 0; k < n; k++)
    out[row * n + k] = expf(in[row * n + k] - top) / total;
  out[rows * n + row] = total;
}

__global__ void largest(float *out, const float *in, int rows, int n) {
  int row = blockIdx.x * blockDim.x + threadIdx.x;
  if (row < rows) {
    float best = 0;
    int place = -1;
    for (int k = 0; k < n; k++) {
      float value = in[row * n + k];
      if (value > best) {
        best = value;
        place = k;
      }
    }
    out[row] = place;
  }
}

// Each trip needs the one before.
__global__ void prefix(float *out, const float *in, int n) {
  int row = blockIdx.x * blockDim.x + threadIdx.x;
  float total = 0;
  for (int k = 0; k < n; k++) {
    total += in[row * n + k];
    out[row * n + k] = total;
  }
}

void launch(float *out, float *in) {
  softmax<<<2, 128>>>(out, in, 250, 1000);
  largest<<<2, 128>>>(out + 300000, in, 250, 1000);
  prefix<<<2, 128>>>(out + 400000, in, 1000);
}
