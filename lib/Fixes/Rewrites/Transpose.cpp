//===- Transpose.cpp - Turns a block over in shared memory ----------------===//

#include "Drafting/Guard.h"
#include "Drafting/LaunchDraft.h"
#include "Drafting/Substitution.h"
#include "Syntax/Patterns.h"

#include "warp-tidy/Checks/Checks.h"
#include "warp-tidy/Checks/Phrases.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace clang;
using llvm::formatv;

namespace warptidy {
namespace {

struct Copy {
  const BinaryOperator *assignment = nullptr;
  /// It steps over the block's rows: `for (i = 0; i < TILE; i += ROWS)`.
  std::optional<CountedLoop> loop;
  uint32_t rows = 0;

  const Stmt &statement() const {
    return loop ? *cast<Stmt>(loop->loop) : *assignment;
  }
};

std::optional<Copy> findCopy(const FunctionSyntax &syntax,
                             const Location &where, const Launch &launch) {
  const MemoryUse *site = syntax.useAt(where);
  Copy copy = {
      site ? dyn_cast<BinaryOperator>(syntax.statementOf(*site->element))
           : nullptr};
  if (!copy.assignment || copy.assignment->getOpcode() != BO_Assign ||
      syntax.effects.memory.size() != 2 ||
      Effects(copy.assignment).memory.size() != 2 ||
      Effects(copy.assignment->getRHS()).memory.size() != 1)
    return std::nullopt;
  copy.rows = launch.block[1];
  const Stmt *around = syntax.loopAround(*copy.assignment);
  if (!around)
    return copy;
  copy.loop = asCountedLoop(syntax, around);
  if (!copy.loop || !copy.loop->step || copy.loop->includesBound ||
      !isZero(*copy.loop->start) ||
      !copy.loop->bound->isIntegerConstantExpr(syntax.ast) ||
      syntax.evaluate(*copy.loop->step, launch) != copy.rows ||
      statementsOf(*copy.loop->loop->getBody()) !=
          std::vector<const Stmt *>{copy.assignment})
    return std::nullopt;
  copy.rows = syntax.evaluate(*copy.loop->bound, launch).value_or(0);
  return copy.rows == launch.block[0] && copy.rows % launch.block[1] == 0
             ? std::optional(copy)
             : std::nullopt;
}

/// Gives each of the user's variables that the threads differ in a twin, for
/// the thread on the other side of the diagonal.
std::string declareTwins(Draft &draft, Substitution &turned,
                         ArrayRef<const Expr *> users) {
  const FunctionSyntax &syntax = draft.syntax;
  std::string text;
  for (const VarDecl *variable : syntax.effects.declared) {
    const Expr *value = syntax.valueOf(variable);
    if (!value || turned.partsOf(*value).empty() ||
        llvm::none_of(users, [&](const Expr *user) {
          return syntax.sourcesOf(*user).variables.contains(variable);
        }))
      continue;
    std::string twin = draft.freshName({variable->getName(), "t"});
    text += formatv("const {0} {1} = {2};\n",
                    draft.typeOf(*variable, variable->getType()), twin,
                    turned.text(*value));
    if (!variable->getType()->isIntegerType())
      draft.refuse();
    turned.variables[variable] = twin;
  }
  return text;
}

} // namespace

/// `out[x * h + y] = in[y * w + x]` becomes two copies, and in the one that was
/// strided each thread stands in for its mirror image.
void transposeThroughTile(const Case &subject, Proposal &proposal) {
  const FunctionDecl *kernel = definitionOf(subject);
  std::optional<Dim3> block = commonBlock(subject);
  if (!kernel || !block || (*block)[1] == 1 || (*block)[2] > 1 ||
      !StringRef(subject.finding.cause).starts_with(TransposeCause))
    return;
  FunctionSyntax syntax(*kernel);
  std::optional<Copy> copy =
      findCopy(syntax, subject.finding.where, subject.kernel.launch);
  std::optional<Guard> guard =
      copy ? Guard::of(syntax, copy->statement()) : std::nullopt;
  Draft draft(subject.unit, syntax);
  if (!guard || syntax.effects.synchronises || syntax.effects.hidesIndices ||
      guard->statements.back() != &copy->statement() ||
      draft.hasOtherVersions(syntax.body))
    return;

  const Expr &target = *copy->assignment->getLHS();
  bool turnsStore = syntax.placeOf(target) == subject.finding.where;
  std::string tile = draft.freshName({"tile"}), twins,
              step = copy->loop ? " + " + copy->loop->counter->getNameAsString()
                                : "";
  Substitution turned(draft);
  std::string x = "threadIdx.y" + step, y = "threadIdx.x";
  if (copy->rows != (*block)[0]) {
    std::string thread = draft.freshName({"thread"});
    twins = formatv("const int {0} = threadIdx.y * {1} + threadIdx.x;\n",
                    thread, (*block)[0]);
    x = formatv("{0} / {1}", thread, copy->rows);
    y = formatv("{0} % {1}", thread, copy->rows);
  }
  turned.indices = {{"threadIdx.x", x}, {"threadIdx.y", y}};
  if (copy->loop)
    turned.variables[copy->loop->counter] = "0";
  std::vector<const Expr *> users = {turnsStore ? &target
                                                : copy->assignment->getRHS()};
  for (const Guard::Test &test : guard->tests)
    users.push_back(test.condition);
  twins += declareTwins(draft, turned, users);

  auto write = [&](bool isStore) {
    bool isTurned = isStore == turnsStore;
    Substitution same(draft);
    Substitution &as = isTurned ? turned : same;
    std::string cell = isTurned
                           ? formatv("{0}[{1}][{2}]", tile, y, x).str()
                           : tile + "[threadIdx.y" + step + "][threadIdx.x]",
                text = isStore ? as.text(target) + " = " + cell + ";"
                               : cell + " = " +
                                     as.text(*copy->assignment->getRHS()) + ";";
    std::vector<std::string> tests;
    for (const Guard::Test &test : guard->tests)
      tests.push_back(test.text(draft, as.partsOf(*test.condition)));
    if (!tests.empty())
      text = draft.braced("if (" + llvm::join(tests, " && ") + ")", text);
    text = (isTurned ? twins : "") + text;
    if (!copy->loop)
      return text;
    return draft.braced(draft.text({copy->loop->loop->getBeginLoc(),
                                    copy->loop->loop->getRParenLoc()}),
                        text);
  };
  std::string text =
      formatv("// The tile needs blocks of {0} threads.\n"
              "__shared__ {1} {2}[{3}][{4} + {5}];\n",
              toString(*block, " x "), draft.typeOf(target), tile, copy->rows,
              (*block)[0],
              std::max(subject.kernel.gpu.architecture.lanes / copy->rows, 1U));
  text += write(false) + "\n__syncthreads();\n";
  text += write(true);
  // A guard that the loop's counter does not enter would not hold when turned.
  if (copy->loop && !guard->tests.empty())
    draft.refuse();
  Passages passages = guard->read(draft, copy->statement());
  if (draft.isRefused())
    return;
  passages.back().text = text;
  guard->needsFlag = false;
  guard->write(draft, passages, [](const Passage &) { return true; });
  keepLaunches(subject, draft);
  offerWithLaunches(subject, draft, proposal,
                    "pass the block through a tile in shared memory, so that "
                    "both the reads and the writes go along rows",
                    {.needsRun = true});
}

} // namespace warptidy
