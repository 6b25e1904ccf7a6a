//===- Vectors.cpp - Gives each thread a vector of elements ---------------===//

#include "Drafting/Guard.h"
#include "Drafting/LaunchDraft.h"
#include "Syntax/SharedTrips.h"

#include "warp-tidy/Checks/Checks.h"
#include "warp-tidy/Checks/Phrases.h"

#include "llvm/ADT/SmallPtrSet.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace clang;
using llvm::formatv;

namespace warptidy {
namespace {

/// Every architecture moves so many at once.
constexpr uint64_t VectorBytes = 16;

/// A pointer that is only used at the thread's own index.
struct VectorArray {
  const VarDecl *pointer = nullptr;
  std::vector<const Expr *> uses;
  bool isLoaded = false, isStored = false;
  std::string type, vector;
};

/// The statements that each index runs, and what bounds it.
struct Elementwise {
  const VarDecl *index = nullptr;
  const Expr *bound = nullptr;
  std::vector<const Stmt *> statements;
};

std::vector<VectorArray> findArrays(const FunctionSyntax &syntax,
                                    const Elementwise &work) {
  llvm::MapVector<const ValueDecl *, std::vector<MemoryUse>> uses;
  for (const Stmt *statement : work.statements)
    for (const MemoryUse &use : Effects(statement).memory)
      uses[use.base].push_back(use);
  std::vector<VectorArray> arrays;
  for (const auto &[base, own] : uses) {
    VectorArray array = {dyn_cast_or_null<ParmVarDecl>(base)};
    bool isSure = false, fits = array.pointer &&
                                !syntax.effects.written.contains(array.pointer);
    for (const MemoryUse &use : own) {
      const auto *element = dyn_cast<ArraySubscriptExpr>(use.element);
      fits &= element && variableOf(element->getBase()) == array.pointer &&
              variableOf(element->getIdx()) == work.index && !use.escapes &&
              !element->getType().isVolatileQualified() &&
              llvm::isPowerOf2_64(syntax.ast.getTypeSize(element->getType()));
      array.uses.push_back(use.element);
      array.isLoaded |= use.reads;
      array.isStored |= use.writes;
      // A whole vector is stored, so each of its elements must be.
      fits &= !(use.writes && use.isConditional);
      isSure |= !use.isConditional;
    }
    if (fits && isSure &&
        FunctionSyntax::usesOf(*array.pointer, syntax.body).size() ==
            own.size())
      arrays.push_back(std::move(array));
  }
  return arrays;
}

class Vectoriser {
public:
  Vectoriser(Draft &draft, const Elementwise &work)
      : draft(draft), syntax(draft.syntax), work(work),
        arrays(findArrays(syntax, work)), first(draft.freshName({"first"})) {
    uint64_t widest = 1;
    for (const VectorArray &array : arrays)
      widest = std::max(widest, bytesOf(array));
    width = arrays.empty() ? 0 : VectorBytes / widest;
  }

  /// The vectors' types, and whether the pointers suit them.
  std::string prepare() {
    size = draft.freshName({"WIDTH"});
    aligned = draft.freshName({"aligned"});
    std::string text = formatv("constexpr int {0} = {1};\n", size, width);
    std::map<std::string, std::string> types;
    std::vector<std::string> tests;
    for (VectorArray &array : arrays) {
      std::string element = draft.typeOf(*array.uses[0]),
                  &type = types[element];
      if (type.empty()) {
        type = draft.freshName({"Pack"});
        text += formatv("struct alignas({0}) {1} {{ {2} at[{3}]; };\n",
                        width * bytesOf(array), type, element, size);
      }
      array.type = type;
      array.vector = draft.freshName({array.pointer->getName(), "pack"});
      tests.push_back(formatv("size_t({0}) % alignof({1}) == 0",
                              array.pointer->getName(), type));
    }
    return text + "const bool " + aligned + " = " +
           llvm::join(tests, " &&\n" + std::string(aligned.size() + 14, ' ')) +
           ";";
  }

  /// `read` gives the text of the user's statements, as the draft then has it.
  std::string write(llvm::function_ref<std::string()> read) {
    std::string index = work.index->getNameAsString(),
                type = draft.typeOf(*work.index, work.index->getType()),
                bound = draft.text(*work.bound, Binding::Term),
                part = draft.freshName({"k"}), before, after;
    std::string tail = draft.braced(
        formatv("for ({0} {1} = {2}; {1} < {3} && {1} < {2} + {4}; {1}++)",
                type, index, first, bound, size),
        read());
    size_t mentions = 0;
    for (const Stmt *statement : work.statements)
      mentions += FunctionSyntax::usesOf(*work.index, *statement).size();
    for (const VectorArray &array : arrays) {
      auto place = [&](StringRef qualifier) {
        return formatv("*reinterpret_cast<{0}{1} *>({2} + {3})", qualifier,
                       array.type, array.pointer->getName(), first)
            .str();
      };
      before += formatv("{0}{1} {2}{3};\n", array.isStored ? "" : "const ",
                        array.type, array.vector,
                        array.isLoaded ? " = " + place("const ") : "");
      if (array.isStored)
        after += "\n" + place("") + " = " + array.vector + ";";
      for (const Expr *use : array.uses)
        draft.replace(*use, formatv("{0}.at[{1}]", array.vector, part));
      mentions -= array.uses.size();
    }
    std::string own = mentions ? formatv("const {0} {1} = {2} + {3};\n", type,
                                         index, first, part)
                                     .str()
                               : "";
    return draft.withElse(
        formatv("if ({0} && {1} + {2} <= {3})", aligned, first, size, bound),
        before + "#pragma unroll\n" +
            draft.braced(
                formatv("for (int {0} = 0; {0} < {1}; {0}++)", part, size),
                own + read()) +
            after,
        tail);
  }

  std::string description() const {
    return formatv("let each thread take {0} neighbouring elements, as one "
                   "vector where they are aligned",
                   width);
  }

  Draft &draft;
  const FunctionSyntax &syntax;
  const Elementwise &work;
  std::vector<VectorArray> arrays;
  uint64_t width = 0;
  std::string first, size, aligned;

private:
  uint64_t bytesOf(const VectorArray &array) const {
    return syntax.ast.getTypeSizeInChars(array.uses[0]->getType())
        .getQuantity();
  }
};

/// The vectors are loaded first and stored last. That is wrong if a load comes
/// after a store, and the two pointers may be one.
bool mayLoadOwnStore(const Case &subject, const Elementwise &work) {
  bool areDistinct =
      llvm::all_of(subject.siblings(), [](const KernelProfile *other) {
        return other->launch.aliasing.isKnown &&
               other->launch.aliasing.aliases.empty();
      });
  llvm::SmallPtrSet<const ValueDecl *, 4> stored;
  for (const Stmt *statement : work.statements)
    for (const MemoryUse &use : Effects(statement).memory) {
      if (use.reads && stored.size() > stored.count(use.base) && !areDistinct)
        return true;
      if (use.writes &&
          !(use.base && use.base->getType().isRestrictQualified()))
        stored.insert(use.base);
    }
  return false;
}

bool canRepeat(const Case &subject, const Elementwise &work) {
  if (mayLoadOwnStore(subject, work))
    return false;
  return llvm::all_of(work.statements, [&](const Stmt *statement) {
    Effects effects(statement);
    return !effects.leaves() && !effects.synchronises && !effects.usesShared &&
           !effects.written.contains(work.index);
  });
}

/// `for (i = thread; i < n; i += threads)`
void widenLoop(const Case &subject, const FunctionSyntax &syntax,
               const Stmt &around, Proposal &proposal) {
  std::optional<SharedTrips> loop =
      asSharedTrips(syntax, subject.kernel, &around);
  if (!loop || !loop->step || loop->includesBound ||
      !isa<DeclStmt>(loop->loop->getInit()) || knowsItsThread(syntax, *loop))
    return;
  const Stmt &body = *loop->loop->getBody(), &block = syntax.blockOf(around);
  Elementwise work = {loop->counter, loop->bound, statementsOf(body)};
  Draft draft(subject.unit, syntax);
  Vectoriser vectors(draft, work);
  if (vectors.width < 2 || !canRepeat(subject, work) ||
      draft.hasOtherVersions(around))
    return;
  std::string types = vectors.prepare(),
              header = formatv(
                  "for ({0} {1} = {2} * {5}; {1} < {3}; {1} += {4} * {5})",
                  draft.typeOf(*work.index, work.index->getType()),
                  vectors.first, draft.text(*loop->start, Binding::Factor),
                  draft.text(*loop->bound, Binding::Term),
                  draft.text(*loop->step, Binding::Factor), vectors.size),
              text = vectors.write([&] { return joined(draft.read(body)); });
  Passages passages = draft.read(block);
  if (draft.isRefused())
    return;
  Passage &own = *passageOf(passages, &around);
  own.text = types + "\n" + draft.braced(header, text);
  if (StringRef(own.lead).contains('#'))
    own.lead.clear();
  draft.write(block, passages);
  draft.offer(proposal, vectors.description(),
              {.changesRounding = !loop->reductions.empty(), .needsRun = true});
}

/// `i = blockIdx.x * blockDim.x + threadIdx.x; if (i < n) ...`
void widenThread(const Case &subject, const FunctionSyntax &syntax,
                 const Stmt &statement, Proposal &proposal) {
  auto indices = findGridExpressions(syntax, 0);
  std::optional<Guard> guard = Guard::of(syntax, statement);
  if (!indices || indices->size() != 1 || !guard || guard->tests.size() != 1 ||
      syntax.effects.synchronises)
    return;
  const auto *test = dyn_cast<BinaryOperator>(bare(guard->tests[0].condition));
  if (!test || test->getOpcode() != (guard->tests[0].isNegated ? BO_GE : BO_LT))
    return;
  Elementwise work = {variableOf(test->getLHS()), test->getRHS(),
                      guard->statements};
  auto isInside = [&](const Stmt *part) {
    return syntax.holds(*test, *part) ||
           llvm::any_of(work.statements, [&](const Stmt *one) {
             return syntax.holds(*one, *part);
           });
  };
  if (!syntax.valueOf(work.index) ||
      syntax.resolve(test->getLHS()) != indices->front().whole ||
      !canRepeat(subject, work) || Effects(work.bound).mentions(work.index) ||
      !llvm::all_of(FunctionSyntax::usesOf(*work.index, syntax.body),
                    isInside) ||
      llvm::any_of(statementsOf(syntax.body),
                   [&](const Stmt *one) {
                     return !isInside(one) && !syntax.holds(*one, *test) &&
                            !Effects(one).isPure();
                   }) ||
      llvm::any_of(work.statements, [&](const Stmt *one) {
        return llvm::any_of(Effects(one).written, [&](const VarDecl *variable) {
          return llvm::none_of(work.statements, [&](const Stmt *other) {
            return Effects(other).declared.contains(variable);
          });
        });
      }))
    return;
  Draft draft(subject.unit, syntax);
  Vectoriser vectors(draft, work);
  // Rounding the grid up must not bring in elements that had no thread.
  auto coversAll = [&](const Launch &launch) {
    std::optional<int64_t> count = syntax.evaluate(*work.bound, launch);
    return count ? static_cast<uint64_t>(*count) <=
                       uint64_t{launch.grid[0]} * launch.block[0]
                 : !launch.gridAssumed && launch.grid[0] % vectors.width == 0;
  };
  if (vectors.width < 2 || !allLaunches(subject, coversAll) ||
      draft.hasOtherVersions(syntax.body))
    return;
  std::string types = vectors.prepare(), text = vectors.write([&] {
    return joined(guard->read(draft, *work.statements[0]));
  });
  const Expr &value = *work.index->getInit();
  draft.replace(work.index->getLocation(), vectors.first);
  draft.replace(value,
                draft.text(value, Binding::Factor) + " * " + vectors.size);
  Passages body = draft.read(syntax.body);
  auto placeOf = [&](const Stmt &part) {
    return llvm::find_if(body, [&](const Passage &passage) {
      return syntax.holds(*passage.statement, part);
    });
  };
  if (draft.isRefused())
    return;
  placeOf(*test)->text = text;
  if (guard->tests[0].isNegated)
    body.erase(placeOf(*test) + 1, body.end());
  body.insert(placeOf(value), {types});
  draft.write(syntax.body, body);
  changeLaunches(subject, draft, [&](LaunchText &launch) {
    launch.grid[0] = formatv("({0} + {1}) / {2}", launch.grid[0],
                             vectors.width - 1, vectors.width);
  });
  offerWithLaunches(subject, draft, proposal, vectors.description(),
                    {.changesLaunches = true, .needsRun = true});
}

} // namespace

void moveAsVectors(const Case &subject, Proposal &proposal) {
  // The width suits the instance with the narrowest elements.
  const FunctionDecl *kernel = nullptr;
  uint64_t narrowest = UINT64_MAX;
  for (const FunctionDecl *instance :
       definitionOf(subject) ? subject.definitions()
                             : std::vector<const FunctionDecl *>()) {
    uint64_t bits = 0;
    for (const MemoryUse &use : Effects(instance->getBody()).memory)
      if (!use.escapes)
        bits = std::max(bits, subject.ast.getTypeSize(use.element->getType()));
    if (bits < std::exchange(narrowest, std::min(narrowest, bits)))
      kernel = instance;
  }
  if (!kernel)
    return;
  FunctionSyntax syntax(*kernel);
  const MemoryUse *site = syntax.useAt(subject.finding.where);
  if (!site)
    return;
  if (const Stmt *loop = syntax.loopAround(*site->element))
    widenLoop(subject, syntax, *loop, proposal);
  else
    widenThread(subject, syntax, *syntax.statementOf(*site->element), proposal);
}

} // namespace warptidy
