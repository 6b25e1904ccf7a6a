//===- SharedTrips.cpp - Loops whose trips threads could share ------------===//

#include "SharedTrips.h"

#include "warp-tidy/Frontend/Spellings.h"

#include "clang/AST/ASTContext.h"

using namespace clang;

namespace warptidy {
namespace {

/// Each trip sets it before it reads it, and no code after the loop reads it.
bool isPrivate(const FunctionSyntax &syntax, const VarDecl &variable,
               const Stmt &loop) {
  auto setsFirst = [&](const Stmt &around) {
    for (const Stmt *statement : statementsOf(*bodyOfLoop(around))) {
      if (!Effects(statement).mentions(&variable))
        continue;
      if (const auto *inner = dyn_cast<ForStmt>(statement))
        statement = inner->getInit();
      const auto *assignment = dyn_cast_or_null<BinaryOperator>(statement);
      return assignment && assignment->getOpcode() == BO_Assign &&
             variableOf(assignment->getLHS()) == &variable &&
             !Effects(assignment->getRHS()).mentions(&variable);
    }
    return false;
  };
  auto isInOwnLoop = [&](const Stmt *use) {
    while ((use = syntax.loopAround(*use))) {
      std::optional<CountedLoop> counted = asCountedLoop(syntax, use);
      if ((counted && counted->counter == &variable) ||
          (bodyOfLoop(*use) && setsFirst(*use)))
        return true;
    }
    return false;
  };
  auto isCounterInside = [&](const Stmt *use) {
    while ((use = syntax.loopAround(*use)) && use != &loop)
      if (std::optional<CountedLoop> counted = asCountedLoop(syntax, use);
          counted && counted->counter == &variable)
        return true;
    return false;
  };
  return (setsFirst(loop) ||
          llvm::all_of(FunctionSyntax::usesOf(variable, loop),
                       isCounterInside)) &&
         llvm::all_of(FunctionSyntax::usesOf(variable, syntax.body),
                      isInOwnLoop);
}

/// Whether the counter enters it only through sums and products. With `%`, a
/// load or a choice, trips that lie far apart could reach one element, and no
/// small run would show it.
bool isLinear(const FunctionSyntax &syntax, const Expr &address,
              const VarDecl &counter) {
  const Expr *core = uncast(&address);
  const VarDecl *variable = variableOf(core);
  if (variable == &counter ||
      !syntax.sourcesOf(*core).variables.contains(&counter))
    return true;
  auto isLinearPart = [&](const Stmt *part) {
    return isLinear(syntax, *cast<Expr>(part), counter);
  };
  if (const Expr *value = syntax.valueOf(variable))
    return !Effects(value).mentions(variable) && isLinearPart(value);
  if (variable)
    // An inner loop's counter.
    return llvm::all_of(FunctionSyntax::usesOf(*variable, syntax.body),
                        [&](const Stmt *use) {
                          while ((use = syntax.loopAround(*use)))
                            if (auto inner = asCountedLoop(syntax, use);
                                inner && inner->counter == variable)
                              return isLinearPart(inner->start);
                          return false;
                        });
  const auto *binary = dyn_cast<BinaryOperator>(core);
  const auto *unary = dyn_cast<UnaryOperator>(core);
  bool isPlace = core->isGLValue() &&
                 !isa_and_nonnull<ImplicitCastExpr>(syntax.parentOf(*core));
  return (binary ? binary->isAdditiveOp() || binary->getOpcode() == BO_Mul
          : unary && !core->isGLValue()
              ? llvm::is_contained({UO_AddrOf, UO_Minus}, unary->getOpcode())
              : isa<ArraySubscriptExpr, MemberExpr, UnaryOperator>(core) &&
                    (isPlace || core->getType()->isArrayType())) &&
         llvm::all_of(core->children(), isLinearPart);
}

class ReductionFinder {
public:
  ReductionFinder(const FunctionSyntax &syntax, SharedTrips &trips)
      : syntax(syntax), trips(trips) {}

  void visit(const Stmt &code) {
    std::optional<Accumulation> update = syntax.statementOf(code) == &code
                                             ? asAccumulation(syntax, code)
                                             : std::nullopt;
    if (update && isCarried(*update->targets[0]) && add(*update))
      return;
    for (const Stmt *child : code.children())
      if (child && !isa<Expr>(code))
        visit(*child);
  }

  /// The mentions that a reduction accounts for.
  llvm::DenseSet<const Expr *> known;

private:
  bool isCarried(const Expr &target) const {
    Effects loop(trips.loop);
    if (const VarDecl *variable = variableOf(&target))
      return !loop.declared.contains(variable) &&
             !isPrivate(syntax, *variable, *trips.loop);
    return llvm::none_of(Effects(&target).read, [&](const VarDecl *variable) {
      return loop.written.contains(variable) ||
             loop.declared.contains(variable);
    });
  }

  bool add(const Accumulation &update) {
    const Expr *place = update.place ? bare(update.place->getLHS()) : nullptr;
    if (place && (!variableOf(place) ||
                  variableOf(update.place->getRHS()) != trips.counter))
      return false;
    Reduction reduction = {update.kind, update.targets[0], place};
    auto same = llvm::find_if(trips.reductions, [&](const Reduction &other) {
      return isSame(syntax.ast, *other.target, *reduction.target);
    });
    // `int sum += 0.5 * x` rounds on each trip.
    if ((same != trips.reductions.end() &&
         (same->kind != update.kind || same->place || place)) ||
        (update.value && reduction.target->getType()->isIntegerType() &&
         !update.value->getType()->isIntegerType()))
      return false;
    if (same == trips.reductions.end())
      trips.reductions.push_back(reduction);
    known.insert_range(update.targets);
    if (place)
      known.insert(place);
    return true;
  }

  const FunctionSyntax &syntax;
  SharedTrips &trips;
};

} // namespace

std::optional<SharedTrips> asSharedTrips(const FunctionSyntax &syntax,
                                         const KernelProfile &kernel,
                                         const Stmt *statement) {
  std::optional<CountedLoop> counted = asCountedLoop(syntax, statement);
  if (!counted)
    return std::nullopt;
  SharedTrips trips = {*counted};
  const Stmt &body = *trips.loop->getBody();
  Effects effects(&body);
  std::optional<unsigned> region = regionOf(syntax, kernel, *trips.loop);
  if (effects.synchronises || effects.isImpure ||
      (region && kernel.regions[*region].carry == Carry::Recurrence))
    return std::nullopt;
  ReductionFinder finder(syntax, trips);
  finder.visit(body);
  for (const VarDecl *variable : effects.written)
    if (!effects.declared.contains(variable) &&
        !isPrivate(syntax, *variable, *trips.loop) &&
        !llvm::all_of(FunctionSyntax::usesOf(*variable, body),
                      [&](const Expr *use) { return finder.known.count(use); }))
      return std::nullopt;
  auto isLinearPlace = [&](const MemoryUse &use) {
    return llvm::all_of(use.element->children(), [&](const Stmt *part) {
      return isLinear(syntax, *cast<Expr>(part), *trips.counter);
    });
  };
  for (const MemoryUse &use : effects.memory) {
    bool isReduced =
        llvm::any_of(trips.reductions, [&](const Reduction &reduction) {
          return isSame(syntax.ast, *reduction.target, *use.element);
        });
    bool isWritten = llvm::any_of(effects.memory, [&](const MemoryUse &other) {
      return other.writes && other.base == use.base;
    });
    if (isReduced ? !finder.known.count(use.element)
                  : (use.writes && !syntax.sourcesOf(*use.element)
                                        .variables.contains(trips.counter)) ||
                        (isWritten && !isLinearPlace(use)))
      return std::nullopt;
  }
  // What an atomic gives back depends on the order of the trips.
  if (llvm::any_of(effects.atomics, [&](const CallExpr *atomic) {
        return syntax.statementOf(*atomic) != atomic;
      }))
    return std::nullopt;
  return trips;
}

bool knowsItsThread(const FunctionSyntax &syntax, const CountedLoop &loop,
                    ArrayRef<const Expr *> except) {
  Effects body(loop.loop->getBody());
  bool knows = body.hidesIndices;
  forEachPart(*loop.loop->getBody(), [&](const Stmt &part) {
    const auto *name = dyn_cast<DeclRefExpr>(&part);
    const VarDecl *variable = name ? variableOf(name) : nullptr;
    if (!variable || variable == loop.counter ||
        body.declared.contains(variable) || body.written.contains(variable) ||
        llvm::any_of(except,
                     [&](const Expr *one) { return syntax.holds(*one, part); }))
      return;
    knows |=
        variable->getName().ends_with("Idx") && !variable->hasLocalStorage();
    if (variable->hasLocalStorage())
      knows |=
          llvm::any_of(syntax.sourcesOf(*name).indices, [](StringRef index) {
            return index.ends_with("Idx.x");
          });
  });
  return knows;
}

std::optional<unsigned> regionOf(const FunctionSyntax &syntax,
                                 const KernelProfile &kernel,
                                 const ForStmt &loop) {
  Location where = syntax.placeOf(*bare(loop.getCond()));
  for (auto [index, region] : llvm::enumerate(kernel.regions))
    if (region.loop && kernel.branches[*region.loop].site.where == where)
      return index;
  return std::nullopt;
}

std::vector<const Access *> accessesIn(const FunctionSyntax &syntax,
                                       const KernelProfile &kernel,
                                       const Stmt &code) {
  Span span = locateSpan(syntax.ast.getSourceManager(), code.getSourceRange());
  std::vector<const Access *> accesses;
  for (const Access &access : kernel.accesses)
    if (span.contains(access.site.where) ||
        (!access.site.callers.empty() &&
         span.contains(access.site.callers.back())))
      accesses.push_back(&access);
  return accesses;
}

} // namespace warptidy
