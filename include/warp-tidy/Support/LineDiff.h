//===- LineDiff.h - The fewest lines that turn one text to another --------===//

#ifndef WARP_TIDY_SUPPORT_LINEDIFF_H
#define WARP_TIDY_SUPPORT_LINEDIFF_H

#include "llvm/ADT/StringRef.h"

#include <vector>

namespace warptidy {

struct DiffLine {
  /// '-' if it goes, '+' if it is new, and ' ' if it stays.
  char mark;
  /// With its line end.
  llvm::StringRef text;
};

/// Every line of both. In each change, those that go come first.
std::vector<DiffLine> diffLines(llvm::StringRef before, llvm::StringRef after);

} // namespace warptidy

#endif
