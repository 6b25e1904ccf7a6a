// RUN: %fixed %s %t 0 --builtin-headers --remarks | FileCheck %s
// Padding would pass 48 KiB.
// CHECK: float tiles[12][32][32];
// CHECK: tiles[k][y][x ^ (y & 31)] = in
// CHECK: sum += tiles[k][x][((y + k) % 32) ^ (x & 31)];
__global__ void full(float *out, const float *in) {
  __shared__ float tiles[12][32][32];
  int x = threadIdx.x, y = threadIdx.y;
  for (int k = 0; k < 12; ++k)
    tiles[k][y][x] = in[((blockIdx.x * 12 + k) * 32 + y) * 32 + x];
  __syncthreads();
  float sum = 0;
  for (int k = 0; k < 12; ++k)
    sum += tiles[k][x][(y + k) % 32];
  out[(blockIdx.x * 32 + y) * 32 + x] = sum;
}

// Five blocks fit, and with padding four would.
// CHECK: float tile[252][32];
// CHECK: = tile[t][k ^ (t & 31)];
__global__ void tight(float *out, const float *in) {
  __shared__ float tile[252][32];
  int t = threadIdx.x % 252;
  for (int row = threadIdx.x / 32; row < 252; row += 8)
    tile[row][threadIdx.x % 32] = in[(blockIdx.x * 252 + row) * 32 + threadIdx.x % 32];
  __syncthreads();
  for (int k = blockIdx.x % 2; k < 32; k += 2)
    out[(blockIdx.x * 32 + k) * 256 + threadIdx.x] = tile[t][k];
}

void launch(float *out, float *in) {
  full<<<8, dim3(32, 32)>>>(out, in);
  tight<<<8, 256>>>(out + 65536, in);
}
