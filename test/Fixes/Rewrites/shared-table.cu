// RUN: %fixed %s %t 0 --builtin-headers --unsafe-fixes | FileCheck %s
// RUN: warp-break-edits %s '__syncthreads();' '' | FileCheck %s --check-prefix=BROKEN
// CHECK: __shared__ float weights_shared[entries];
// CHECK: __syncthreads();
// CHECK: sum += weights_shared[(i + k) % 16] * in[i];
// BROKEN: let each block copy 'weights' {{.*}}: withheld, since {{.*}}race
__constant__ float weights[] = {1, 2, 3, 5, 8, 13, 21, 34, 55, 89, 1, 2, 3, 4, 5, 6};

__global__ void weigh(float *out, const float *in, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  float sum = 0;
  for (int k = 0; k < n; k++)
    sum += weights[(i + k) % 16] * in[i];
  out[i] = sum;
}

void launch(float *out, float *in) { weigh<<<1000, 256>>>(out, in, 50); }
