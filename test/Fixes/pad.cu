// RUN: %fixed %s %t 0 --builtin-headers --remarks | FileCheck %s
// The macro stays, wide elements stay aligned, and a template is right for both its instances.
// CHECK: #define TILE 32{{$}}
// CHECK: float tile[TILE][TILE + 1];
// CHECK: float4 tile[32][9];
// CHECK: T tile[Edge][(Edge << 0) + 1];
// No padding clears both accesses of the last.
// CHECK: = tile[x][y ^ {{.*}}x{{.*}}];
#define TILE 32
__global__ void byMacro(float *out, const float *in) {
  __shared__ float tile[TILE][TILE];
  int x = threadIdx.x, y = threadIdx.y, i = (blockIdx.x * TILE + y) * TILE + x;
  tile[y][x] = in[i];
  __syncthreads();
  out[i] = tile[x][y];
}

__global__ void wide(float4 *out, const float4 *in) {
  __shared__ float4 tile[32][8];
  int t = threadIdx.x;
  tile[t / 8][t % 8] = in[blockIdx.x * 256 + t];
  __syncthreads();
  out[blockIdx.x * 256 + t] = tile[t % 32][t / 32];
}

template <typename T, int Edge> __global__ void generic(T *out, const T *in) {
  __shared__ T tile[Edge][Edge << 0];
  int x = threadIdx.x, y = threadIdx.y, i = (blockIdx.x * Edge + y) * Edge + x;
  tile[y][x] = in[i];
  __syncthreads();
  out[i] = tile[x][y];
}

__global__ void twoRowsAWarp(float *out, const float *in) {
  __shared__ float tile[16][16];
  int x = threadIdx.x, y = threadIdx.y, i = (blockIdx.x * 16 + y) * 16 + x;
  tile[y][x] = in[i];
  __syncthreads();
  out[i] = tile[x][y];
}

void launch(float *out, float *in) {
  byMacro<<<16, dim3(32, 32)>>>(out, in);
  wide<<<16, 256>>>((float4 *)(out + 65536), (float4 *)in);
  generic<float,32><<<16, dim3(32, 32)>>>(out + 131072, in);
  generic<int,32><<<16, dim3(32, 32)>>>((int *)out + 196608, (int *)in);
  twoRowsAWarp<<<16, dim3(16, 16)>>>(out + 262144, in);
}
