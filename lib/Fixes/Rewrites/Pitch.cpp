//===- Pitch.cpp - Lengthens the rows of a flat shared array --------------===//

#include "Drafting/LaunchDraft.h"
#include "Syntax/Patterns.h"

#include "warp-tidy/Checks/Checks.h"
#include "warp-tidy/Checks/Phrases.h"

#include "clang/AST/Attr.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace clang;
using llvm::formatv;

namespace warptidy {
namespace {

const BinaryOperator *asProduct(const Expr *expression) {
  const auto *product = dyn_cast<BinaryOperator>(bare(expression));
  return product && product->getOpcode() == BO_Mul ? product : nullptr;
}

/// The `pitch` of `row * pitch + column`; null if the index has another form.
const Expr *pitchOf(const FunctionSyntax &syntax, const Expr &index,
                    const Launch &launch) {
  const VarDecl *variable = variableOf(&index);
  // A variable may be changed if only the array's indices use it.
  bool isOwn = syntax.valueOf(variable) &&
               llvm::all_of(FunctionSyntax::usesOf(*variable, syntax.body),
                            [&](const Stmt *use) {
                              return isa<ArraySubscriptExpr>(
                                  syntax.parentOf(*syntax.parentOf(*use)));
                            });
  const Expr *pitch = nullptr;
  for (const Expr *term :
       operandsOf(isOwn ? *syntax.valueOf(variable) : index, BO_Add))
    if (const BinaryOperator *product = asProduct(term))
      for (const Expr *factor : {product->getLHS(), product->getRHS()})
        if (syntax.evaluate(*factor, launch) >
            (pitch ? syntax.evaluate(*pitch, launch) : 1))
          pitch = factor;
  return pitch;
}

std::string longer(const std::string &pitch, unsigned padding) {
  return formatv("({0} + {1})", pitch, padding);
}

/// Lengthens the factor of `size` that `isPitch`; if there is none, divides by
/// the pitch first.
void growSize(Draft &draft, const Expr &size, const std::string &pitch,
              unsigned padding,
              llvm::function_ref<bool(const Expr &)> isPitch) {
  std::vector<const Expr *> factors = operandsOf(size, BO_Mul);
  auto own = llvm::find_if(llvm::reverse(factors), [&](const Expr *factor) {
    return factors.size() > 1 &&
           !asProduct(&size)->getOperatorLoc().isMacroID() && isPitch(*factor);
  });
  if (own != factors.rend())
    draft.replace(**own, longer(draft.text(**own, Binding::Term), padding));
  else
    draft.replace(size, draft.text(size, Binding::Factor) + " / " + pitch +
                            " * " + longer(pitch, padding));
}

void lengthen(const Case &subject, const FunctionSyntax &syntax,
              const VarDecl &array, ArrayRef<const Expr *> pitches,
              unsigned padding, Proposal &proposal) {
  Draft draft(subject.unit, syntax);
  const Expr &pitch = *pitches.front();
  if (draft.hasOtherVersions(syntax.body))
    return;
  auto declared = array.getTypeSourceInfo()->getTypeLoc().getAs<ArrayTypeLoc>();
  if (!declared)
    return;
  if (const Expr *size = declared.getSizeExpr()) {
    if (!pitch.isIntegerConstantExpr(syntax.ast))
      return;
    growSize(
        draft, *size, draft.text(pitch, Binding::Operand), padding,
        [&](const Expr &factor) { return isSame(syntax.ast, factor, pitch); });
  } else {
    changeLaunches(subject, draft, [&](LaunchText &launch) {
      const Expr &bytes = *launch.call.getConfig()->getArg(2);
      std::string there = atLaunch(draft, launch, pitch, Binding::Operand);
      growSize(draft, bytes, there, padding,
               [&](const Expr &factor) { return draft.text(factor) == there; });
    });
  }
  for (const Expr *one : pitches)
    draft.replace(*one, longer(draft.text(*one, Binding::Term), padding));
  std::string description =
      formatv("lengthen each row of {0} by {1} element{2}{3}",
              quoted(array.getName()), padding, padding == 1 ? "" : "s",
              declared.getSizeExpr() ? "" : ", with the launch's bytes");
  if (declared.getSizeExpr())
    draft.offer(proposal, description, {.needsRun = true});
  else
    offerWithLaunches(subject, draft, proposal, description,
                      {.needsRun = true});
}

} // namespace

void changePitch(const Case &subject, Proposal &proposal) {
  const FunctionDecl *kernel = definitionOf(subject);
  if (!kernel)
    return;
  FunctionSyntax syntax(*kernel);
  const MemoryUse *site = syntax.useAt(subject.finding.where);
  const auto *array = site ? dyn_cast_or_null<VarDecl>(site->base) : nullptr;
  const Launch &launch = subject.kernel.launch;
  if (!array || !array->hasAttr<CUDASharedAttr>() ||
      !syntax.effects.declared.contains(array) ||
      !array->getType()->isArrayType() ||
      array->getType()->getAsArrayTypeUnsafe()->getElementType()->isArrayType())
    return;
  // Each `extern` array starts at the same byte.
  if (array->hasExternalStorage() &&
      llvm::count_if(subject.kernel.buffers, [](const Buffer &buffer) {
        return buffer.space == Space::Shared && buffer.bytes == 0;
      }) > 1)
    return;
  llvm::SetVector<const Expr *> pitches;
  for (const MemoryUse &use : syntax.effects.memory) {
    if (use.base != array)
      continue;
    const auto *element = dyn_cast<ArraySubscriptExpr>(use.element);
    const Expr *pitch = element && !use.escapes
                            ? pitchOf(syntax, *element->getIdx(), launch)
                            : nullptr;
    if (!pitch ||
        (!pitches.empty() && syntax.evaluate(*pitch, launch) !=
                                 syntax.evaluate(*pitches[0], launch)))
      return;
    pitches.insert(pitch);
  }
  // A warp that covers several rows needs more than one element.
  uint64_t rows =
      subject.kernel.gpu.architecture.lanes / std::max(launch.block[0], 1U);
  lengthen(subject, syntax, *array, pitches.getArrayRef(), 1, proposal);
  if (rows > 1)
    lengthen(subject, syntax, *array, pitches.getArrayRef(), rows, proposal);
}

} // namespace warptidy
