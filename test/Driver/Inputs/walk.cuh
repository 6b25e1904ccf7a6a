// Little code, whose loops take long to evaluate.
template <int Seed>
__global__ void walk(float *p) {
  unsigned at = (blockIdx.x * blockDim.x + threadIdx.x) * 32;
  for (int i = 0; i < 3000; i++)
    for (int j = 0; j < 3000 + i; j++)
      p[at + (i * j + Seed) % 32] += 1;
}
