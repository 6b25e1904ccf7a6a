//===- SourceFiles.h - The files as Clang sees them -----------------------===//

#ifndef WARP_TIDY_FRONTEND_PARSE_SOURCEFILES_H
#define WARP_TIDY_FRONTEND_PARSE_SOURCEFILES_H

#include "warp-tidy/Cache/FileLog.h"
#include "warp-tidy/Support/SourceText.h"

#include "llvm/Support/VirtualFileSystem.h"

namespace warptidy {

/// The folder, in memory only, of the headers under Headers/.
constexpr llvm::StringLiteral OwnHeaders = "/warp-tidy-headers";

/// The name that Clang is to give a file that it opens by another.
using Renames = std::map<std::string, std::string>;

/// The real files, decoded, with `overrides` and our own headers on top. Each
/// question about the disk goes to `log`, if there is one. `extra` files are
/// not copied.
llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem>
createSourceFiles(const Overrides &overrides, std::shared_ptr<FileLog> log,
                  llvm::ArrayRef<llvm::MemoryBufferRef> extra = {},
                  Renames renames = {});

} // namespace warptidy

#endif
