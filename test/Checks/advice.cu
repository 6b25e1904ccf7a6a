// The advice follows the code's shape. The labels are model-labelled.
// RUN: %tidy %s --checks='-*,warp-uncoalesced-access,warp-bank-conflict,warp-local-memory' --registers=estimate \
// RUN:   --output-format=json | %query '"\n".join(f.kernel + ": " + f.fix.description for f in findings)' | FileCheck %s
__device__ int thread() { return blockIdx.x * blockDim.x + threadIdx.x; }

// CHECK: rowSums: give each row of 'a' to a warp, {{.*}}join their results with shuffles
__global__ void rowSums(float *out, const float *a) {
  float sum = 0;
  for (int k = 0; k < 1024; ++k)
    sum += a[thread() * 1024 + k];
  out[thread()] = sum;
}

// CHECK-NEXT: runningSums: each trip needs the one before, {{.*}} a tile in shared memory
__global__ void runningSums(float *out, const float *a) {
  float sum = 0;
  for (int k = 0; k < 1024; ++k)
    out[thread() * 1024 + k] = sum += a[thread() * 1024 + k];
}

// CHECK-NEXT: chunks: interleave the threads' elements
__global__ void chunks(float *out, const float *a) {
  for (int k = 0; k < 1024; ++k)
    out[thread() * 1024 + k] = 2 * a[thread() * 1024 + k];
}

// CHECK-NEXT: rowsToColumns: pass 'a' through a tile in shared memory
__global__ void rowsToColumns(float *out, const float *a) {
  for (int k = 0; k < 1024; ++k)
    out[k * 65536 + thread()] = a[thread() * 1024 + k];
}

// A swap of x and y would only move the fault to the read.
// CHECK-NEXT: transposes: pass the block through a tile in shared memory
__global__ void transposes(float *out, const float *a) {
  int x = blockIdx.x * 32 + threadIdx.x, y = blockIdx.y * 8 + threadIdx.y;
  out[x * 4096 + y] = a[y * 4096 + x];
}

// CHECK-NEXT: quads: move a thread's part of {{.*}} as aligned vectors
struct Quad { float x, y, z, w; };
__global__ void quads(Quad *out) { out[thread()] = {1, 2, 3, float(thread())}; }

// CHECK-NEXT: flatRows: make the rows of 's' 65 elements long, not 64
__global__ void flatRows(float *v) {
  __shared__ float s[64 * 64];
  for (int k = threadIdx.x; k < 64 * 64; k += 64)
    s[k] = v[blockIdx.x * 4096 + k];
  __syncthreads();
  float x = 0;
  for (int k = 0; k < 1000; ++k)
    x = x * x + s[threadIdx.x * 64 + (k * 7 & 63)];
  v[thread()] = x;
}

// CHECK-NEXT: ring: shift the elements of 'last' by one on each trip
__global__ void ring(float *v, int steps) {
  float last[12] = {}, x = v[thread()];
  for (int k = 0; k < steps; ++k)
    x = last[k % 12] = x + last[(k + 5) % 12];
  v[thread()] = x;
}

void launch(float *a, float *b) {
  rowSums<<<256, 256>>>(a, b);
  runningSums<<<256, 256>>>(a, b);
  chunks<<<256, 256>>>(a, b);
  rowsToColumns<<<256, 256>>>(a, b);
  transposes<<<dim3(128, 512), dim3(32, 8)>>>(a, b);
  quads<<<65536, 256>>>((Quad *)a);
  flatRows<<<4096, 64>>>(a);
  ring<<<4096, 256>>>(a, 1000);
}
