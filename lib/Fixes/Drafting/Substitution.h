//===- Substitution.h - An expression, for another thread or trip ---------===//

#ifndef WARP_TIDY_FIXES_DRAFTING_SUBSTITUTION_H
#define WARP_TIDY_FIXES_DRAFTING_SUBSTITUTION_H

#include "Draft.h"

namespace warptidy {

/// Writes expressions again with other text for some variables and indices. A
/// variable that is worked out from those gives way to its value.
class Substitution {
public:
  explicit Substitution(Draft &draft) : draft(draft) {}

  /// Each text must be fit to be a term of a sum.
  std::map<const clang::VarDecl *, std::string> variables;
  /// By name, such as "threadIdx.x".
  std::map<std::string, std::string> indices;
  /// These give way to their values too, as they are out of scope.
  VariableSet hidden;

  std::string text(const clang::Expr &expression);
  /// What to replace in `code`.
  std::map<const clang::Expr *, std::string> partsOf(const clang::Stmt &code);

private:
  bool mustExpand(const clang::VarDecl &variable) const;
  std::string fitted(const clang::Expr &use, const std::string &text) const;

  Draft &draft;
};

} // namespace warptidy

#endif
