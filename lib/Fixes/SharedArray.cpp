//===- SharedArray.cpp - Whether code relies on a shared array's layout ---===//

#include "SharedArray.h"

#include "warp-tidy/Frontend/HostSyntax.h"

#include "clang/AST/ParentMap.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Lex/Lexer.h"

using namespace clang;

namespace warptidy {
namespace {

/// `a[0][i]` is how all of an array is cleared; a thread's index is left to the
/// proof, which sees whether it stays in the row.
bool mayBeFlat(const ASTContext &ast, const ArraySubscriptExpr &element) {
  if (!rowOf(element).isIntegerConstantExpr(ast) ||
      element.getIdx()->isIntegerConstantExpr(ast))
    return false;
  const Expr *column = element.getIdx()->IgnoreParenImpCasts();
  const auto *name = dyn_cast<DeclRefExpr>(column);
  const auto *variable = name ? dyn_cast<VarDecl>(name->getDecl()) : nullptr;
  if (variable && variable->getInit() &&
      isa<FunctionDecl>(variable->getDeclContext()) &&
      !changedIn(cast<FunctionDecl>(variable->getDeclContext())->getBody())
           .contains(variable))
    column = variable->getInit()->IgnoreParenImpCasts();
  return axisOf(*column, "threadIdx").empty();
}

/// A library's operators and atomics use just the element that they are given.
bool usesOnlyItsArgument(const Stmt *user, const SourceManager &sources,
                         bool isByAddress) {
  const FunctionDecl *callee = nullptr;
  if (const auto *call = dyn_cast_or_null<CallExpr>(user))
    callee = call->getDirectCallee();
  else if (const auto *construction = dyn_cast_or_null<CXXConstructExpr>(user))
    callee = construction->getConstructor();
  if (!callee ||
      (isUserCode(sources, callee->getLocation()) && !callee->isTrivial()))
    return false;
  if (isByAddress)
    return callee->getIdentifier() && callee->getName().starts_with("atomic");
  return !callee->getReturnType()->isPointerType() &&
         (!callee->getReturnType()->isReferenceType() ||
          callee->isOverloadedOperator());
}

/// Whether the lvalue `place` is only read or written where it stands.
bool isUsedInPlace(const Stmt &place, const ParentMap &parents,
                   const SourceManager &sources) {
  const Stmt *user = parents.getParent(&place);
  if (const auto *conversion = dyn_cast_or_null<ImplicitCastExpr>(user))
    return conversion->getCastKind() == CK_LValueToRValue ||
           (conversion->getCastKind() == CK_NoOp &&
            isUsedInPlace(*user, parents, sources));
  if (const auto *unary = dyn_cast_or_null<UnaryOperator>(user)) {
    if (unary->getOpcode() == UO_AddrOf)
      return usesOnlyItsArgument(
          parents.getParentIgnoreParenImpCasts(const_cast<Stmt *>(user)),
          sources, true);
    return unary->isPostfix() || isUsedInPlace(*user, parents, sources);
  }
  if (const auto *member = dyn_cast_or_null<MemberExpr>(user);
      member && !isa<FieldDecl>(member->getMemberDecl()))
    return usesOnlyItsArgument(parents.getParent(user), sources, false);
  // These pass the lvalue on.
  if (isa_and_nonnull<ParenExpr, MemberExpr, BinaryOperator,
                      ConditionalOperator, ExprWithCleanups>(user))
    return !cast<Expr>(user)->isLValue() ||
           isUsedInPlace(*user, parents, sources);
  if (isa_and_nonnull<Expr>(user))
    return usesOnlyItsArgument(user, sources, false) &&
           (!cast<Expr>(user)->isLValue() ||
            isUsedInPlace(*user, parents, sources));
  return user && !isa<DeclStmt, ReturnStmt>(user);
}

class Finder {
public:
  explicit Finder(const Case &subject)
      : subject(subject), sources(subject.ast.getSourceManager()) {}

  SharedArray run(const Location &declared) {
    for (FunctionDecl *function : subject.code.functions) {
      std::optional<ParentMap> parents;
      forEachStatement(function->getBody(), [&](Stmt &statement) {
        const auto *name = dyn_cast<DeclRefExpr>(&statement);
        const auto *variable =
            name ? dyn_cast<VarDecl>(name->getDecl()) : nullptr;
        if (!variable || !variable->getType()->isArrayType() ||
            !(locateName(*variable) == declared))
          return;
        if (!parents)
          parents.emplace(function->getBody());
        if (!llvm::is_contained(array.declarations, variable))
          array.declarations.push_back(variable);
        addUse(*name, *parents);
      });
    }
    if (!array.declarations.empty())
      checkScope(*array.declarations[0]);
    return std::move(array);
  }

private:
  void rely(SourceLocation where, const Twine &how) {
    if (!array.reliance)
      array.reliance = {locate(sources, where), how.str()};
  }

  void addUse(const DeclRefExpr &name, const ParentMap &parents) {
    seen.insert(sources.getSpellingLoc(name.getLocation()));
    const Expr *place = &name;
    const ArraySubscriptExpr *element = nullptr;
    while (place->getType()->isArrayType()) {
      element = dyn_cast_or_null<ArraySubscriptExpr>(
          parents.getParentIgnoreParenImpCasts(const_cast<Expr *>(place)));
      if (!element || element->getBase()->IgnoreParenImpCasts() != place)
        return rely(name.getLocation(),
                    "this uses the array, or a row, as a whole");
      place = element;
    }
    if (!isa<ArraySubscriptExpr>(element->getBase()->IgnoreParenImpCasts()))
      return rely(name.getLocation(), "the array is flat");
    if (!isUsedInPlace(*element, parents, sources))
      return rely(name.getLocation(), "an element's address is passed on here");
    if (mayBeFlat(subject.ast, *element))
      return rely(name.getLocation(),
                  "this index may run past the end of its row");
    array.elements.push_back(element);
  }

  /// Code that this build leaves out, or that another file holds, may use it
  /// too.
  void checkScope(const VarDecl &variable) {
    const auto *function = dyn_cast<FunctionDecl>(variable.getDeclContext());
    SourceLocation begin = sources.getExpansionLoc(variable.getLocation());
    FileID file = sources.getFileID(begin);
    if (!function &&
        (file != sources.getMainFileID() ||
         (subject.job.flags.relocatable && variable.isExternallyVisible())))
      return rely(begin, "other files can use the array");
    if (variable.hasExternalStorage())
      return rely(begin, "the launch decides the array's size");
    SourceLocation end =
        function ? sources.getExpansionLoc(function->getBody()->getEndLoc())
                 : sources.getLocForEndOfFile(file);
    StringRef text = sources.getBufferData(file);
    Lexer lexer(sources.getLocForStartOfFile(file), subject.ast.getLangOpts(),
                text.begin(), text.begin() + sources.getFileOffset(begin),
                text.end());
    Token token;
    for (bool isLast = false; !isLast;) {
      isLast = lexer.LexFromRawLexer(token) || !(token.getLocation() < end);
      if (token.is(tok::raw_identifier) &&
          token.getRawIdentifier() == variable.getName() &&
          token.getLocation() != begin && !seen.contains(token.getLocation()))
        rely(token.getLocation(),
             "this use of its name is not part of the code that is analysed");
    }
  }

  const Case &subject;
  const SourceManager &sources;
  SharedArray array;
  llvm::DenseSet<SourceLocation> seen;
};

} // namespace

const Expr &rowOf(const ArraySubscriptExpr &element) {
  return *cast<ArraySubscriptExpr>(element.getBase()->IgnoreParenImpCasts())
              ->getIdx();
}

SharedArray findSharedArray(const Case &subject, const Location &declared) {
  return Finder(subject).run(declared);
}

} // namespace warptidy
