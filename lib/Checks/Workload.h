//===- Workload.h - Whether waste is worth a warning, by the counts -------===//
//
// A kernel's work is its sectors and wavefronts, and its instructions over the
// four that an SM issues at once. A fault is a warning when its excess is a
// twentieth of the work that would be left with every fault fixed, so that two
// faults cannot hide each other.
//
//===----------------------------------------------------------------------===//

#ifndef WARP_TIDY_CHECKS_WORKLOAD_H
#define WARP_TIDY_CHECKS_WORKLOAD_H

#include "warp-tidy/Profile/Profile.h"

namespace warptidy {

struct Verdict {
  bool isWarning = false;
  /// See Finding::waste.
  double waste = 0;
  std::string whyOnlyRemark;

  /// Makes it a remark, unless it is one for an earlier reason.
  void demoteIf(bool condition, const std::string &reason);
};

class Workload {
public:
  explicit Workload(const KernelProfile &kernel);

  /// None if the site wastes too little to mention.
  std::optional<Verdict> judge(const Access &access) const;
  std::optional<Verdict> judge(const Branch &branch) const;

  /// The bytes that a warp has on their way from global memory while it waits.
  double bytesInFlightPerWarp() const;
  /// Whether DRAM, at its peak, needs longer than the instructions do.
  bool isMemoryHeavy() const;

private:
  Verdict weigh(double excess, double leastShare, double ratio,
                std::optional<double> otherRatio) const;

  const KernelProfile &kernel;
  double instructions = 0;
  double total = 0;
  double needed = 0;
};

} // namespace warptidy

#endif
