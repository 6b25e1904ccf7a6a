// REQUIRES: toolkit
// RUN: %expect %s
// RUN: warp-tidy --remarks %s | FileCheck %s
struct Table { float values[128]; };

__device__ float pick(const float *in, int k) {
  // CHECK: [[@LINE+2]]:9: {{.*}} 'row' lives in local memory
  // CHECK: [[@LINE+4]]:10: note: this index is not known at compile time
  float row[128]; // expect: warp-local-memory
  for (int j = 0; j < 128; ++j)
    row[j] = in[j * 4096 + threadIdx.x];
  return row[k];
}
__global__ void inHelper(float *v, const int *k) { v[threadIdx.x] = pick(v, k[threadIdx.x]); }

// CHECK: [[@LINE+1]]:31: {{.*}} each thread copies the parameter 'table' to local memory
__global__ void changes(Table table, float *v, int k) { // expect: warp-local-memory
  table.values[k] = 0;
  v[threadIdx.x] = table.values[threadIdx.x % 32];
}

__global__ void onlyReads(Table table, float *v, int k) { // expect: none
  v[threadIdx.x] = table.values[k];
}

// CHECK: [[@LINE+2]]:44: {{.*}} 'spills' spills registers to local memory
// CHECK: note: with 32 registers a thread, ptxas reports {{[0-9]+}} bytes of spill stores
__global__ void __launch_bounds__(1024, 2) spills(float *v, int n) { // expect: warp-local-memory
  float sums[64] = {};
  for (int t = 0; t < n; ++t)
#pragma unroll
    for (int j = 0; j < 64; ++j)
      sums[j] = sums[j] * v[t] + j;
#pragma unroll
  for (int j = 0; j < 64; ++j)
    v[(blockIdx.x * 64 + j) * 1024 + threadIdx.x] = sums[j];
}
