//===- Paths.h - The several names of a file ------------------------------===//

#ifndef WARP_TIDY_SUPPORT_PATHS_H
#define WARP_TIDY_SUPPORT_PATHS_H

#include "llvm/ADT/StringRef.h"

#include <string>

namespace warptidy {

/// `path` without `./` and `x/../`, so that one file has one spelling.
std::string normalisedPath(llvm::StringRef path);

/// `path` with every link resolved, or as it is if it does not exist.
std::string realPath(llvm::StringRef path);

/// A path that opens this very program, however it was started.
const char *programPath();

/// Relative to `root`, which is a real path; absolute if it lies outside.
std::string pathInProject(llvm::StringRef path, llvm::StringRef root);

} // namespace warptidy

#endif
