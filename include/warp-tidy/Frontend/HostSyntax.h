//===- HostSyntax.h - Small questions about host code ---------------------===//

#ifndef WARP_TIDY_FRONTEND_HOSTSYNTAX_H
#define WARP_TIDY_FRONTEND_HOSTSYNTAX_H

#include "clang/AST/Expr.h"
#include "llvm/ADT/DenseSet.h"

namespace warptidy {

/// Empty unless a plain function is called.
llvm::StringRef calleeName(const clang::CallExpr &call);

/// The body of the user's own host function that `call` calls, or null.
const clang::FunctionDecl *hostCallee(const clang::CallExpr &call);

/// A `for`, `while` or `do`, but not `do { ... } while (0)`.
bool isLoop(const clang::ASTContext &context, const clang::Stmt &statement);

/// The variable or field that `place` starts from: `p` for `&p[i]` and `p + 1`.
const clang::ValueDecl *baseOf(const clang::Expr &place);

using Variables = llvm::DenseSet<const clang::ValueDecl *>;

/// What `root` assigns, steps or takes the address of.
Variables changedIn(const clang::Stmt *root);

/// Also follows local variables that `changed` does not hold to their values.
std::optional<uint64_t> fixedValue(const clang::ASTContext &context,
                                   const clang::Expr &number,
                                   const Variables &changed);

} // namespace warptidy

#endif
