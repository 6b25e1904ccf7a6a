// RUN: %tidy explain %s:9 | FileCheck %s --check-prefix=BANKS
// RUN: %tidy explain %s:7:3 | FileCheck %s --check-prefix=SECTORS
// RUN: %tidy explain %s:10 | FileCheck %s --check-prefix=PATHS
// RUN: %tidy explain --registers=80 %s:5 | FileCheck %s --check-prefix=STEPS
__global__ void k(float *v) {
  __shared__ float tile[32][16];
  tile[threadIdx.x / 16][threadIdx.x % 16] = v[threadIdx.x * 2];
  __syncthreads();
  float x = tile[threadIdx.x % 32][threadIdx.x / 32];
  for (int t = 0; t < threadIdx.x % 4; ++t) if (threadIdx.x % 2) x = sinf(x);
  v[threadIdx.x] = x;
}
void launch(float *v) { k<<<1, 256>>>(v); }

// BANKS: bank 0 16 0 16 0 16
// BANKS: bank 0 ################ 16 words, for lanes 0, 2, 4, 6, ...
// BANKS: wavefronts: 16, and at best 1
// BANKS: note: after the fix, 4-byte shared load of 'tile'
// BANKS: wavefronts: 1, and at best 1

// SECTORS: 32 [####....####....####....####....] 4-7
// SECTORS: sectors: 8, and at best 4; 128 of 256 bytes are used

// PATHS: trip 1 [.111.111.111.111.111.111.111.111]
// PATHS: trip 3 [...1...1...1...1...1...1...1...1]
// PATHS: false [-.1.-.1.-.1.-.1.-.1.-.1.-.1.-.1.]
// PATHS: true [-1.1-1.1-1.1-1.1-1.1-1.1-1.1-1.1]

// STEPS: 80 2048 3 [######..........] 24 registers (now)
// STEPS: 64 2048 4 [########........] 32 registers

// RUN: not %tidy explain %s:1 2>&1 | grep 'no analysed kernel has .* on line 1'
// RUN: not %tidy explain %s 2>&1 | grep 'needs one FILE:LINE'
// RUN: not %tidy rule warp-bank-conflit 2>&1 | grep "did you mean 'warp-bank-conflict'"
