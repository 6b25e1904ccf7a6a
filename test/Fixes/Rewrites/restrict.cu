// RUN: cp %s %t.cu && %tidy --fix --unsafe-fixes --quiet --checks='-*,warp-redundant-access' --remarks %t.cu -- > /dev/null
// RUN: grep -v "^//" %t.cu | FileCheck %s
// RUN: warp-break-edits %s 'float *__restrict__ out' 'float *__restrict__ in' | FileCheck %s --check-prefix=BROKEN1
// CHECK: void spread(float *__restrict__ out, const float *__restrict__ in, const float *__restrict__ scale, int n)
// CHECK: void inPlace(float *out, const float *in, const float *scale, int n)
// BROKEN1: declare the pointers __restrict__{{.*}}: withheld, since the edited file does not compile
__device__ void add(float *sums, int i, float value) { sums[i] += value; }
__device__ void subtract(float *sums, int i, float value) { sums[i] -= value; }

__global__ void spread(float *out, const float *in, const float *scale, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  for (int k = 0; k < n; k++)
    add(out, i, in[k * 4096 + i] * scale[k]);
}

__global__ void inPlace(float *out, const float *in, const float *scale, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  for (int k = 0; k < n; k++)
    subtract(out, i, in[k * 4096 + i] * scale[k]);
}

int main() {
  float *a, *b, *c;
  cudaMalloc(&a, 1 << 26);
  cudaMalloc(&b, 1 << 26);
  cudaMalloc(&c, 1 << 26);
  spread<<<16, 256>>>(a, b, c, 1000);
  inPlace<<<16, 256>>>(a, a, c, 1000);
}
