// RUN: %fixed %s %t 1e-5 --builtin-headers --gpu=sm_86 --unsafe-fixes --remarks | FileCheck %s
// CHECK: #define RATE 0.37{{$}}
// CHECK: x = 0.3f * x * x + float(RATE);
// CHECK: out[i] = expf(-0.1f * x) + float(Bias);
// CHECK: out[threadIdx.x] * T(0.1) + T(0.7);
#define RATE 0.37
constexpr double Bias = 1.1;
__global__ void plain(float *out, const float *in) {
  int i = blockIdx.x * 256 + threadIdx.x;
  float x = in[i];
  for (int k = 0; k < 16; ++k)
    x = 0.3 * x * x + RATE;
  out[i] = exp(-0.1 * x) + Bias;
}

template <typename T> __global__ void generic(T *out) {
  out[threadIdx.x] = out[threadIdx.x] * 0.1 + 0.7;
}

void launch(float *out, float *in) {
  plain<<<256, 256>>>(out, in);
  generic<<<1, 256>>>(out);
}
