//===- UserCode.h - The declarations in the user's own files --------------===//

#ifndef WARP_TIDY_FRONTEND_USERCODE_H
#define WARP_TIDY_FRONTEND_USERCODE_H

#include <vector>

namespace clang {
class ASTContext;
class FunctionDecl;
} // namespace clang

namespace warptidy {

struct UserCode {
  /// Definitions, with instantiations and lambdas but no template patterns.
  std::vector<clang::FunctionDecl *> functions;
  /// The patterns of kernel templates.
  std::vector<clang::FunctionDecl *> kernelTemplates;
};

UserCode findUserCode(clang::ASTContext &context);

bool isKernel(const clang::FunctionDecl &function);

/// A kernel, or a function that a kernel may call.
bool isDeviceCode(const clang::FunctionDecl &function);

} // namespace warptidy

#endif
