// RUN: warp-opt %s --prepare > %t.ll
// RUN: warp-opt %t.ll --translate --structure > %t.mlir && FileCheck %s < %t.mlir
// RUN: warp-opt %t.mlir --print-profile --block=64 --grid=2 | FileCheck %s --check-prefix=PROFILE
// RUN: warp-opt %s --mark-branches | FileCheck %s --check-prefix=MARKED
// RUN: not warp-opt %t.ll --structure 2>&1 | grep 'needs --translate first'

// Nested conditions stay two branches, and a chain of && is one.
// MARKED-COUNT-2: call void @warp.branch
// MARKED-NOT: call void @warp.branch
// CHECK-LABEL: func.func @nested
// CHECK: simt.branch if 0
// CHECK: scf.if
// CHECK: simt.branch if 1
// CHECK: simt.access store 4
// PROFILE-LABEL: profile of nested
// PROFILE: global store 4 {{.*}} requests=2 transactions=2
// PROFILE: if executions=4 splits=2
// PROFILE: if executions=2 splits=2
extern "C" __global__ void nested(float *p) {
  if (threadIdx.x < 8 && blockIdx.x < 5)
    if (threadIdx.x & 1)
      p[threadIdx.x] = 0;
}

// CHECK-LABEL: func.func @widths
// CHECK: simt.access load 16
// CHECK: simt.access store 16
// CHECK-COUNT-3: simt.access load 4
// CHECK-COUNT-3: simt.access store 4
extern "C" __global__ void widths(float4 *wide, float3 *narrow) {
  wide[threadIdx.x] = wide[threadIdx.x + 64];
  float3 v = narrow[threadIdx.x + 64];
  narrow[threadIdx.x] = v;
}
