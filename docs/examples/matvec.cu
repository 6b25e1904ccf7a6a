__global__ void matvec(float *y, const float *a, const float *x, int n) {
  int row = blockIdx.x * blockDim.x + threadIdx.x;
  if (row < n) {
    float sum = 0;
    for (int k = 0; k < n; k++)
      sum += a[row * n + k] * x[k];
    y[row] = sum;
  }
}

void multiply(float *y, const float *a, const float *x) {
  const int n = 8192;
  matvec<<<n / 256, 256>>>(y, a, x, n);
}
