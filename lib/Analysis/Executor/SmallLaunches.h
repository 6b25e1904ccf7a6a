//===- SmallLaunches.h - Launches that are small enough to run ------------===//

#ifndef WARP_TIDY_ANALYSIS_EXECUTOR_SMALLLAUNCHES_H
#define WARP_TIDY_ANALYSIS_EXECUTOR_SMALLLAUNCHES_H

#include "Code.h"

namespace warptidy {

/// The same work for a kernel before and after an edit.
struct SmallLaunch {
  Launch before, after;
  Seed seed;
  /// The arguments that were made smaller: "n = 19".
  std::string sizes;
};

class SmallLaunches {
public:
  SmallLaunches(const Code &codeBefore, const Launch &before,
                const Code &codeAfter, const Launch &after);

  /// Few blocks, and sizes that no block or tile divides. The smallest is
  /// first. One has pointers that are aligned to no more than their elements,
  /// and one has the program's aliases.
  std::vector<SmallLaunch> ragged() const;
  /// These have the fewest blocks: one the program's own sizes, and one tiny
  /// ones, if it has any that can shrink.
  SmallLaunch real() const;
  std::optional<SmallLaunch> tiny() const;

  /// An argument that the edit adds, and whose value is not known.
  std::optional<std::string> unknownArgument() const;

private:
  SmallLaunch make(int64_t size, uint32_t blocks) const;

  const Code &code;
  Launch before, after;
  std::vector<std::string> addedArguments;
};

} // namespace warptidy

#endif
