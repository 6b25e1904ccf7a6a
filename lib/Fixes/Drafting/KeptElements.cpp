//===- KeptElements.cpp - Keeps elements in variables through a loop ------===//

#include "KeptElements.h"

#include "Syntax/Patterns.h"

#include "warp-tidy/Checks/Phrases.h"
#include "warp-tidy/Frontend/HostSyntax.h"

#include "llvm/Support/FormatVariadic.h"

using namespace clang;

namespace warptidy {
namespace {

/// Whether the code leaves the element's address as it is.
bool staysPut(const Expr &element, const Effects &code) {
  Effects address(&element);
  return !address.isImpure && !address.changesVariables() &&
         llvm::none_of(address.read,
                       [&](const VarDecl *variable) {
                         return code.written.contains(variable) ||
                                code.declared.contains(variable);
                       }) &&
         llvm::none_of(address.memory, [&](const MemoryUse &part) {
           return part.element != &element &&
                  llvm::any_of(code.memory, [&](const MemoryUse &use) {
                    return (use.writes || use.escapes) && use.base == part.base;
                  });
         });
}

bool areOtherFields(const Expr &a, const Expr &b) {
  const auto *first = dyn_cast<MemberExpr>(&a),
             *second = dyn_cast<MemberExpr>(&b);
  const auto *field =
      first ? dyn_cast<FieldDecl>(first->getMemberDecl()) : nullptr;
  return field && second && !field->getParent()->isUnion() &&
         second->getMemberDecl()->getDeclContext() == field->getParent() &&
         second->getMemberDecl() != field;
}

/// What the run of the kernel has shown of the use.
bool mayOverlap(const FunctionSyntax &syntax, const KernelProfile &kernel,
                const MemoryUse &use) {
  Location where = syntax.placeOf(*use.element);
  return llvm::any_of(kernel.accesses, [&](const Access &access) {
    return access.site.where == where &&
           (access.mayOverlap || access.space != Space::Global);
  });
}

bool isRepeated(const FunctionSyntax &syntax, const KernelProfile &kernel,
                const MemoryUse &use) {
  Location where = syntax.placeOf(*use.element);
  return llvm::any_of(kernel.accesses, [&](const Access &access) {
    return access.site.where == where && access.repeats > 0;
  });
}

std::string wordFor(const KeptElement &kept) {
  const auto *member = dyn_cast<MemberExpr>(kept.element);
  return member ? member->getMemberDecl()->getNameAsString() : "";
}

} // namespace

std::optional<KeptElements> KeptElements::in(const FunctionSyntax &syntax,
                                             const KernelProfile &kernel,
                                             const Stmt &loop, bool withLoads) {
  KeptElements found(syntax, loop);
  Effects inside(&loop);
  if (!bodyOfLoop(loop) || inside.returns)
    return std::nullopt;
  for (const MemoryUse &use : inside.memory) {
    auto isIt = [&](const Expr *other) {
      return isSame(syntax.ast, *use.element, *other);
    };
    if (use.escapes || !staysPut(*use.element, inside) ||
        llvm::any_of(found.elements, [&](const KeptElement &kept) {
          return isIt(kept.element);
        }))
      continue;
    KeptElement kept = {use.element, use.base};
    Plan plan;
    bool isSure = false, isAlone = true, hasOtherWriter = false;
    for (const MemoryUse &other : inside.memory)
      if (isIt(other.element) && !other.escapes) {
        plan.uses.push_back(other.element);
        kept.isStored |= other.writes;
        isSure |= !other.isConditional;
      } else if (other.base == use.base &&
                 !areOtherFields(*use.element, *other.element)) {
        isAlone &= !other.escapes && staysPut(*other.element, inside);
        hasOtherWriter |= other.writes || other.escapes;
      }
    QualType type = use.element->getType();
    bool isShared =
        llvm::any_of(syntax.effects.memory, [&](const MemoryUse &any) {
          return any.base == use.base && (any.writes || any.escapes);
        });
    bool canKeep = use.base && isSure && type->isScalarType() &&
                   !type.isVolatileQualified() && !inside.isImpure &&
                   !(inside.synchronises && isShared) &&
                   (isAlone || (!kept.isStored && !hasOtherWriter)) &&
                   !mayOverlap(syntax, kernel, use);
    if (kept.isStored && !canKeep)
      return std::nullopt;
    if (!canKeep ||
        (!kept.isStored && !(withLoads && isRepeated(syntax, kernel, use))))
      continue;
    if (kept.isStored) {
      found.findStart(kept);
      found.extend(kept, plan);
    }
    found.elements.push_back(kept);
    found.plans.push_back(std::move(plan));
  }
  return found;
}

void KeptElements::findStart(KeptElement &kept) const {
  std::vector<const Stmt *> block = statementsOf(syntax->blockOf(*loop));
  // Between it and the loop, there are only declarations and other starts.
  for (auto at = llvm::find(block, loop); at != block.begin();) {
    const Stmt *statement = *--at;
    Effects effects(statement);
    if (isa<DeclStmt>(statement) && effects.isHarmless())
      continue;
    const auto *expression = dyn_cast<Expr>(statement);
    const auto *assignment =
        expression ? dyn_cast<BinaryOperator>(bare(expression)) : nullptr;
    if (!assignment || !assignment->isAssignmentOp() || assignment != statement)
      return;
    Effects value(assignment->getRHS());
    if (isSame(syntax->ast, *assignment->getLHS(), *kept.element)) {
      if (value.isPure())
        kept.start = assignment;
      return;
    }
    if (!value.isHarmless() || effects.changesVariables() ||
        baseOf(*assignment->getLHS()) == kept.base)
      return;
  }
}

void KeptElements::extend(const KeptElement &kept, Plan &plan) const {
  std::vector<const Stmt *> block = statementsOf(syntax->blockOf(*loop));
  plan.storeAfter = loop;
  for (const Stmt *statement :
       llvm::make_range(llvm::find(block, loop) + 1, block.end())) {
    Effects effects(statement);
    std::vector<const Expr *> uses;
    bool writes = false, hasOtherUse = false;
    for (const MemoryUse &use : effects.memory)
      if (!use.escapes && isSame(syntax->ast, *use.element, *kept.element)) {
        uses.push_back(use.element);
        writes |= use.writes;
      } else {
        hasOtherUse |= use.base == kept.base &&
                       !areOtherFields(*use.element, *kept.element);
      }
    if (effects.leaves() || effects.isImpure || effects.synchronises ||
        !staysPut(*kept.element, effects) ||
        (hasOtherUse &&
         (writes || uses.size() != 1 || effects.memory.size() > 2)))
      break;
    // A last assignment is itself the store.
    plan.last = nullptr;
    if (writes)
      plan.storeAfter = statement;
    if (const auto *assignment = dyn_cast<BinaryOperator>(statement);
        assignment && assignment->isAssignmentOp() &&
        llvm::is_contained(uses, bare(assignment->getLHS())) &&
        statement == block.back())
      plan.last = assignment;
    llvm::append_range(plan.uses, uses);
    if (hasOtherUse)
      break;
  }
  if (plan.last) {
    plan.storeAfter = nullptr;
    llvm::erase(plan.uses, bare(plan.last->getLHS()));
  }
}

void KeptElements::substitute(Draft &draft) {
  size_t stored = llvm::count_if(
      elements, [](const KeptElement &kept) { return kept.isStored; });
  for (auto [kept, plan] : llvm::zip(elements, plans)) {
    bool isSum = llvm::any_of(plan.uses, [&](const Expr *use) {
      std::optional<Accumulation> update =
          asAccumulation(*syntax, *syntax->statementOf(*use));
      return update && update->kind == Accumulation::Kind::Sum &&
             update->targets[0] == use;
    });
    std::string array = kept.base->getNameAsString(), field = wordFor(kept);
    kept.name = isSum && stored == 1 && draft.isFree("sum")
                    ? draft.freshName({"sum"})
                : isSum && !field.empty() ? draft.freshName({"sum", field})
                : isSum && array == "sum"
                    ? draft.freshName({"total"})
                    : draft.freshName({array, !field.empty() ? field
                                              : isSum        ? "sum"
                                                             : "value"});
    plan.text = draft.text(*kept.element);
    plan.type = draft.typeOf(*kept.element);
    plan.startText = plan.text;
    if (const BinaryOperator *start = kept.start)
      plan.startText = start->getOpcode() == BO_Assign
                           ? draft.text(*start->getRHS())
                           : plan.text + " " +
                                 start->getOpcodeStr().drop_back().str() + " " +
                                 draft.text(*start->getRHS(), Binding::Operand);
  }
  // One element's index may be another.
  for (bool isStored : {false, true})
    for (auto [kept, plan] : llvm::zip(elements, plans))
      for (const Expr *use : plan.uses)
        if (kept.isStored == isStored)
          draft.replace(*use, kept.name);
  for (auto [kept, plan] : llvm::zip(elements, plans))
    if (plan.last && plan.last->getOpcode() != BO_Assign)
      draft.replace(*plan.last,
                    plan.text + " = " + kept.name + " " +
                        plan.last->getOpcodeStr().drop_back() + " " +
                        draft.text(*plan.last->getRHS(), Binding::Operand));
}

void KeptElements::declare(Draft &draft, Passages &block,
                           const std::string &condition) const {
  if (draft.isRefused())
    return;
  for (auto [kept, plan] : llvm::zip(elements, plans)) {
    bool startsAtZero = kept.start && kept.start->getOpcode() == BO_Assign &&
                        isZero(*kept.start->getRHS());
    std::string text =
        llvm::formatv("{0}{1} {2} = {3};", kept.isStored ? "" : "const ",
                      plan.type, kept.name,
                      condition.empty() || startsAtZero
                          ? plan.startText
                          : condition + " ? " + plan.startText + " : 0");
    if (kept.start) {
      Passage &start = *passageOf(block, kept.start);
      start = {text, nullptr, start.lead, /*declares=*/true};
    } else {
      // The loop keeps its pragma, and hands on any other lead.
      auto at = passageOf(block, loop);
      std::string lead =
          StringRef(at->lead).contains('#') ? "" : std::exchange(at->lead, "");
      block.insert(at, {text, nullptr, lead, /*declares=*/true});
    }
  }
  for (auto [kept, plan] :
       llvm::zip(llvm::reverse(elements), llvm::reverse(plans)))
    if (plan.storeAfter)
      block.insert(passageOf(block, plan.storeAfter) + 1,
                   {plan.text + " = " + kept.name + ";", nullptr, "", false,
                    /*stores=*/true});
}

const KeptElement *KeptElements::replacing(const Expr &use) const {
  for (auto [kept, plan] : llvm::zip(elements, plans))
    if (llvm::is_contained(plan.uses, &use) ||
        (kept.start && bare(kept.start->getLHS()) == &use))
      return &kept;
  return nullptr;
}

std::string KeptElements::list() const {
  std::vector<std::string> names;
  for (const KeptElement &kept : elements)
    if (std::string name = quoted(kept.base->getName());
        !llvm::is_contained(names, name))
      names.push_back(name);
  return listOf(names);
}

} // namespace warptidy
