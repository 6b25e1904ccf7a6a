//===- SourceFiles.h - The files as Clang sees them -----------------------===//

#ifndef WARP_TIDY_FRONTEND_SOURCEFILES_H
#define WARP_TIDY_FRONTEND_SOURCEFILES_H

#include "llvm/Support/VirtualFileSystem.h"

#include <map>
#include <string>

namespace warptidy {

/// The folder, in memory only, of the headers under Headers/.
constexpr llvm::StringLiteral OwnHeaders = "/warp-tidy-headers";

/// Text to read in place of a file's, by the path that Clang opens.
using Overrides = std::map<std::string, std::string, std::less<>>;

/// The real files, decoded, with `overrides` and our own headers on top.
llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem>
createSourceFiles(const Overrides &overrides);

} // namespace warptidy

#endif
