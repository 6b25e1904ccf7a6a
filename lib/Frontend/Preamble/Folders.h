//===- Folders.h - One precompiled header for every spelling of a path ----===//
//
// A header is precompiled under the real paths of its folders. A report names
// files as its run spells them, so they get those names back as they are
// loaded.
//
//===----------------------------------------------------------------------===//

#ifndef WARP_TIDY_FRONTEND_PREAMBLE_FOLDERS_H
#define WARP_TIDY_FRONTEND_PREAMBLE_FOLDERS_H

#include "Parse/SourceFiles.h"

#include "clang/Frontend/CompilerInvocation.h"

namespace warptidy {

/// The main file's, and then those that are searched for headers.
std::vector<std::string> foldersOf(const clang::CompilerInvocation &invocation);

void useRealFolders(clang::CompilerInvocation &invocation);

/// The files of a layer that were reached from one of `foldersOf`.
struct FileOrigins {
  /// As Clang joined them.
  std::vector<std::string> names;
  std::vector<unsigned> folders;

  Renames renamesFor(const clang::CompilerInvocation &spelt) const;
};

} // namespace warptidy

#endif
