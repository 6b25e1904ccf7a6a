// RUN: %fixed %s %t 0 --builtin-headers --unsafe-fixes --checks='-*,warp-uncoalesced-access' | FileCheck %s
// RUN: warp-break-edits %s '= tile[threadIdx.x][threadIdx.y]' '= tile[threadIdx.y][threadIdx.x]' | FileCheck %s --check-prefix=BROKEN1
// CHECK: __shared__ float tile[16][16 + 2];
// CHECK: tile[threadIdx.y][threadIdx.x] = in[y * width + x];
// CHECK: __syncthreads();
// CHECK-NEXT: const int x_t = blockIdx.x * blockDim.x + threadIdx.y;
// CHECK-NEXT: const int y_t = blockIdx.y * blockDim.y + threadIdx.x;
// CHECK-NEXT: if (x_t < width && y_t < height) {
// CHECK-NEXT: out[x_t * height + y_t] = tile[threadIdx.x][threadIdx.y];
// CHECK: __shared__ float tile[32][32 + 1];
// BROKEN1: pass the block through a tile{{.*}}: withheld, since in a run byte
__global__ void guarded(float *out, const float *in, int width, int height) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x < width && y < height)
    out[x * height + y] = in[y * width + x];
}

__global__ void inRows(float *out, const float *in, int width, int height) {
  int x = blockIdx.x * 32 + threadIdx.x;
  int y = blockIdx.y * 32 + threadIdx.y;
  for (int i = 0; i < 32; i += 8)
    out[x * height + y + i] = in[(y + i) * width + x];
}

void launch(float *out, float *in) {
  guarded<<<dim3(44, 38), dim3(16, 16)>>>(out, in, 700, 600);
  inRows<<<dim3(24, 20), dim3(32, 8)>>>(out + 500000, in, 768, 640);
}
