// Code that could hang or crash an evaluator is analysed, or named as not.
// RUN: %tidy %s --output-format=json | %query 'errors' \
// RUN:   '"\n".join(f"{k.name} {[g.reason for g in k.gaps]}" for k in kernels)' \
// RUN:   '[(s.kernel, s.reason) for s in skipped]' | FileCheck %s
// CHECK: []

// CHECK: endless ['a loop that did not end was cut off
__global__ void endless(volatile int *p) {
  for (;;)
    p[threadIdx.x] = 1;
}

// CHECK: wraps ['a loop that did not end was cut off
__global__ void wraps(volatile int *p) {
  for (unsigned char i = 0; i < 300; ++i)
    p[i] = 1;
}

// CHECK: spins []
__global__ void spins(int *lock) {
  while (atomicCAS(lock, 0, 1))
    ;
}

// CHECK: deep []
__global__ void deep(float *p, int n) {
  for (int a = 0; a < n; ++a)
    for (int b = 0; b < n; ++b)
      for (int c = 0; c < n; ++c)
        for (int d = 0; d < n; ++d)
          for (int e = 0; e < n; ++e)
            for (int f = 0; f < n; ++f)
              p[a + b + c + d + e + f + threadIdx.x] += 1;
}

// CHECK: recursive [{{.*}}recursive
__device__ int fibonacci(const int *p, int n) { return n < 2 ? p[n] : fibonacci(p, n - 1) + fibonacci(p, n - 2); }
__global__ void recursive(int *p) { p[threadIdx.x] = fibonacci(p, threadIdx.x); }

// CHECK: jumps []
__global__ void jumps(int *p) {
  int i = threadIdx.x;
  if (i & 1)
    goto middle;
top:
  p[i] = 1;
middle:
  i += 3;
  if (i < 500)
    goto top;
}

// CHECK: divides []
__global__ void divides(int *p) {
  int t = threadIdx.x;
  p[64 / t + 64 % t + (-2147483647 - 1) / (t - 1) + (1 << t)] = 1;
}

// CHECK: indirect [{{.*}}pointer
__global__ void indirect(void (*f)(int *), int *p) { f(p); }

// CHECK: traps []
__global__ void traps(int *p) {
  if (threadIdx.x == 3)
    __trap();
  p[threadIdx.x] = 0;
}
// CHECK-NEXT: []
