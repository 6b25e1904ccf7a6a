//===- SharedOptIn.cpp - Opts a kernel in to large shared memory ----------===//

#include "Editor.h"

#include "clang/AST/ParentMap.h"
#include "llvm/Support/FormatVariadic.h"

using namespace clang;

namespace warptidy {

/// Each launch opts in to its own size, so that none lowers another's limit.
void optInToShared(const Case &subject, Proposal &proposal) {
  auto launches = subject.launches();
  if (subject.kernel.obstacle() != Obstacle::OptIn || !launches)
    return;
  Editor editor(subject);
  for (auto [call, caller] : *launches) {
    const Expr &bytes = *call->getConfig()->getArg(2);
    if (isa<CXXDefaultArgExpr>(bytes))
      continue;
    ParentMap parents(caller->getBody());
    const Stmt *parent = parents.getParent(call);
    if (isa_and_nonnull<ExprWithCleanups>(parent))
      parent = parents.getParent(parent);
    if (!isa_and_nonnull<CompoundStmt>(parent) || isDeviceCode(*caller) ||
        bytes.HasSideEffects(subject.ast))
      editor.refuse();
    editor.insertLineAbove(
        *call,
        llvm::formatv("cudaFuncSetAttribute({0}, "
                      "cudaFuncAttributeMaxDynamicSharedMemorySize, {1});",
                      editor.textOf(call->getCallee()->getSourceRange()),
                      editor.textOf(bytes.getSourceRange())));
  }
  editor.offer(proposal, Safety::Safe,
               "opt in to that much shared memory before the launch");
}

} // namespace warptidy
