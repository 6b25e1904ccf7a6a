//===- FunctionSyntax.h - What a function's variables are made of ---------===//

#ifndef WARP_TIDY_FIXES_SYNTAX_FUNCTIONSYNTAX_H
#define WARP_TIDY_FIXES_SYNTAX_FUNCTIONSYNTAX_H

#include "Effects.h"

#include "warp-tidy/Fixes/Fixes.h"

#include "clang/AST/ParentMap.h"

namespace warptidy {

/// The variables and the built-in indices that a value may be worked out from.
struct Sources {
  VariableSet variables;
  /// Such as "threadIdx.x".
  std::set<std::string> indices;
  bool hasLoads = false, subtracts = false;
};

class FunctionSyntax {
public:
  explicit FunctionSyntax(const clang::FunctionDecl &function);

  /// The user's function whose body has that place. May be null.
  static const clang::FunctionDecl *functionAt(const TranslationUnit &unit,
                                               const Location &where);

  /// Skips a pragma. Null for the function's body.
  const clang::Stmt *parentOf(const clang::Stmt &part) const;
  bool holds(const clang::Stmt &outer, const clang::Stmt &inner) const;
  /// The whole statement that `part` is, or is in.
  const clang::Stmt *statementOf(const clang::Stmt &part) const;
  /// The block that a statement is in; the statement itself if it is a body
  /// with no braces.
  const clang::Stmt &blockOf(const clang::Stmt &statement) const;
  const clang::Stmt *loopAround(const clang::Stmt &part) const;

  Location placeOf(const clang::Stmt &part) const;
  /// The element whose text starts there.
  const MemoryUse *useAt(const Location &where) const;
  /// The innermost statement whose text has that place.
  const clang::Stmt *statementAt(const Location &where) const;

  /// The value of a local variable that never changes; null for any other.
  const clang::Expr *valueOf(const clang::VarDecl *variable) const;
  /// `expression`, or if that is such a variable, its value.
  const clang::Expr *resolve(const clang::Expr *expression) const;
  static std::vector<const clang::DeclRefExpr *>
  usesOf(const clang::VarDecl &variable, const clang::Stmt &within);
  /// Whether code from `scope` on means something else by the variable's name.
  /// That would change if the declaration moved above `scope`.
  bool hasLaterNamesake(const clang::VarDecl &variable,
                        const clang::Stmt &scope) const;
  Sources sourcesOf(const clang::Expr &expression) const;

  /// Of integer arithmetic on constants, arguments and the launch's shape.
  std::optional<int64_t> evaluate(const clang::Expr &expression,
                                  const Launch &launch) const;

  const clang::FunctionDecl &function;
  const clang::ASTContext &ast;
  const clang::CompoundStmt &body;
  const Effects effects;

private:
  clang::ParentMap parents;
  /// All that is assigned to each variable, and the conditions of that.
  llvm::DenseMap<const clang::VarDecl *, std::vector<const clang::Expr *>>
      inputs;
};

/// That of an `if` or a loop; null for anything else.
const clang::Expr *conditionOf(const clang::Stmt &statement);
/// Null unless it is a `for` or a `while`.
const clang::Stmt *bodyOfLoop(const clang::Stmt &statement);

} // namespace warptidy

#endif
