// Every edit says what running it has shown.
// RUN: %tidy %s -- | FileCheck %s
// CHECK: note: pad each row of 'tile' {{.*}} (--fix)
// CHECK: note: run before and after the edit, {{[0-9]}} small launch{{(es)?}} stored the same bits
// CHECK: note: pad each row of 'timed' {{.*}} (--fix)
// CHECK: note: the edit was not run, since it uses '{{.*}}clock{{.*}}'; its form proves it
// CHECK: note: an edit was tried (give each row to a warp{{.*}}), but it could not be run, since it stores nothing to compare

// A safe edit is run too.
// RUN: warp-break-edits %s 'tile[threadIdx.y][threadIdx.x] =' 'tile[threadIdx.y][threadIdx.x + 1] =' | FileCheck %s --check-prefix=BROKEN
// BROKEN: pad each row of 'tile' {{.*}}: withheld, since in a run

// A proof is kept while the rest of the file changes.
// RUN: rm -rf %t && mkdir %t && grep -v '^//' %s | sed -n '/void sums/,$p' > %t/a.cu
// RUN: env XDG_CACHE_HOME=%t/cache %tidy --time-stages %t/a.cu -- 2>&1 | FileCheck %s --check-prefix=FIRST
// RUN: echo 'int later;' >> %t/a.cu
// RUN: env XDG_CACHE_HOME=%t/cache %tidy --time-stages %t/a.cu -- 2>&1 | FileCheck %s --check-prefix=KEPT --implicit-check-not=proofs
// RUN: sed -i 's/sum += in/sum -= in/' %t/a.cu
// RUN: env XDG_CACHE_HOME=%t/cache %tidy --time-stages %t/a.cu -- 2>&1 | FileCheck %s --check-prefix=FIRST
// FIRST: "proofs"
// KEPT: give each row to a warp, {{.*}} -> {{.*}} (--fix --unsafe-fixes)
// KEPT: stored the same values
__global__ void turn(float *out, const float *in) {
  __shared__ float tile[32][32];
  int i = blockIdx.x * 1024 + threadIdx.y * 32 + threadIdx.x;
  tile[threadIdx.y][threadIdx.x] = in[i];
  __syncthreads();
  out[i] = tile[threadIdx.x][threadIdx.y];
}

__global__ void turnTimed(float *out, const float *in) {
  __shared__ float timed[32][32];
  int i = blockIdx.x * 1024 + threadIdx.y * 32 + threadIdx.x;
  timed[threadIdx.y][threadIdx.x] = in[i] + clock();
  __syncthreads();
  out[i] = timed[threadIdx.x][threadIdx.y];
}

__global__ void check(const float *in, int n) {
  int row = blockIdx.x * blockDim.x + threadIdx.x;
  float sum = 0;
  for (int k = 0; k < n; k++)
    sum += in[row * n + k];
  if (sum < 0)
    printf("%d\n", row);
}

void launchTurns(float *out, float *in) {
  turn<<<1000, dim3(32, 32)>>>(out, in);
  turnTimed<<<1000, dim3(32, 32)>>>(out, in);
  check<<<16, 256>>>(in, 4096);
}

__global__ void sums(float *out, const float *in, int n) {
  int row = blockIdx.x * blockDim.x + threadIdx.x;
  float sum = 0;
  for (int k = 0; k < n; k++)
    sum += in[row * n + k];
  out[row] = sum;
}

void launchSums(float *out, float *in) { sums<<<16, 256>>>(out, in, 4096); }
