//===- FloatSuffixes.cpp - Makes an expression's constants float ----------===//

#include "Editor.h"

#include "warp-tidy/Frontend/HostSyntax.h"
#include "warp-tidy/Frontend/Promotions.h"

#include "clang/AST/DeclTemplate.h"
#include "clang/Basic/SourceManager.h"

using namespace clang;

namespace warptidy {
namespace {

bool isDouble(const Expr &value) {
  return value.getType()->isSpecificBuiltinType(BuiltinType::Double);
}

class Rewriter {
public:
  Rewriter(const Case &subject, Editor &editor, const FunctionDecl &function)
      : subject(subject), editor(editor),
        isTemplate(function.getTemplateInstantiationPattern()) {}

  void rewrite(const Expr &whole) {
    bool hasAlias = false;
    // Another instance may be in double, and must keep every digit.
    forEachStatement(const_cast<Expr *>(&whole), [&](Stmt &part) {
      const auto *value = dyn_cast<Expr>(&part);
      const auto *given =
          value ? value->getType()->getAs<SubstTemplateTypeParmType>()
                : nullptr;
      hasAlias |= value && value->getType()->isRealFloatingType() &&
                  !isa<BuiltinType>(value->getType().getTypePtr());
      if (given && value->getType()->isRealFloatingType() &&
          given->getReplacedParameter()->getIdentifier())
        type = given->getReplacedParameter()->getName();
    });
    // An alias such as `typename Traits::Real` names no parameter.
    if (isTemplate && type.empty() && hasAlias)
      editor.refuse();
    visit(whole);
  }

private:
  void visit(const Expr &part) {
    const auto *call = dyn_cast<CallExpr>(&part);
    bool isConstant = isDouble(part) && isa<FloatingLiteral, DeclRefExpr>(part);
    bool isMacro =
        part.getBeginLoc().isMacroID() && isDouble(part) &&
        !isa<ImplicitCastExpr>(part) &&
        subject.ast.getSourceManager().getExpansionLoc(part.getBeginLoc()) ==
            subject.ast.getSourceManager().getExpansionLoc(part.getEndLoc()) &&
        part.isEvaluatable(subject.ast);
    if (isa<FloatingLiteral>(part) && isConstant && !isMacro && type.empty())
      return editor.wrap(part.getSourceRange(), "", "f");
    if (isConstant || isMacro)
      return editor.wrap(part.getSourceRange(),
                         (type.empty() ? "float" : type) + "(", ")");
    // With an integer among its arguments, the overload would stay double.
    if (call && isDouble(*call) && type.empty() && hasFloatTwin(*call))
      editor.replace(call->getCallee()->getSourceRange(),
                     calleeName(*call) + "f");
    for (const Stmt *child : part.children())
      if (const auto *operand = dyn_cast_or_null<Expr>(child);
          operand && isDouble(*operand))
        visit(*operand);
  }

  bool hasFloatTwin(const CallExpr &call) const {
    // `find` would miss a name that is still in the precompiled headers.
    auto &twin = subject.ast.Idents.get((calleeName(call) + "f").str());
    return !subject.ast.getTranslationUnitDecl()->lookup(&twin).empty();
  }

  const Case &subject;
  Editor &editor;
  bool isTemplate;
  StringRef type;
};

} // namespace

/// All of a function's accidents go in one fix: a function often has dozens,
/// and each fix costs a proof.
void addFloatSuffixes(const Case &subject, Proposal &proposal) {
  const SourceManager &sources = subject.ast.getSourceManager();
  std::set<Location> running;
  for (const KernelProfile &profile : subject.profiles)
    for (const Promotion &promotion : profile.promotions)
      running.insert(promotion.site.where);
  Editor editor(subject);
  std::set<Location> edited;
  for (FunctionDecl *function : subject.code.functions) {
    if (!locateSpan(sources, function->getBody()->getSourceRange())
             .contains(subject.finding.where))
      continue;
    for (const Expr *whole : findAccidents(subject.ast, *function)) {
      Location where = spell(subject.ast, *whole->IgnoreParens()).where;
      Editor trial(subject);
      Rewriter(subject, trial, *function).rewrite(*whole);
      if (running.count(where) && !trial.isRefused()) {
        Rewriter(subject, editor, *function).rewrite(*whole);
        edited.insert(where);
      }
    }
  }
  if (!edited.count(subject.finding.where))
    return;
  if (Candidate *candidate = editor.offer(
          proposal, Safety::Unsafe,
          Twine("make the constants and calls float") +
              (edited.size() > 1
                   ? " in this function's " + std::to_string(edited.size()) +
                         " such expressions"
                   : "") +
              ", which may change the last digits",
          subject.finding.where))
    candidate->fix.scope.changesRounding = true;
}

} // namespace warptidy
