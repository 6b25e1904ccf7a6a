//===- DeferredErrors.h - Errors that wait until a kernel uses their code -===//
//
// Clang does not store these in a precompiled header, so a layer does.
//
//===----------------------------------------------------------------------===//

#ifndef WARP_TIDY_FRONTEND_PREAMBLE_DEFERREDERRORS_H
#define WARP_TIDY_FRONTEND_PREAMBLE_DEFERREDERRORS_H

#include "warp-tidy/Cache/Bytes.h"

#include "clang/Sema/Sema.h"

namespace warptidy {

/// The places of those in the user's code that cannot be stored.
std::vector<clang::SourceLocation> unstorableErrors(clang::Sema &sema);

/// Packs the rest, once `writer` has given their functions ids.
std::string packDeferredErrors(clang::Sema &sema, clang::ASTWriter &writer);

/// Gives them back to a compiler that has loaded their layer last.
void restoreDeferredErrors(llvm::StringRef packed, clang::Sema &sema,
                           clang::ASTReader &reader);

} // namespace warptidy

#endif
