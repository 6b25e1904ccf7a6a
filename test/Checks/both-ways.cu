// RUN: %tidy %s --gpu=a100 --registers=estimate | FileCheck %s --implicit-check-not='{{^[^ ]+}} warning:'
// RUN: %tidy %s --gpu=a100 --registers=estimate --output-format=json > %t.json

// An arm that a guess keeps from running is run by itself, and its finding names the condition.
__global__ void optional(float *out, const float *in, const float *bias) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (bias)
    out[i] = bias[i];
  else
    // CHECK: :[[@LINE+2]]:{{.*}} warning: read of 'in' is uncoalesced
    // CHECK: :[[@LINE-4]]:{{.*}} note: this runs only if 'bias' does not hold
    out[i] = in[i * 16];
}
__global__ void plain(float *out, const float *bias) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  out[i] = bias[i];
}
// It makes no further row, and adds nothing to the traffic of the ordinary path.
// RUN: %query '[(k.name, k.cost.dramBytes) for k in kernels if k.name in ("optional", "plain")]' < %t.json \
// RUN:   | grep -xF "[('optional', 33554432), ('plain', 33554432)]"

// The lanes' own guard still holds on a forced path: one lane of each warp wastes nothing.
__global__ void leader(float *out, int mode) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  out[i] = 0;
  if (threadIdx.x % 32 == 0 && mode == 3)
    out[i * 16] = 1;
}

// An argument that is tested and then used takes the value that the test names.
__global__ void unit(float *out, const float *in, int step) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (step == 1)
    out[i] = in[i * step];
  else
    out[i] = step;
}

__global__ void hangs(float *out, int rounds) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (rounds == 7 && threadIdx.x < 100)
    // CHECK: :[[@LINE+2]]:{{.*}} warning: only 100 of 256 threads reach this barrier
    // CHECK: note: this runs only if 'rounds == 7 && threadIdx.x < 100' holds
    __syncthreads();
  out[i] = 0;
}

// What a known value rules out is dead, and so is what two tests of a guess rule out between them.
__global__ void dead(float *out, const float *in, int mode, int other) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  out[i] = 0;
  if (mode == 2)
    out[i] = in[i * 16];
  if (other > 5 && mode != 1)
    out[i] = in[i * 32];
}
// RUN: %query '[(a.requests > 0, k.unreached or []) for k in kernels if k.name == "dead" for a in k.accesses if a.kind == "load"]' \
// RUN:   < %t.json | grep -xF "[(False, []), (False, [])]"

// A flag in memory does not make the early return the ordinary path.
__global__ void untilDone(float *out, const int *done, const int *more) {
  if (*done || !*more)
    return;
  out[blockIdx.x * blockDim.x + threadIdx.x] = 0;
}
// RUN: %query '[k.cost.dramBytes >= 2**24 for k in kernels if k.name == "untilDone"]' < %t.json | grep -xF '[True]'

// CHECK: 'idle'{{.*}}no thread gets to any of its accesses{{.*}} n = 0; they get as far as 'threadIdx.x < n'
__global__ void idle(float *out, int n) {
  if (threadIdx.x < n)
    out[threadIdx.x] = 0;
}
__global__ void empty() {}
// RUN: %query '[s.kernel for s in skipped], [k.name for k in kernels if k.name in ("idle", "empty")]' < %t.json \
// RUN:   | grep -xF "(['idle'], ['empty'])"

void run(float *out, const float *in, const float *bias, const int *flags, int a) {
  optional<<<16384, 256>>>(out, in, bias);
  plain<<<16384, 256>>>(out, bias);
  leader<<<16384, 256>>>(out, a);
  unit<<<16384, 256>>>(out, in, a);
  hangs<<<16384, 256>>>(out, a);
  dead<<<16384, 256>>>(out, in, 1, a);
  untilDone<<<16384, 256>>>(out, flags, flags + 64);
  idle<<<1, 32>>>(out, 0);
  empty<<<1, 32>>>();
}

// With a guess for the host's `halo`, the tile has no inside. The kernel's own use of it gives a better one.
__global__ void inside(float *out, int halo, int width) {
  int x = blockIdx.x * 256 + threadIdx.x - halo;
  if (threadIdx.x >= halo && x < width)
    out[x] = 0;
}
void runInside(float *out, int halo, int n) { inside<<<n / 256 + halo, 256>>>(out, 300 * halo, n); }
// RUN: %query '[k.cost.dramBytes > 0 for k in kernels if k.name == "inside"]' < %t.json | grep -xF '[True]'

// The compiler makes a switch of these tests.
__device__ bool isPair(int a, int b) { return (a == 1 && b == 4) || (a == 2 && b == 3) || (a == 3 && b == 2) || (a == 4 && b == 1); }
__global__ void pairs(float *out, const int *kinds) {
  int i = blockIdx.x * 256 + threadIdx.x;
  out[i] = 0;
  if (kinds[0] == 11 || kinds[0] == 12 || kinds[0] == 15 || kinds[0] == 19)
    if (isPair(kinds[1], kinds[2]) && isPair(kinds[3], kinds[4]))
      out[i + (1 << 22)] = 1;
}
// RUN: %query '[all(a.requests > 0 for a in k.accesses) for k in kernels if k.name == "pairs"]' < %t.json | grep -xF '[True]'
