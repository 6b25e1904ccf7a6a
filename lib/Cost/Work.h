//===- Work.h - What a launch asks of the SMs -----------------------------===//

#ifndef WARP_TIDY_COST_WORK_H
#define WARP_TIDY_COST_WORK_H

#include "warp-tidy/Cost/Time.h"

namespace warptidy {

/// Totals over the launch.
struct Work {
  /// Warp instructions, and those of them that have an active lane.
  std::array<double, PipeCount> issued{}, executed{};
  double barriers = 0;
  double flops = 0;
  /// Global and shared memory use the same data stage.
  double l1Cycles = 0, sharedCycles = 0;
  /// Extra passes over constant memory.
  double replays = 0;
  /// Waits for global memory by all warps, and by each block's busiest.
  double loadRounds = 0, busiestLoadRounds = 0;
  double busiestChainCycles = 0;

  /// Scales what warps do, and what blocks do, for the same threads' work in
  /// blocks of another size.
  void repack(double warpShare, double blockShare);
};

/// ptxas does not say where it spills, so each spilt word is taken to be stored
/// or loaded as often as the kernel's mean instruction runs.
double spillRequests(const KernelProfile &kernel);

Work workOf(const KernelProfile &kernel, const Remedies &remedies);

} // namespace warptidy

#endif
