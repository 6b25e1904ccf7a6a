//===- EditEffect.h - What an edit does to a file -------------------------===//

#ifndef WARP_TIDY_ENGINE_EDITEFFECT_H
#define WARP_TIDY_ENGINE_EDITEFFECT_H

#include "FileAnalysis.h"

#include "warp-tidy/Fixes/Fixes.h"

namespace warptidy {

/// Compares a file's analyses from before and after one fix.
class EditEffect {
public:
  EditEffect(const FileAnalysis &before, const FileAnalysis &after,
             const Fix &fix)
      : before(before), after(after), fix(fix) {}

  /// The row that `row` has become. Null if there is none.
  const KernelRow *successor(const KernelRow &row) const;

  /// What no longer compiles or starts; empty if nothing.
  std::string breakage() const;
  /// The same, or what gets worse.
  std::string harm(Role role) const;
  /// Whether the finding is gone or smaller.
  bool helps(const Finding &finding) const;
  bool losesBlocks() const;

  /// Runs the kernels that the edit touches, before and after it. The outcome
  /// is that of `first`, unless another goes wrong.
  EditRun run(const KernelProfile *first) const;

private:
  std::string newFinding(Role role) const;
  std::string newFindingOfRewrite() const;
  bool helpsByRewrite(const Finding &finding) const;
  EditRun runOne(const KernelProfile &then) const;

  const FileAnalysis &before, &after;
  const Fix &fix;
};

/// "12 us -> 4 us on a100, occupancy unchanged"
std::string describeChange(const KernelRow &then, const KernelRow &now);

} // namespace warptidy

#endif
