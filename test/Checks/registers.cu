// REQUIRES: toolkit
// nvcc is asked only when its count could change a warning.
// DEFINE: %{from} = %query '[k.resources.registersFrom for k in kernels]'
// RUN: warp-tidy %s --output-format=json --kernel=light | %{from} | grep estimate
// RUN: warp-tidy %s --output-format=json --kernel=heavy | %{from} | grep nvcc

// RUN: warp-tidy %s --output-format=json --kernel=heavy --registers=nvcc | %query '"Used %%d registers" %% kernels[0].resources.registers' > %t
// RUN: $CUDA_PATH/bin/nvcc -cubin -arch=sm_80 -Xptxas=-v %s -o %t.cubin 2>&1 | grep -f %t

// RUN: %tidy %s --output-format=json --kernel=heavy -- -maxrregcount=40 | %query 'kernels[0].resources.registers' | grep -x 40
__global__ void light(float *v) { v[blockIdx.x * blockDim.x + threadIdx.x] = 0; }

__global__ void heavy(float *v, const int *next, int n) {
  float sums[96] = {};
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  for (int step = 0, at = blockIdx.x; step < n; ++step) {
    at = next[next[next[at]]];
#pragma unroll
    for (int k = 0; k < 96; ++k)
      sums[k] = sums[k] * at + k;
  }
#pragma unroll
  for (int k = 0; k < 96; ++k)
    v[k * 1048576 + i] = sums[k];
}

void launch(float *v, int *next) {
  light<<<4096, 256>>>(v);
  heavy<<<4096, 256>>>(v, next, 100);
}
