// Runs kernels on the CPU, one thread after another, switching at each barrier.
#include <cmath>
#include <cstdio>
#include <functional>
#include <ucontext.h>
#include <vector>

#define __global__
#define __device__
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
unsigned finished;

void __syncthreads() { swapcontext(running, &scheduler); }

void runBlock() {
  constexpr size_t StackBytes = 1 << 15;
  static std::vector<char> stacks(1024 * StackBytes);
  std::vector<ucontext_t> threads(blockDim.count());
  for (unsigned n = 0; n < threads.size(); ++n) {
    getcontext(&threads[n]);
    threads[n].uc_stack = {&stacks[n * StackBytes], 0, StackBytes};
    threads[n].uc_link = &scheduler;
    makecontext(&threads[n], [] { body(), ++finished; }, 0);
  }
  for (finished = 0; !finished;)
    for (unsigned n = 0; n < threads.size(); ++n) {
      threadIdx = blockDim.at(n);
      swapcontext(&scheduler, running = &threads[n]);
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
