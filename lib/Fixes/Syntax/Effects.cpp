//===- Effects.cpp - What a piece of code reads and changes ---------------===//

#include "Effects.h"

#include "warp-tidy/Frontend/HostSyntax.h"

#include "clang/AST/Attr.h"
#include "clang/AST/ExprCXX.h"
#include "clang/AST/StmtCXX.h"
#include "clang/Basic/Builtins.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace warptidy {
namespace {

enum class Mode { Read, Write, Update, Escape };

bool isIndexVariable(const VarDecl *variable) {
  return variable && !variable->isLocalVarDeclOrParm() &&
         variable->getIdentifier() &&
         llvm::is_contained({"threadIdx", "blockIdx", "blockDim", "gridDim"},
                            variable->getName());
}

bool hasAny(StringRef text, ArrayRef<StringRef> parts) {
  return llvm::any_of(parts,
                      [&](StringRef part) { return text.contains(part); });
}

class Walker {
public:
  Walker(Effects &effects, llvm::DenseSet<const FunctionDecl *> &called)
      : effects(effects), called(called) {}

  void visit(const Stmt *code) {
    if (!code)
      return;
    if (const auto *expression = dyn_cast<Expr>(code))
      return visit(expression, Mode::Read);
    effects.returns |= isa<ReturnStmt, GotoStmt, LabelStmt>(code);
    effects.breaks |= isa<BreakStmt>(code) && loops + switches == 0;
    effects.continues |= isa<ContinueStmt>(code) && loops == 0;
    if (const auto *group = dyn_cast<DeclStmt>(code))
      return visitDeclarations(*group);
    if (const auto *assembly = dyn_cast<GCCAsmStmt>(code))
      return visitAssembly(*assembly);
    llvm::SaveAndRestore inLoop(
        loops, loops + isa<ForStmt, WhileStmt, DoStmt, CXXForRangeStmt>(code));
    llvm::SaveAndRestore inSwitch(switches, switches + isa<SwitchStmt>(code));
    llvm::SaveAndRestore inArm(isConditional);
    const auto *branch = dyn_cast<IfStmt>(code);
    for (const Stmt *child : code->children()) {
      isConditional |=
          isa<SwitchStmt>(code) || (branch && child == branch->getThen());
      visit(child);
      // What follows `if (...) continue;` is under that condition.
      isConditional |= effects.leaves();
    }
  }

private:
  static Mode modeOf(const Expr &argument) {
    return argument.getType().isConstQualified() || argument.isXValue()
               ? Mode::Read
               : Mode::Escape;
  }

  void visitDeclarations(const DeclStmt &group) {
    for (const Decl *declared : group.decls())
      if (const auto *variable = dyn_cast<VarDecl>(declared)) {
        effects.declared.insert(variable);
        if (const Expr *value = variable->getInit())
          visit(value, Mode::Escape);
      }
  }

  void visitAssembly(const GCCAsmStmt &assembly) {
    std::string text = assembly.getAsmString();
    effects.synchronises |= hasAny(text, {"bar", "sync", "activemask"});
    effects.hidesIndices |= hasAny(text, {"tid", "ctaid", "laneid", "warpid"});
    effects.isImpure |= assembly.isVolatile() || assembly.getNumClobbers() ||
                        assembly.getNumOutputs() == 0;
    for (const Stmt *child : assembly.children())
      visit(cast<Expr>(child), Mode::Escape);
  }

  /// `mode` is what happens to it, if it is an lvalue.
  void visit(const Expr *expression, Mode mode) {
    expression = expression->IgnoreParens();
    const auto *cast = dyn_cast<CastExpr>(expression);
    const auto *unary = dyn_cast<UnaryOperator>(expression);
    const auto *binary = dyn_cast<BinaryOperator>(expression);
    if (isa<UnaryExprOrTypeTraitExpr>(expression))
      return;
    if (cast)
      return visit(cast->getSubExpr(),
                   cast->getCastKind() == CK_LValueToRValue ||
                           cast->getCastKind() == CK_ToVoid
                       ? Mode::Read
                   : cast->isGLValue() ? mode
                                       : Mode::Escape);
    if (unary && unary->isIncrementDecrementOp())
      return visit(unary->getSubExpr(), Mode::Update);
    if (binary && binary->isAssignmentOp()) {
      visit(binary->getRHS());
      return visit(binary->getLHS(), binary->getOpcode() == BO_Assign
                                         ? Mode::Write
                                         : Mode::Update);
    }
    if (isa<DeclRefExpr, MemberExpr, ArraySubscriptExpr>(expression) ||
        (unary && unary->getOpcode() == UO_Deref))
      return visitPlace(*expression, mode);
    if (const auto *call = dyn_cast<CallExpr>(expression))
      return visitCall(*call);
    if (const auto *made = dyn_cast<CXXConstructExpr>(expression)) {
      for (const Expr *argument : made->arguments())
        visit(argument, modeOf(*argument));
      return visitCallee(made->getConstructor());
    }
    effects.returns |= isa<LambdaExpr>(expression);
    bool chooses = isa<ConditionalOperator>(expression) ||
                   (binary && binary->isLogicalOp());
    llvm::SaveAndRestore inArm(isConditional);
    for (const Stmt *child : expression->children()) {
      if (const auto *part = dyn_cast_or_null<Expr>(child))
        visit(part, expression->isGLValue() ? mode : Mode::Escape);
      else
        visit(child);
      isConditional |= chooses;
    }
  }

  /// Goes from `a[i].x[j]` to `a[i]`, or to a variable that holds it all.
  const Expr *wholeOf(const Expr &place) {
    const Expr *whole = &place;
    while (true) {
      const auto *member = dyn_cast<MemberExpr>(whole);
      const auto *element = dyn_cast<ArraySubscriptExpr>(whole);
      if (member && !member->isArrow()) {
        whole = member->getBase()->IgnoreParenImpCasts();
      } else if (element &&
                 bare(element->getBase())->getType()->isArrayType()) {
        visit(element->getIdx());
        whole = bare(element->getBase());
      } else {
        return whole;
      }
    }
  }

  void visitPlace(const Expr &place, Mode mode) {
    const Expr *whole = wholeOf(place);
    const VarDecl *variable = variableOf(whole);
    if (isIndexVariable(variable)) {
      if (const auto *index = dyn_cast<MemberExpr>(&place))
        effects.indices.push_back(index);
      else
        effects.hidesIndices = true;
      return;
    }
    if (isa<DeclRefExpr>(whole) &&
        (!variable || (variable->getType().isConstQualified() &&
                       !variable->hasLocalStorage() && whole == &place &&
                       variable->getType()->isScalarType())))
      return;
    if (variable && variable->hasLocalStorage() &&
        !variable->getType()->isReferenceType()) {
      if (mode != Mode::Write || whole != &place)
        effects.read.insert(variable);
      if (mode != Mode::Read && !variable->getType().isConstQualified())
        effects.written.insert(variable);
      return;
    }
    if (!variable && !isa<MemberExpr, ArraySubscriptExpr, UnaryOperator>(whole))
      return visit(whole, mode);
    for (const Stmt *child : whole->children())
      visit(child);
    effects.usesShared |= variable && variable->hasAttr<CUDASharedAttr>();
    effects.memory.push_back({&place, variable ? variable : baseOf(*whole),
                              mode != Mode::Write,
                              mode == Mode::Write || mode == Mode::Update,
                              mode == Mode::Escape, isConditional});
  }

  void visitCall(const CallExpr &call) {
    const FunctionDecl *callee = call.getDirectCallee();
    const auto *written = dyn_cast<CXXOperatorCallExpr>(&call);
    for (auto [index, argument] : llvm::enumerate(call.arguments()))
      visit(argument, index == 0 && written && written->isAssignmentOp()
                          ? (written->getOperator() == OO_Equal ? Mode::Write
                                                                : Mode::Update)
                          : modeOf(*argument));
    if (const auto *member = dyn_cast<CXXMemberCallExpr>(&call))
      visit(member->getImplicitObjectArgument(),
            modeOf(*member->getImplicitObjectArgument()));
    // A reference that is written through may be to anything.
    size_t first = effects.memory.size();
    if (calleeName(call).starts_with("atomic"))
      return effects.atomics.push_back(&call);
    visitCallee(callee);
    effects.isImpure |=
        first && call.getNumArgs() > 0 && effects.memory.back().escapes &&
        llvm::any_of(call.arguments(), [&](const Expr *argument) {
          return argument->isLValue() && modeOf(*argument) == Mode::Escape &&
                 bare(argument) == effects.memory.back().element;
        });
  }

  void visitCallee(const FunctionDecl *callee) {
    if (!callee) {
      effects.isImpure = true;
      return;
    }
    StringRef name = callee->getIdentifier() ? callee->getName() : "";
    effects.synchronises |= hasAny(name, {"sync", "shfl", "activemask"});
    effects.hidesIndices |= name.contains("_sreg_");
    if (name.starts_with("__assert") || callee->isTrivial() ||
        !called.insert(callee).second)
      return;
    if (!callee->getBody()) {
      effects.isImpure |=
          !callee->hasAttr<ConstAttr>() && !name.starts_with("__nv_") &&
          !name.contains("ldg") &&
          (!name.starts_with("__builtin_") || name.contains("mem"));
      return;
    }
    Effects inside;
    Walker(inside, called).visit(callee->getBody());
    effects.synchronises |= inside.synchronises;
    effects.usesShared |= inside.usesShared;
    effects.hidesIndices |= inside.hidesIndices || !inside.indices.empty();
    // The caller has seen what it passed by reference.
    effects.isImpure |=
        inside.isImpure || !inside.atomics.empty() ||
        llvm::any_of(inside.memory, [](const MemoryUse &use) {
          const auto *base = dyn_cast_or_null<VarDecl>(use.base);
          return use.writes && base && !base->getType()->isReferenceType() &&
                 (isa<ParmVarDecl>(base) || !base->hasLocalStorage() ||
                  base->getType()->isPointerType());
        });
  }

  Effects &effects;
  llvm::DenseSet<const FunctionDecl *> &called;
  unsigned loops = 0, switches = 0;
  bool isConditional = false;
};

} // namespace

const Expr *bare(const Expr *expression) {
  expression = expression->IgnoreImplicit()->IgnoreParenImpCasts();
  const auto *tag = dyn_cast<CallExpr>(expression);
  return tag && tag->getBuiltinCallee() == Builtin::BI__builtin_expect
             ? bare(tag->getArg(0))
             : expression;
}

const Expr *uncast(const Expr *expression) {
  return bare(bare(expression)->IgnoreParenCasts());
}

const Stmt *unattributed(const Stmt *statement) {
  const auto *attributed = dyn_cast<AttributedStmt>(statement);
  return attributed ? attributed->getSubStmt() : statement;
}

const VarDecl *variableOf(const Expr *expression) {
  const auto *name = dyn_cast<DeclRefExpr>(bare(expression));
  return name ? dyn_cast<VarDecl>(name->getDecl()) : nullptr;
}

bool isZero(const Expr &expression) {
  const Expr *core = uncast(&expression);
  const auto *integer = dyn_cast<IntegerLiteral>(core);
  const auto *real = dyn_cast<FloatingLiteral>(core);
  return (integer && integer->getValue().isZero()) ||
         (real && real->getValue().isZero());
}

bool isSame(const ASTContext &ast, const Expr &a, const Expr &b) {
  llvm::FoldingSetNodeID first, second;
  bare(&a)->Profile(first, ast, /*Canonical=*/true);
  bare(&b)->Profile(second, ast, /*Canonical=*/true);
  return first == second;
}

std::vector<const Stmt *> statementsOf(const Stmt &body) {
  const auto *block = dyn_cast<CompoundStmt>(&body);
  if (!block)
    return {unattributed(&body)};
  std::vector<const Stmt *> statements;
  llvm::append_range(statements, llvm::map_range(block->body(), unattributed));
  return statements;
}

void forEachPart(const Stmt &root,
                 llvm::function_ref<void(const Stmt &)> visit) {
  visit(root);
  for (const Stmt *child : root.children())
    if (child)
      forEachPart(*child, visit);
}

Effects::Effects(const Stmt *code) {
  llvm::DenseSet<const FunctionDecl *> called;
  if (code)
    Walker(*this, called).visit(code);
}

bool Effects::changesMemory() const {
  return isImpure || !atomics.empty() ||
         llvm::any_of(memory, [](const MemoryUse &use) { return use.writes; });
}

bool Effects::changesVariables() const {
  return llvm::any_of(written, [&](const VarDecl *variable) {
    return !declared.contains(variable);
  });
}

bool Effects::isPure() const {
  return !changesMemory() && !changesVariables() && !synchronises && !leaves();
}

std::string nameOfIndex(const MemberExpr &index) {
  return (variableOf(index.getBase())->getName() + "." +
          index.getMemberDecl()->getName())
      .str();
}

} // namespace warptidy
