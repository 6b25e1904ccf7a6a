//===- Errors.h - Which compile errors reach which kernels ----------------===//
//
// Clang rejects some code that nvcc accepts, so an error outside device code
// does not stop the analysis. But errors lose code without a trace: a bad
// statement can leave a clean-looking AST. So a kernel is analysed only if no
// error lies in anything that it uses, and every other error is still shown.
//
//===----------------------------------------------------------------------===//

#ifndef WARP_TIDY_FRONTEND_PARSE_ERRORS_H
#define WARP_TIDY_FRONTEND_PARSE_ERRORS_H

#include "Repairs.h"

#include "warp-tidy/Result/Result.h"

#include "clang/Basic/Diagnostic.h"

#include <set>

namespace clang {
class CompilerInstance;
class Decl;
class FunctionDecl;
} // namespace clang

namespace warptidy {

struct CompileError {
  clang::SourceLocation location;
  /// In the user's code, if the error or the path to it lies there.
  Note shown;
  /// The function that was being read or instantiated, if any.
  const clang::FunctionDecl *function = nullptr;
  bool isFatal = false;
  bool isSyntax = false;
  /// As the #include spells it, if that is the error.
  std::string missingHeader;
};

/// Errors in code that nvcc accepts, where Clang's recovery loses nothing.
bool isHarmless(unsigned id);

class ErrorLog : public clang::DiagnosticConsumer {
public:
  void watch(clang::CompilerInstance &instance) { compiler = &instance; }
  void HandleDiagnostic(clang::DiagnosticsEngine::Level level,
                        const clang::Diagnostic &diagnostic) override;

  std::vector<CompileError> errors;
  Repairs repairs;

private:
  clang::CompilerInstance *compiler = nullptr;
  bool notesBelongToLast = false;
  bool lastIsInUserCode = false;
};

class ErrorReach {
public:
  explicit ErrorReach(llvm::ArrayRef<CompileError> errors) : errors(errors) {}

  /// Whether `declaration`, and all that it uses, is free of errors. If not,
  /// `cause` is set to one of them where that is known.
  bool isSound(const clang::Decl &declaration,
               const CompileError **cause = nullptr);

  /// Whether `isSound` has met `error` in a discarded arm of an `if constexpr`.
  bool wasDiscarded(const CompileError &error) const {
    return discarded.count(&error);
  }

private:
  struct Uses {
    bool isBroken = false;
    const CompileError *cause = nullptr;
    std::vector<const clang::Decl *> declarations;
  };

  const Uses &usesOf(const clang::Decl &declaration);
  const CompileError *errorInside(const clang::Decl &declaration);

  llvm::ArrayRef<CompileError> errors;
  std::map<const clang::Decl *, Uses> known;
  std::set<const CompileError *> discarded;
};

} // namespace warptidy

#endif
