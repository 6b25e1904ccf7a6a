//===- Tables.cpp - Moves a table to memory that suits it -----------------===//

#include "Drafting/LaunchDraft.h"

#include "warp-tidy/Checks/Phrases.h"

#include "llvm/Support/FormatVariadic.h"

using namespace clang;
using llvm::formatv;

namespace warptidy {

void makeTableStatic(const Case &subject, Proposal &proposal) {
  const FunctionDecl *function =
      FunctionSyntax::functionAt(subject.unit, subject.finding.where);
  if (!function || function->isConstexpr())
    return;
  FunctionSyntax syntax(*function);
  const auto *group =
      dyn_cast_or_null<DeclStmt>(syntax.statementAt(subject.finding.where));
  const auto *table = group && group->isSingleDecl()
                          ? dyn_cast<VarDecl>(group->getSingleDecl())
                          : nullptr;
  if (!table || !table->hasLocalStorage() || !table->getType()->isArrayType() ||
      !table->getInit() || syntax.effects.written.contains(table) ||
      !table->getInit()->isConstantInitializer(function->getASTContext(),
                                               /*ForRef=*/false))
    return;
  Draft draft(subject.unit, syntax);
  SourceLocation first = group->getBeginLoc();
  draft.replace(
      first,
      (table->getType().isConstant(subject.ast) ? "static " : "static const ") +
          draft.text(first));
  if (!draft.hasOtherVersions(syntax.body))
    draft.offer(proposal,
                "make " + quoted(table->getName()) +
                    " static, so that all threads read one copy",
                {});
}

void copyTableToShared(const Case &subject, Proposal &proposal) {
  const FunctionDecl *kernel = definitionOf(subject);
  if (!kernel)
    return;
  FunctionSyntax syntax(*kernel);
  const MemoryUse *site = syntax.useAt(subject.finding.where);
  const auto *table = site ? dyn_cast_or_null<VarDecl>(site->base) : nullptr;
  const ConstantArrayType *array =
      table ? subject.ast.getAsConstantArrayType(table->getType()) : nullptr;
  if (!array || table->isLocalVarDeclOrParm() ||
      !array->getElementType()->isArithmeticType())
    return;
  Draft draft(subject.unit, syntax);
  std::string size = draft.freshName({"entries"}),
              copy = draft.freshName({table->getName(), "shared"}),
              entry = draft.freshName({"entry"});
  std::vector<const DeclRefExpr *> uses =
      FunctionSyntax::usesOf(*table, syntax.body);
  std::string name = draft.text(*uses.front());
  for (const Expr *use : uses)
    draft.replace(*use, copy);
  // In a deeper block, each layer would copy it all.
  bool isFlat =
      llvm::all_of(subject.siblings(), [](const KernelProfile *other) {
        return other->launch.block[1] == 1;
      });
  Passages body = draft.read(syntax.body);
  body.insert(
      body.begin(),
      {formatv("constexpr int {0} = sizeof({1}) / sizeof({1}[0]);\n"
               "__shared__ {2} {3}[{0}];\n",
               size, name, draft.typeOf(*table, array->getElementType()), copy)
           .str() +
       draft.braced(formatv("for (int {0} = {1}; {0} < {2}; {0} += {3})", entry,
                            isFlat ? "threadIdx.x"
                                   : "threadIdx.y * blockDim.x + threadIdx.x",
                            size,
                            isFlat ? "blockDim.x" : "blockDim.x * blockDim.y"),
                    formatv("{0}[{1}] = {2}[{1}];", copy, entry, name)) +
       "\n__syncthreads();"});
  draft.write(syntax.body, body);
  draft.offer(proposal,
              "let each block copy " + quoted(table->getName()) +
                  " to shared memory, and read it there",
              {});
}

} // namespace warptidy
