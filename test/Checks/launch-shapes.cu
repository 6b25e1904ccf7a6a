// RUN: %expect %s --builtin-headers
// RUN: %tidy --remarks %s | FileCheck %s
__device__ void twice(float *v, int n) {
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
    v[i] *= 2;
}
__global__ void scale(float *v, int n) { twice(v, n); }
__global__ void __launch_bounds__(128) bounded(float *v, int n) { twice(v, n); }
template <int Tag> __global__ void staged(float *v) {
  extern __shared__ float s[];
  s[threadIdx.x] = v[threadIdx.x];
  __syncthreads();
  v[threadIdx.x] = s[threadIdx.x ^ 1];
}

void launch(float *v, int threads) {
  const int n = 1 << 26;
  // CHECK: [[@LINE+1]]:3: warning: 'scale' cannot start: a block has 128 threads along z
  scale<<<1024, dim3(1, 1, 128)>>>(v, n); // expect: warp-launch-shape
  // CHECK: [[@LINE+1]]:3: warning: 'scale' cannot start: its grid is 1x65536
  scale<<<dim3(1, 65536), 256>>>(v, 256); // expect: warp-launch-shape
  // CHECK: [[@LINE+1]]:3: warning: 'bounded' cannot start: a block has 256 threads, and __launch_bounds__ allows 128
  bounded<<<1024, 256>>>(v, n); // expect: warp-launch-shape
  bounded<<<1024, 256>>>(v, n); // expect: warp-launch-shape

  staged<0><<<1, 256, 48 << 10>>>(v); // expect: none
  cudaFuncSetAttribute(staged<1>, cudaFuncAttributeMaxDynamicSharedMemorySize, 64 << 10);
  staged<1><<<1, 256, 64 << 10>>>(v); // expect: none
  // CHECK: [[@LINE+1]]:3: warning: {{.*}} needs 65 KiB of dynamic shared memory, and the kernel opts in to 64 KiB
  staged<1><<<1, 256, 65 << 10>>>(v); // expect: warp-launch-shape
  cudaFuncSetAttribute(staged<2>, cudaFuncAttributePreferredSharedMemoryCarveout, 100);
  staged<2><<<1, 256, 64 << 10>>>(v); // expect: warp-launch-shape
  // CHECK: [[@LINE+1]]:3: warning: {{.*}} needs 200 KiB of shared memory, and a100 allows 163 KiB
  staged<1><<<1, 256, 200 << 10>>>(v); // expect: warp-launch-shape

  scale<<<1, 1>>>(v, n);    // expect: warp-launch-shape severity=warning
  scale<<<1, 1>>>(v, 1000); // expect: warp-launch-shape severity=remark
  scale<<<2, 256>>>(v, 512); // expect: none
  scale<<<n / 100, 100>>>(v, n); // expect: warp-launch-shape

  cudaDeviceProp device;
  cudaGetDeviceProperties(&device, 0);
  scale<<<8 * device.multiProcessorCount, 256>>>(v, n); // expect: none
  int sms;
  cudaDeviceGetAttribute(&sms, cudaDevAttrMultiProcessorCount, 0);
  // CHECK: [[@LINE+1]]:3: warning: 108 blocks of 32 threads cannot fill a100
  scale<<<sms, 32>>>(v, n); // expect: warp-launch-shape severity=warning
  // CHECK: [[@LINE+1]]:3: warning: 54 blocks of 32 threads
  scale<<<device.multiProcessorCount / 2, device.warpSize>>>(v, n); // expect: warp-launch-shape

  switch (threads) {
  case 256: scale<<<n / 256, threads>>>(v, n); break;
  case 4: scale<<<n / 4, threads>>>(v, n); break; // expect: none
  case 1: scale<<<n, 1>>>(v, n); break;           // expect: none
  }
}
