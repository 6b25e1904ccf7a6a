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

std::vector<Finding> runChecks(const KernelProfile &kernel);

/// Whether the true register count could change a finding, given that it lies
/// between half and twice the one in `kernel`, and is at most `limit`.
bool hingesOnRegisters(KernelProfile kernel, unsigned limit);

} // namespace warptidy

#endif
