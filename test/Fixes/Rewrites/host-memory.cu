// RUN: cp %s %t.cu && %tidy --fix --unsafe-fixes --quiet %t.cu -- > /dev/null
// RUN: grep -v "^//" %t.cu | FileCheck %s
// RUN: warp-break-edits %s 'cudaMalloc(&scratch, n * sizeof(float));' 'cudaMalloc(&scratch, step);' | FileCheck %s --check-prefix=BROKEN1
// RUN: warp-break-edits %s 'int device = 0;' '' | FileCheck %s --check-prefix=BROKEN2
// CHECK: float *scratch;
// CHECK-NEXT: cudaMalloc(&scratch, n * sizeof(float));
// CHECK-NEXT: for (int step = 0; step < 1000; step++) {
// CHECK-NEXT: touch<<<
// CHECK: }
// CHECK-NEXT: cudaFree(scratch);
// CHECK: cudaGetDevice(&device);
// CHECK: cudaMemPrefetchAsync(data, n * sizeof(float), device);
// CHECK: #endif
// CHECK-NEXT: touch<<<n / 256, 256>>>(data
// BROKEN1: allocate 'scratch' once{{.*}}: withheld, since the edited file does not compile
// BROKEN2: prefetch 'data' {{.*}}: withheld, since the edited file does not compile
__global__ void touch(float *data, float step) {
  data[blockIdx.x * 256 + threadIdx.x] += step;
}

void steps(float *host) {
  const int n = 1 << 16;
  for (int step = 0; step < 1000; step++) {
    float *scratch;
    cudaMalloc(&scratch, n * sizeof(float));
    touch<<<n / 256, 256>>>(scratch, step);
    cudaMemcpy(host + step, scratch, sizeof(float), cudaMemcpyDeviceToHost);
    cudaFree(scratch);
  }
}

void managed() {
  const int n = 1 << 24;
  float *data;
  cudaMallocManaged(&data, n * sizeof(float));
  for (int i = 0; i < n; i++)
    data[i] = i;
  touch<<<n / 256, 256>>>(data, 1);
}
