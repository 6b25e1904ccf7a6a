__global__ void strided(float *out, const float *in, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  out[i] = in[i * 8];
}
void launch(float *out, float *in) { strided<<<65536, 256>>>(out, in, 7); }
