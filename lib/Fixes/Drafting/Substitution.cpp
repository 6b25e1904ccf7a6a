//===- Substitution.cpp - An expression, for another thread or trip -------===//

#include "Substitution.h"

using namespace clang;

namespace warptidy {

bool Substitution::mustExpand(const VarDecl &variable) const {
  if (hidden.contains(&variable))
    return true;
  if (!draft.syntax.effects.declared.contains(&variable) || !variable.getInit())
    return false;
  Sources sources = draft.syntax.sourcesOf(*variable.getInit());
  return llvm::any_of(variables,
                      [&](const auto &entry) {
                        return sources.variables.contains(entry.first);
                      }) ||
         llvm::any_of(indices, [&](const auto &entry) {
           return sources.indices.count(entry.first);
         });
}

std::string Substitution::fitted(const Expr &use,
                                 const std::string &text) const {
  const Stmt *part = &use, *parent = draft.syntax.parentOf(use);
  while (isa<ImplicitCastExpr>(parent))
    parent = draft.syntax.parentOf(*(part = parent));
  const auto *binary = dyn_cast<BinaryOperator>(parent);
  const auto *element = dyn_cast<ArraySubscriptExpr>(parent);
  bool isSum = StringRef(text).find_first_of("?:<>&|^=") == StringRef::npos,
       isFree = !isa<Expr>(parent) || isa<ParenExpr, CallExpr>(parent) ||
                (element && element->getRHS() == part) ||
                (binary && isSum &&
                 (binary->getOpcode() == BO_Add || binary->isComparisonOp() ||
                  (binary->getOpcode() == BO_Sub && binary->getLHS() == part)));
  return isFree || StringRef(text).find_first_of(" +-*/%") == StringRef::npos
             ? text
             : "(" + text + ")";
}

std::map<const Expr *, std::string> Substitution::partsOf(const Stmt &code) {
  std::map<const Expr *, std::string> parts;
  for (const MemberExpr *index : Effects(&code).indices)
    if (auto found = indices.find(nameOfIndex(*index)); found != indices.end())
      parts[index] = fitted(*index, found->second);
  forEachPart(code, [&](const Stmt &part) {
    const auto *name = dyn_cast<DeclRefExpr>(&part);
    const VarDecl *variable = name ? variableOf(name) : nullptr;
    if (auto found = variables.find(variable); found != variables.end()) {
      parts[name] = fitted(*name, found->second);
    } else if (variable && mustExpand(*variable)) {
      const Expr *value = draft.syntax.valueOf(variable);
      if (value && !Effects(value).mentions(variable))
        parts[name] = fitted(*name, text(*value));
      else
        draft.refuse();
    }
  });
  return parts;
}

std::string Substitution::text(const Expr &expression) {
  return draft.textWith(expression, partsOf(expression));
}

} // namespace warptidy
