//===- Changes.h - From a file's new text to its edits --------------------===//

#ifndef WARP_TIDY_FIXES_DRAFTING_CHANGES_H
#define WARP_TIDY_FIXES_DRAFTING_CHANGES_H

#include "warp-tidy/Cache/FileLog.h"
#include "warp-tidy/Result/Result.h"

namespace warptidy {

/// `after`, with its changed lines laid out as the nearest `.clang-format`
/// asks. With no such file, they stay as they are.
std::string formatChanges(const std::string &file, llvm::StringRef before,
                          llvm::StringRef after, FileLog &log);

/// Adds the smallest edits, and their hunks. The first also places the fix.
void addChanges(const std::string &file, llvm::StringRef before,
                llvm::StringRef after, Fix &fix);

} // namespace warptidy

#endif
