// Which expressions keep FP64 instructions is read from nvcc 13.0's code for sm_86.
// RUN: %expect %s --builtin-headers --gpu=sm_86
constexpr double Pi = 3.14159;
#define THIRD 0.333

__global__ void each(float *v, const int *g, double *exact, double scale) {
  float *out = v + blockIdx.x * 8192 + threadIdx.x;
  auto in = [&](int row) { return out[256 * row]; };
  int i = g[0];
  out[0] = in(0) * 0.5;               // expect: none
  out[256] = 1.0 / in(1);             // expect: none
  out[512] = -(in(2) * 2.0);          // expect: none
  out[768] = i ? in(3) : 0.1;         // expect: none
  out[1024] = in(4) > 0.0;            // expect: none
  out[1280] /= 2.0;                   // expect: none
  out[1536] = 1.0 * in(6) + in(20);   // expect: none
  out[1792] = in(7) * 0.1;            // expect: warp-double-precision
  out[2048] = in(8) * 0.5 + in(21);   // expect: warp-double-precision
  out[2304] = in(9) > 0.1;            // expect: warp-double-precision
  out[2560] = i * 0.5;                // expect: warp-double-precision
  out[2816] = pow(in(11), 2.5);       // expect: warp-double-precision
  out[3072] = sin(2 * Pi * in(12));   // expect: warp-double-precision
  out[3328] *= THIRD;                 // expect: warp-double-precision
  out[3584] = (double)in(14) * 0.1;   // expect: none
  out[3840] = in(15) * scale * 0.1;   // expect: none
  exact[threadIdx.x] = in(16) * 0.1;  // expect: none
}

template <typename T> __global__ void onlyDouble(T *v) {
  v[threadIdx.x] = v[threadIdx.x] * 0.1 + 0.3; // expect: none
}
template __global__ void onlyDouble(double *);
