// Kernels are ranked by the time to be saved, and a made-up size gets no time.
// RUN: %tidy %s --summary | FileCheck %s
// CHECK:      kernel grid block time to save gain bound flop/B roofline occupancy worst finding at
// CHECK-NEXT: large 262144 256 {{.*}} us {{.*}}x dram {{.*}} warp-uncoalesced-access {{.*}}summary.cu:[[#@LINE+11]]
// CHECK-NEXT: small 16384 256 {{.*}} us {{.*}}x dram
// CHECK-NEXT: unlaunched ~{{[0-9]+}} ~256 ? ? {{.*}}x dram
// CHECK-NEXT: clean 1048576 256 {{.*}} ms - - dram

// A kernel that is bound by arithmetic takes twice as long at half the clock.
// RUN: %tidy %s --kernel=busy --output-format=json --clock=1000 -- -DBUSY | %query 'round(kernels[0].cost.microseconds, -3), kernels[0].cost.bound' | grep -F "(20000, 'fp32')"
// RUN: %tidy %s --kernel=busy --output-format=json --clock=500 -- -DBUSY | %query 'round(kernels[0].cost.microseconds, -3)' | grep -x 40000
#define I (blockIdx.x * blockDim.x + threadIdx.x)
__global__ void clean(float *out, const float *in) { out[I] = in[I]; }
__global__ void small(float *out, const float *in) { out[I] = in[I * 8]; }
__global__ void large(float *out, const float *in) { out[I] = in[I * 2]; }
__global__ void unlaunched(float *out, const float *in) { out[I] = in[I * 8]; }

#ifdef BUSY
// 864 blocks of 256 threads make 625000 steps each, on 108 SMs of 64 lanes: 2e7 cycles.
__global__ void busy(float *v) {
  float x = v[I];
  for (int k = 0; k < 625000 / 50; ++k)
#pragma unroll
    for (int j = 0; j < 50; ++j)
      x = x * x + 1;
  v[I] = x;
}
void launchBusy(float *v) { busy<<<864, 256>>>(v); }
#endif

void launch(float *v) {
  clean<<<1048576, 256>>>(v, v);
  small<<<16384, 256>>>(v, v);
  large<<<262144, 256>>>(v, v);
}
