//===- Registers.cpp - Keeps what a loop repeats in registers -------------===//

#include "Drafting/KeptElements.h"
#include "Drafting/LaunchDraft.h"

#include "warp-tidy/Checks/Checks.h"
#include "warp-tidy/Checks/Phrases.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace clang;
using llvm::formatv;

namespace warptidy {
namespace {

/// The instances of a template share their text.
bool restrictParameters(const FunctionSyntax &syntax, Draft &draft) {
  bool hasAdded = false;
  for (const ParmVarDecl *parameter : syntax.function.parameters()) {
    QualType type = parameter->getType();
    if (!type->isPointerType() || type.isRestrictQualified() ||
        type->isFunctionPointerType() || !parameter->getIdentifier())
      continue;
    if (parameter->getOriginalType()->isArrayType())
      draft.refuse();
    draft.replace(parameter->getLocation(),
                  "__restrict__ " + parameter->getName());
    hasAdded = true;
  }
  return hasAdded;
}

} // namespace

void keepInRegisters(const Case &subject, Proposal &proposal) {
  const FunctionDecl *function =
      FunctionSyntax::functionAt(subject.unit, subject.finding.where);
  if (!function)
    return;
  FunctionSyntax syntax(*function);
  const MemoryUse *site = syntax.useAt(subject.finding.where);
  const Stmt *loop = site ? syntax.loopAround(*site->element) : nullptr;
  std::optional<KeptElements> kept =
      loop ? KeptElements::in(syntax, subject.kernel, *loop, /*withLoads=*/true)
           : std::nullopt;
  if (!kept || !kept->replacing(*site->element))
    return;
  Draft draft(subject.unit, syntax);
  const Stmt &block = syntax.blockOf(*loop);
  if (draft.hasOtherVersions(*loop))
    return;
  kept->substitute(draft);
  Passages passages = draft.read(block);
  kept->declare(draft, passages);
  draft.write(block, passages);
  bool stores = llvm::any_of(
      kept->elements, [](const KeptElement &one) { return one.isStored; });
  draft.offer(proposal,
              formatv(stores ? "keep the element of {0} in a local variable "
                               "through the loop"
                             : "load the element of {0} before the loop",
                      kept->list()),
              {});
}

void addRestrict(const Case &subject, Proposal &proposal) {
  const FunctionDecl *kernel = definitionOf(subject);
  if (!kernel ||
      !llvm::all_of(subject.siblings(), [](const KernelProfile *other) {
        const Aliasing &aliasing = other->launch.aliasing;
        return aliasing.isKnown && aliasing.aliases.empty();
      }))
    return;
  FunctionSyntax syntax(*kernel);
  Draft draft(subject.unit, syntax);
  keepLaunches(subject, draft);
  if (restrictParameters(syntax, draft))
    offerWithLaunches(subject, draft, proposal,
                      "declare the pointers __restrict__, since every launch "
                      "passes distinct buffers",
                      {});
}

} // namespace warptidy
