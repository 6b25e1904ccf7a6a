// Runs kernels on the CPU, one thread after another, switching at each barrier
// and shuffle.
#include <algorithm>
#include <cmath>
#include <cstdio>
#include <cstring>
#include <functional>
#include <ucontext.h>
#include <vector>

#define __global__
#define __device__
#define __constant__
#define __shared__ static
#define __launch_bounds__(...)
#define cudaFuncSetAttribute(...)

struct dim3 {
  unsigned x, y, z;
  dim3(unsigned x = 1, unsigned y = 1, unsigned z = 1) : x(x), y(y), z(z) {}
  unsigned count() const { return x * y * z; }
  dim3 at(unsigned n) const { return {n % x, n / x % y, n / x / y}; }
};
struct float4 {
  float x, y, z, w;
};
dim3 threadIdx, blockIdx, blockDim, gridDim;
float dynamicShared[1 << 16];
ucontext_t scheduler, *running;
std::function<void()> body;
unsigned alive, waiting, barriers, number;
using std::max, std::min;

void pass() { swapcontext(running, &scheduler); }

void __syncthreads() {
  ++waiting;
  for (unsigned own = barriers; own == barriers;)
    pass();
}
void __syncwarp() { pass(); }

// A warp's lanes get here in the same round, and all pass before any reads.
template <typename T> T __shfl_xor_sync(unsigned, T value, int distance) {
  static T values[1024];
  values[number] = value;
  pass();
  value = values[number ^ distance];
  pass();
  return value;
}
template <typename T> void atomicAdd(T *sum, T value) { *sum += value; }
unsigned __umulhi(unsigned a, unsigned b) { return 1ull * a * b >> 32; }

void runBlock() {
  constexpr size_t StackBytes = 1 << 15;
  static std::vector<char> stacks(1024 * StackBytes);
  static std::vector<ucontext_t> threads(1024);
  static std::vector<bool> hasEnded;
  hasEnded.assign(alive = blockDim.count(), false);
  for (unsigned n = 0; n < alive; ++n) {
    getcontext(&threads[n]);
    threads[n].uc_stack = {&stacks[n * StackBytes], 0, StackBytes};
    threads[n].uc_link = &scheduler;
    makecontext(&threads[n], [] { body(), hasEnded[number] = true, --alive; }, 0);
  }
  while (alive) {
    for (number = 0; number < blockDim.count(); ++number) {
      threadIdx = blockDim.at(number);
      if (!hasEnded[number])
        swapcontext(&scheduler, running = &threads[number]);
    }
    if (waiting == alive)
      waiting = 0, ++barriers;
  }
}

void start(std::function<void()> kernel, dim3 grid, dim3 block, size_t = 0) {
  body = kernel, gridDim = grid, blockDim = block;
  for (unsigned b = 0; b < grid.count(); ++b) {
    blockIdx = grid.at(b);
    if (HAS_BARRIERS)
      runBlock();
    for (unsigned n = 0; !HAS_BARRIERS && n < block.count(); ++n) {
      threadIdx = block.at(n);
      body();
    }
  }
}

void launch(float *out, float *in);

int main() {
  std::vector<float> out(1 << 20), in(1 << 20);
  for (size_t i = 0; i < in.size(); ++i)
    in[i] = (i * 2654435761u % 1000003) / 1000003.0f;
  launch(out.data(), in.data());
  std::fwrite(out.data(), sizeof(float), out.size(), stdout);
}
