//===- UserCode.cpp - The declarations in the user's own files ------------===//

#include "warp-tidy/Frontend/UserCode.h"

#include "warp-tidy/Frontend/Spellings.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/AST/DynamicRecursiveASTVisitor.h"

using namespace clang;

namespace warptidy {
namespace {

class Collector : public DynamicRecursiveASTVisitor {
public:
  explicit Collector(const SourceManager &sources) : sources(sources) {
    ShouldVisitTemplateInstantiations = true;
    ShouldVisitImplicitCode = true;
  }

  bool TraverseDecl(Decl *declaration) override {
    if (!declaration || (!isa<TranslationUnitDecl>(declaration) &&
                         !isUserCode(sources, declaration->getLocation())))
      return true;
    return DynamicRecursiveASTVisitor::TraverseDecl(declaration);
  }

  bool VisitFunctionDecl(FunctionDecl *function) override {
    if (!function->doesThisDeclarationHaveABody() ||
        !seen.insert(function).second)
      return true;
    if (!function->isDependentContext())
      code.functions.push_back(function);
    else if (isKernel(*function))
      code.kernelTemplates.push_back(function);
    return true;
  }

  UserCode code;

private:
  const SourceManager &sources;
  llvm::DenseSet<const FunctionDecl *> seen;
};

} // namespace

UserCode findUserCode(ASTContext &context) {
  Collector collector(context.getSourceManager());
  collector.TraverseAST(context);
  return std::move(collector.code);
}

bool isKernel(const FunctionDecl &function) {
  return function.hasAttr<CUDAGlobalAttr>();
}

bool isDeviceCode(const FunctionDecl &function) {
  return isKernel(function) || function.hasAttr<CUDADeviceAttr>();
}

} // namespace warptidy
