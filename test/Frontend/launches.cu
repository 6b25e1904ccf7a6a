// REQUIRES: toolkit
// RUN: warp-tidy --registers=estimate %s --output-format=json | %query \
// RUN:   '"\n".join(f"{k.name} {k.launch.grid} {k.launch.block} {k.launch.dynamicShared} {k.launch.arguments} assumed={list(k.assumed)} {k.launch.gridAssumed}" for k in kernels)' \
// RUN:   | FileCheck %s
#define KERNEL(name)                                                           \
  __global__ void name(float *p, int n) {                                      \
    int i = blockIdx.x * blockDim.x + threadIdx.x;                             \
    if (i < n)                                                                 \
      p[i] = 0;                                                                \
  }

template <typename T> T ceil_div(T a, T b) { return (a + b - 1) / b; }

// CHECK: wrapped [8, 1, 1] [128, 1, 1] 512 {'n': 1000} assumed=[] False
KERNEL(wrapped)
static void wrapper(float *p, int n, int threads) {
  dim3 block;
  block.x = threads;
  wrapped<<<ceil_div(n, threads), block, threads * sizeof(float)>>>(p, n);
}
void callsWrapper(float *p) { wrapper(p, 1000, 128); }

// CHECK: byApi [4, 2, 1] [64, 1, 1] 16 {'n': 200} assumed=[] False
KERNEL(byApi)
// CHECK: cooperative [3, 1, 1] [96, 1, 1] 0 {'n': 200} assumed=[] False
KERNEL(cooperative)
// CHECK: extended [5, 1, 1] [160, 1, 1] 32 {'n': 700} assumed=[] False
KERNEL(extended)
void callsApi(float *p) {
  int n = 200;
  void *arguments[] = {&p, &n};
  cudaLaunchKernel((void *)byApi, dim3(4, 2), dim3(64), arguments, 16, 0);
  cudaLaunchCooperativeKernel((void *)cooperative, 3, 96, arguments);
  cudaLaunchConfig_t config = {};
  config.gridDim = 5;
  config.blockDim = dim3(160);
  config.dynamicSmemBytes = 32;
  cudaLaunchKernelEx(&config, extended, p, 700);
}

// CHECK: first [2, 1, 1] [32, 1, 1] 0 {'n': 50}
KERNEL(first)
// CHECK: second [2, 1, 1] [32, 1, 1] 0 {'n': 50}
KERNEL(second)
void picks(float *p, bool which) {
  auto kernel = which ? first : second;
  kernel<<<2, 32>>>(p, 50);
}

// CHECK: partlyKnown [{{.*}}] [192, 1, 1] 0 {{.*}} assumed=['n'] True
KERNEL(partlyKnown)
void unknownSize(float *p, int n) { partlyKnown<<<ceil_div(n, 192), 192>>>(p, n); }

// An address that is handed on may be written through.
// CHECK: overwritten [{{.*}}] [64, 1, 1] 0 {{.*}} assumed=['n'] False
KERNEL(overwritten)
void parse(int *);
static bool readSize(int *size) { return parse(size), true; }
void handsOn(float *p) {
  int n = 5;
  readSize(&n);
  overwritten<<<100, 64>>>(p, n);
}

// CHECK: byStruct [1, 1, 1] [32, 1, 1] 0 {'view.pitch': 3} assumed=[] False
struct View { float *data; int pitch; };
__global__ void byStruct(View view) { view.data[threadIdx.x * view.pitch] = 0; }
// CHECK: byLambda<{{.*}}step': 5} assumed=[] False
template <typename F> __global__ void byLambda(F f) { f(threadIdx.x); }
void byValue(float *p) {
  byStruct<<<1, 32>>>(View{p, 3});
  int step = 5;
  byLambda<<<1, 32>>>([=] __device__(int i) { p[i * step] = 0; });
}
