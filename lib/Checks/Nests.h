//===- Nests.h - One finding for a nest of divergent branches or loops ----===//

#ifndef WARP_TIDY_CHECKS_NESTS_H
#define WARP_TIDY_CHECKS_NESTS_H

#include "Judge.h"

#include "llvm/ADT/STLExtras.h"

namespace warptidy {

/// Calls `report(branch, verdict)` for each branch that `judge` faults, unless
/// one around it is faulted at least as severely.
template <typename Judge, typename Report>
void forOutermost(const std::vector<Branch> &branches, Judge judge,
                  Report report) {
  std::vector<std::optional<Verdict>> verdicts;
  llvm::append_range(verdicts, llvm::map_range(branches, judge));
  for (size_t inner = 0; inner < branches.size(); ++inner) {
    // The copies of an unrolled loop's branches can enclose each other; then
    // the first is the outermost.
    auto hides = [&](unsigned outer) {
      return outer < inner && verdicts[outer] &&
             verdicts[outer]->isWarning >= verdicts[inner]->isWarning;
    };
    if (verdicts[inner] && llvm::none_of(branches[inner].enclosing, hides))
      report(branches[inner], *verdicts[inner]);
  }
}

} // namespace warptidy

#endif
