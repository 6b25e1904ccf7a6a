// Races beside their look-alikes. The labels are model-labelled.
// flags: -- -arch=sm_80
// RUN: %expect %s --builtin-headers
// RUN: %tidy %s -- -arch=sm_80 | FileCheck %s
__device__ int thread() { return blockIdx.x * 256 + threadIdx.x; }

__global__ void mirrors(float *v) {
  __shared__ float s[256];
  // CHECK: [[@LINE+4]]:3: warning: write of 's' races with a read by another warp
  // CHECK: note: thread 255 of block 0, in the launch <<<1024, 256>>>, writes 's[255]'
  // CHECK: [[@LINE+3]]:{{[0-9]+}}: note: thread 0 reads it here, with no barrier between the two
  // CHECK: note: put __syncthreads() before line [[@LINE+2]]
  s[threadIdx.x] = v[thread()]; // expect: warp-shared-race severity=warning
  v[thread()] = s[255 - threadIdx.x];
}

__global__ void allWriteOne(float *v) {
  __shared__ float last;
  // CHECK: [[@LINE+2]]:{{.*}} races with a write by another warp
  // CHECK: note: give each thread an element of its own
  last = v[thread()]; // expect: warp-shared-race severity=warning
  __syncthreads();
  v[thread()] = last;
}

// Lanes share an element, and each has the warp's sum.
__global__ void allWriteTheSum(float *v) {
  __shared__ float sums[8];
  float x = v[thread()];
  for (int distance = 16; distance > 0; distance /= 2)
    x += __shfl_xor_sync(~0u, x, distance);
  sums[threadIdx.x / 32] = x; // expect: none
  __syncthreads();
  v[thread()] = sums[threadIdx.x % 8];
}

__global__ void eachStoresThenReads(float *v, const float *scales) {
  __shared__ volatile float scale;
  scale = scales[blockIdx.x]; // expect: none
  v[thread()] *= scale;
}

__global__ void bytesOfOneWord(char *v) {
  __shared__ volatile char s[256];
  s[threadIdx.x] = v[thread()]; // expect: none
  v[thread()] = s[threadIdx.x] + 1;
}

__global__ void clearsLate(int *v) {
  __shared__ int count;
  if (threadIdx.x == 0)
    count = 0; // expect: warp-shared-race severity=warning
  atomicAdd(&count, v[thread()]);
  __syncthreads();
  v[thread()] = count;
}

__global__ void countsUnready(int *counts, const unsigned char *v) {
  __shared__ int bins[256];
  bins[threadIdx.x] = 0; // expect: warp-shared-race severity=warning
  atomicAdd(&bins[v[thread()]], 1);
  __syncthreads();
  counts[thread()] = bins[threadIdx.x];
}

__global__ void readsSumEarly(float *v) {
  __shared__ float sum;
  sum = 0;
  __syncthreads();
  atomicAdd(&sum, v[thread()]); // expect: warp-shared-race severity=warning
  if (threadIdx.x == 0)
    v[thread()] = sum;
}

__global__ void winnerWrites(int *v) {
  __shared__ int winner;
  if (v[thread()] > 100)
    winner = threadIdx.x; // expect: warp-shared-race severity=remark
  __syncthreads();
  v[thread()] = winner;
}

// The buffers change places by a variable that no sampled trip can jump over.
__global__ void flips(float *v, int rounds) {
  __shared__ float s[2][256];
  float x = v[thread()];
  for (int round = 0, side = 0; round < rounds; ++round, side ^= 1) {
    s[side][threadIdx.x] = x; // expect: none
    __syncthreads();
    x += s[round % 2][255 - threadIdx.x];
  }
  v[thread()] = x;
}

template <bool WaitsFirst> __device__ void startCopy(float4 *to, const float4 *from) {
  asm volatile("cp.async.cg.shared.global [%0], [%1], 16;" ::"r"(unsigned(__cvta_generic_to_shared(to))), "l"(from)); // expect: warp-shared-race severity=warning
  asm volatile("cp.async.commit_group;");
  if (!WaitsFirst)
    __syncthreads();
  asm volatile("cp.async.wait_group 0;" ::: "memory");
  if (WaitsFirst)
    __syncthreads();
}
// CHECK: note: called from 'copies<false>' here
// CHECK-NOT: copies<true>
template <bool WaitsFirst> __global__ void copies(float4 *v) {
  __shared__ float4 s[256];
  startCopy<WaitsFirst>(s + threadIdx.x, v + thread());
  v[thread()] = s[255 - threadIdx.x];
}

__global__ void handsOverByFlag(float *v) {
  __shared__ volatile float value;
  __shared__ int isReady;
  if (threadIdx.x == 0)
    isReady = 0;
  __syncthreads();
  if (threadIdx.x == 0) {
    value = v[thread()]; // expect: none
    __threadfence_block();
    atomicExch(&isReady, 1);
  } else if (threadIdx.x == 32) {
    while (atomicAdd(&isReady, 0) == 0) {}
    v[thread()] = value;
  }
}

__global__ void neverWaits(float4 *v) {
  __shared__ float4 s[256];
  // CHECK: note: wait for the copy, and then put __syncthreads() before line [[@LINE+4]]
  asm volatile("cp.async.cg.shared.global [%0], [%1], 16;" ::"r"(unsigned(__cvta_generic_to_shared(s + threadIdx.x))), "l"(v + thread())); // expect: warp-shared-race severity=warning
  asm volatile("cp.async.commit_group;");
  __syncthreads();
  v[thread()] = s[255 - threadIdx.x];
}

__global__ void ordersItsAccesses(int *v) {
  __shared__ int flag;
  unsigned at = __cvta_generic_to_shared(&flag);
  if (threadIdx.x == 0)
    asm volatile("st.relaxed.cta.shared.b32 [%0], 1;" ::"r"(at) : "memory"); // expect: none
  int seen;
  asm volatile("ld.relaxed.cta.shared.b32 %0, [%1];" : "=r"(seen) : "r"(at) : "memory");
  v[thread()] = seen;
}

// Real indices stay within the thread's own 16 bytes.
__global__ void looksUpOwnPart(unsigned char *v) {
  __shared__ unsigned char s[16 * 512];
  for (int k = 0; k < 16; ++k)
    s[threadIdx.x * 16 + k] = k * threadIdx.x;
  v[thread()] = s[threadIdx.x * 16 + v[thread()]];
}

void launch(float *v) {
  neverWaits<<<1024, 256>>>((float4 *)v);
  ordersItsAccesses<<<1024, 256>>>((int *)v);
  looksUpOwnPart<<<16, 256>>>((unsigned char *)v);
  mirrors<<<1024, 256>>>(v);
  allWriteOne<<<1024, 256>>>(v);
  allWriteTheSum<<<1024, 256>>>(v);
  eachStoresThenReads<<<1024, 256>>>(v, v);
  bytesOfOneWord<<<16, 256>>>((char *)v);
  clearsLate<<<1024, 256>>>((int *)v);
  countsUnready<<<1024, 256>>>((int *)v, (unsigned char *)v);
  readsSumEarly<<<1024, 256>>>(v);
  winnerWrites<<<1024, 256>>>((int *)v);
  flips<<<1024, 256>>>(v, 10001);
  copies<false><<<1024, 256>>>((float4 *)v);
  copies<true><<<1024, 256>>>((float4 *)v);
  handsOverByFlag<<<1024, 256>>>(v);
}
