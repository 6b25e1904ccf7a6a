//===- Checks.h - From a profile to findings ------------------------------===//

#ifndef WARP_TIDY_CHECKS_CHECKS_H
#define WARP_TIDY_CHECKS_CHECKS_H

#include "warp-tidy/Profile/Result.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

namespace warptidy {

class Reporter;

struct Check {
  llvm::StringLiteral name;
  void (*run)(const KernelProfile &, Reporter &);
};

llvm::ArrayRef<Check> allChecks();

constexpr double DefaultMinSpeedup = 1.05;

struct Assessment {
  std::vector<Finding> findings;
  /// Absent for a launch that cannot start.
  std::optional<Cost> cost;
};

/// A fault is a warning if its fix gains `minSpeedup`.
Assessment runChecks(const KernelProfile &kernel, double minSpeedup);

/// Whether the true register count could change a warning, given that it lies
/// between half and twice the one in `kernel`, and is at most `limit`.
bool hingesOnRegisters(KernelProfile kernel, unsigned limit, double minSpeedup);

} // namespace warptidy

#endif
