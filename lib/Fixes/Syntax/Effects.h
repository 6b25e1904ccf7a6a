//===- Effects.h - What a piece of code reads and changes -----------------===//

#ifndef WARP_TIDY_FIXES_SYNTAX_EFFECTS_H
#define WARP_TIDY_FIXES_SYNTAX_EFFECTS_H

#include "clang/AST/Expr.h"
#include "llvm/ADT/SetVector.h"

namespace warptidy {

/// Without parentheses, implicit casts, or the tag that the front end puts on
/// a condition.
const clang::Expr *bare(const clang::Expr *expression);
/// Without written casts too.
const clang::Expr *uncast(const clang::Expr *expression);
/// Without its pragma.
const clang::Stmt *unattributed(const clang::Stmt *statement);

/// Null unless `expression` is a variable's name.
const clang::VarDecl *variableOf(const clang::Expr *expression);
bool isZero(const clang::Expr &expression);
bool isSame(const clang::ASTContext &ast, const clang::Expr &a,
            const clang::Expr &b);

/// A block's statements, or the one statement itself.
std::vector<const clang::Stmt *> statementsOf(const clang::Stmt &body);

/// Visits `root` and all below it, parents first.
void forEachPart(const clang::Stmt &root,
                 llvm::function_ref<void(const clang::Stmt &)> visit);

/// An element that is not in a thread's own variable.
struct MemoryUse {
  const clang::Expr *element = nullptr;
  /// The pointer or the array that it starts from. May be null.
  const clang::ValueDecl *base = nullptr;
  bool reads = false, writes = false;
  /// Its address goes elsewhere.
  bool escapes = false;
  /// It lies under a condition, other than a loop's.
  bool isConditional = false;
};

using VariableSet = llvm::SmallSetVector<const clang::VarDecl *, 8>;

/// Of code, and of the functions that it calls.
struct Effects {
  explicit Effects(const clang::Stmt *code = nullptr);

  /// A declaration does not count as a write.
  VariableSet read, written, declared;
  std::vector<MemoryUse> memory;
  std::vector<const clang::CallExpr *> atomics;
  /// Each use of threadIdx.x and its kin, in the code itself.
  std::vector<const clang::MemberExpr *> indices;
  /// It reads them whole, or in a function that it calls.
  bool hidesIndices = false;
  /// A call may change memory, or print.
  bool isImpure = false;
  /// It has a barrier, or an exchange between lanes.
  bool synchronises = false;
  bool usesShared = false;
  /// These leave the code itself. A `goto` or a lambda counts as a return.
  bool returns = false, breaks = false, continues = false;

  bool changesMemory() const;
  /// It changes a variable that it does not declare.
  bool changesVariables() const;
  bool leaves() const { return returns || breaks || continues; }
  /// It only works out a value.
  bool isPure() const;
  /// The same, from no memory, so that it may run where it did not.
  bool isHarmless() const { return isPure() && memory.empty(); }
  bool mentions(const clang::VarDecl *variable) const {
    return read.contains(variable) || written.contains(variable);
  }
};

/// "threadIdx.x" for that.
std::string nameOfIndex(const clang::MemberExpr &index);

} // namespace warptidy

#endif
