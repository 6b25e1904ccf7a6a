// RUN: warp-opt %s --prepare --translate --structure --print-dataflow | FileCheck %s
// RUN: warp-opt %s --prepare --translate --structure --print-loops | FileCheck %s --check-prefix=LOOPS

// A value chosen under a lane's own branch depends on that lane.
// CHECK: branch 0 on {{.*}}: uniform block.x 'n'{{$}}
// CHECK: branch 1 on {{.*}}: varying thread.y{{$}}
// CHECK: branch 2 on {{.*}}: varying thread.y{{$}}
extern "C" __global__ void branches(volatile int *p, int n) {
  if (blockIdx.x < n)
    p[0] = 0;
  int chosen = 1;
  if (threadIdx.y > 2)
    p[1] = chosen = 2;
  if (chosen == 2)
    p[2] = 0;
}

// LOOPS: loops of loops
// LOOPS-NEXT: {{ }}counted inductions=1 exits=1
// LOOPS-NEXT: uncounted
extern "C" __global__ void loops(volatile int *p, int n) {
  for (int i = 0; i < n; i += 3)
    p[i] = 0;
  for (int i = n; i > 0; i /= 2)
    p[i] = 0;
}
