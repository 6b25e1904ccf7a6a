//===- Edits.h - Applies edits to text ------------------------------------===//

#ifndef WARP_TIDY_RESULT_EDITS_H
#define WARP_TIDY_RESULT_EDITS_H

#include "warp-tidy/Result/Result.h"
#include "warp-tidy/Support/SourceText.h"

#include "llvm/ADT/ArrayRef.h"

namespace warptidy {

/// Puts the edited text of each file into `overrides`. Fails, and changes
/// nothing, if a file is not as it was when the edits were made.
llvm::Error applyEdits(llvm::ArrayRef<Edit> edits, Overrides &overrides);

/// What running the edit has shown, as a sentence. The fix must have a run.
std::string describeRun(const Fix &fix);

/// The line that `place` moves to.
unsigned lineAfter(llvm::ArrayRef<Edit> edits, const Location &place,
                   const Overrides &before);

} // namespace warptidy

#endif
