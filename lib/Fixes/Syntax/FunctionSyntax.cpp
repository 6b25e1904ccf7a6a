//===- FunctionSyntax.cpp - What a function's variables are made of -------===//

#include "FunctionSyntax.h"

#include "Editor.h"

#include "clang/AST/StmtCXX.h"
#include "clang/Basic/SourceManager.h"
#include "llvm/Support/CheckedArithmetic.h"

using namespace clang;

namespace warptidy {

const Expr *conditionOf(const Stmt &statement) {
  if (const auto *branch = dyn_cast<IfStmt>(&statement))
    return branch->getCond();
  if (const auto *loop = dyn_cast<ForStmt>(&statement))
    return loop->getCond();
  if (const auto *loop = dyn_cast<DoStmt>(&statement))
    return loop->getCond();
  const auto *loop = dyn_cast<WhileStmt>(&statement);
  return loop ? loop->getCond() : nullptr;
}

const Stmt *bodyOfLoop(const Stmt &statement) {
  if (const auto *loop = dyn_cast<ForStmt>(&statement))
    return loop->getBody();
  const auto *loop = dyn_cast<WhileStmt>(&statement);
  return loop ? loop->getBody() : nullptr;
}

FunctionSyntax::FunctionSyntax(const FunctionDecl &function)
    : function(function), ast(function.getASTContext()),
      body(*cast<CompoundStmt>(function.getBody())), effects(&body),
      parents(function.getBody()) {
  for (const VarDecl *variable : effects.declared)
    if (variable->getInit())
      inputs[variable].push_back(variable->getInit());
  forEachPart(body, [&](const Stmt &part) {
    if (!isa<Expr>(part) || isa<Expr>(parents.getParent(&part)))
      return;
    for (const VarDecl *variable : Effects(&part).written) {
      inputs[variable].push_back(cast<Expr>(&part));
      for (const Stmt *outer = parentOf(part); outer; outer = parentOf(*outer))
        if (const Expr *condition = conditionOf(*outer);
            condition && (!isa<IfStmt>(outer) ||
                          ast.getSourceManager().isBeforeInTranslationUnit(
                              variable->getLocation(), outer->getBeginLoc())))
          inputs[variable].push_back(condition);
    }
  });
}

const FunctionDecl *FunctionSyntax::functionAt(const TranslationUnit &unit,
                                               const Location &where) {
  const SourceManager &sources = unit.compiled.ast->getSourceManager();
  const FunctionDecl *found = nullptr;
  for (const FunctionDecl *function : unit.compiled.code.functions)
    if (isa_and_nonnull<CompoundStmt>(function->getBody()) &&
        locateSpan(sources, function->getBody()->getSourceRange())
            .contains(where) &&
        (!found ||
         sources.isBeforeInTranslationUnit(found->getBody()->getBeginLoc(),
                                           function->getBody()->getBeginLoc())))
      found = function;
  return found;
}

const Stmt *FunctionSyntax::parentOf(const Stmt &part) const {
  const Stmt *parent = parents.getParent(&part);
  return isa_and_nonnull<AttributedStmt>(parent) ? parentOf(*parent) : parent;
}

bool FunctionSyntax::holds(const Stmt &outer, const Stmt &inner) const {
  const Stmt *part = &inner;
  while (part && part != &outer)
    part = parents.getParent(part);
  return part != nullptr;
}

const Stmt *FunctionSyntax::statementOf(const Stmt &part) const {
  const Stmt *parent = parentOf(part);
  if (!parent || isa<CompoundStmt>(parent))
    return &part;
  const auto *branch = dyn_cast<IfStmt>(parent);
  for (const Stmt *own : {branch ? branch->getThen() : bodyOfLoop(*parent),
                          branch ? branch->getElse() : nullptr})
    if (own && unattributed(own) == &part)
      return &part;
  return statementOf(*parent);
}

const Stmt &FunctionSyntax::blockOf(const Stmt &statement) const {
  const Stmt *parent = parentOf(statement);
  return *(isa_and_nonnull<CompoundStmt>(parent) ? parent : &statement);
}

const Stmt *FunctionSyntax::loopAround(const Stmt &part) const {
  for (const Stmt *outer = parentOf(part); outer; outer = parentOf(*outer))
    if (isa<ForStmt, WhileStmt, DoStmt, CXXForRangeStmt>(outer))
      return outer;
  return nullptr;
}

Location FunctionSyntax::placeOf(const Stmt &part) const {
  const auto *expression = dyn_cast<Expr>(&part);
  return expression ? spell(ast, *expression).where
                    : locate(ast.getSourceManager(), part.getBeginLoc());
}

const MemoryUse *FunctionSyntax::useAt(const Location &where) const {
  const MemoryUse *found = nullptr;
  // `p[i].q[j]` starts as `p[i].q` does, and comes later.
  for (const MemoryUse &use : effects.memory)
    if (placeOf(*use.element) == where)
      found = &use;
  return found;
}

const Stmt *FunctionSyntax::statementAt(const Location &where) const {
  const SourceManager &sources = ast.getSourceManager();
  const Stmt *found = nullptr;
  forEachPart(body, [&](const Stmt &part) {
    if (statementOf(part) != &part)
      return;
    SourceRange whole =
        sources.getExpansionRange(part.getSourceRange()).getAsRange();
    // What a macro's own statements hold belongs to its use.
    if (locateSpan(sources, whole).contains(where) &&
        !(found && found->getBeginLoc().isMacroID() &&
          part.getBeginLoc().isMacroID()))
      found = &part;
  });
  return found;
}

const Expr *FunctionSyntax::valueOf(const VarDecl *variable) const {
  return variable && effects.declared.contains(variable) &&
                 !effects.written.contains(variable) &&
                 variable->getType()->isScalarType()
             ? variable->getInit()
             : nullptr;
}

const Expr *FunctionSyntax::resolve(const Expr *expression) const {
  const VarDecl *variable = variableOf(uncast(expression));
  const Expr *value = valueOf(variable);
  return value && !Effects(value).mentions(variable) ? resolve(value)
                                                     : uncast(expression);
}

std::vector<const DeclRefExpr *> FunctionSyntax::usesOf(const VarDecl &variable,
                                                        const Stmt &within) {
  std::vector<const DeclRefExpr *> uses;
  forEachPart(within, [&](const Stmt &part) {
    if (const auto *name = dyn_cast<DeclRefExpr>(&part);
        name && name->getDecl() == &variable)
      uses.push_back(name);
  });
  return uses;
}

bool FunctionSyntax::hasLaterNamesake(const VarDecl &variable,
                                      const Stmt &scope) const {
  bool has = false, isPast = false;
  for (const Stmt *statement : statementsOf(blockOf(scope))) {
    isPast |= statement == &scope;
    if (isPast)
      forEachPart(*statement, [&](const Stmt &part) {
        const auto *name = dyn_cast<DeclRefExpr>(&part);
        has |= name && name->getDecl() != &variable &&
               name->getDecl()->getDeclName() == variable.getDeclName() &&
               (!holds(scope, part) ||
                !Effects(&scope).declared.contains(variableOf(name)));
      });
  }
  return has;
}

Sources FunctionSyntax::sourcesOf(const Expr &expression) const {
  Sources sources;
  llvm::SetVector<const Expr *> values;
  values.insert(&expression);
  for (size_t index = 0; index < values.size(); ++index) {
    Effects own(values[index]);
    sources.hasLoads |= llvm::any_of(
        own.memory, [](const MemoryUse &use) { return !use.escapes; });
    forEachPart(*values[index], [&](const Stmt &part) {
      const auto *binary = dyn_cast<BinaryOperator>(&part);
      const auto *unary = dyn_cast<UnaryOperator>(&part);
      sources.subtracts |=
          (binary &&
           llvm::is_contained({BO_Sub, BO_SubAssign}, binary->getOpcode())) ||
          (unary && (unary->isDecrementOp() || unary->getOpcode() == UO_Minus ||
                     unary->getOpcode() == UO_Not));
    });
    for (const MemberExpr *builtin : own.indices)
      sources.indices.insert(nameOfIndex(*builtin));
    if (own.hidesIndices || own.synchronises || !own.atomics.empty())
      sources.indices.insert({"threadIdx.x", "threadIdx.y", "threadIdx.z"});
    for (const VarDecl *variable : own.read)
      if (sources.variables.insert(variable))
        values.insert_range(inputs.lookup(variable));
  }
  return sources;
}

std::optional<int64_t> FunctionSyntax::evaluate(const Expr &expression,
                                                const Launch &launch) const {
  const Expr *core = resolve(&expression);
  if (!core->getType()->isIntegerType())
    return std::nullopt;
  if (Expr::EvalResult constant; core->EvaluateAsInt(constant, ast))
    return constant.Val.getInt().tryExtValue();
  if (const VarDecl *variable = variableOf(core);
      isa_and_nonnull<ParmVarDecl>(variable) &&
      !effects.written.contains(variable)) {
    auto given = launch.arguments.find(variable->getNameAsString());
    const auto *value = given == launch.arguments.end()
                            ? nullptr
                            : std::get_if<int64_t>(&given->second);
    return value ? std::optional(*value) : std::nullopt;
  }
  for (auto [name, shape] :
       {std::pair("blockDim", &launch.block), {"gridDim", &launch.grid}})
    if (StringRef axis = axisOf(*core, name); !axis.empty())
      return (*shape)[axis[0] - 'x'];
  const auto *binary = dyn_cast<BinaryOperator>(core);
  std::optional<int64_t> left = binary ? evaluate(*binary->getLHS(), launch)
                                       : std::nullopt,
                         right = left ? evaluate(*binary->getRHS(), launch)
                                      : std::nullopt;
  if (!right)
    return std::nullopt;
  switch (binary->getOpcode()) {
  case BO_Add:
    return llvm::checkedAdd(*left, *right);
  case BO_Sub:
    return llvm::checkedSub(*left, *right);
  case BO_Mul:
    return llvm::checkedMul(*left, *right);
  case BO_Div:
    return *right > 0 ? std::optional(*left / *right) : std::nullopt;
  default:
    return std::nullopt;
  }
}

} // namespace warptidy
