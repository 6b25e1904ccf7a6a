//===- HeaderCache.h - The precompiled headers that suit a file -----------===//
//
// There are two layers. The base holds the prelude with the toolkit's headers,
// and serves every file whose flags cannot change it. On top of it lies the
// file's preamble: its opening #include lines, as far as they are sound and
// unedited.
//
//===----------------------------------------------------------------------===//

#ifndef WARP_TIDY_FRONTEND_PREAMBLE_HEADERCACHE_H
#define WARP_TIDY_FRONTEND_PREAMBLE_HEADERCACHE_H

#include "Precompile.h"

#include "warp-tidy/Frontend/Compile.h"

namespace clang {
class CompilerInstance;
class Decl;
} // namespace clang

namespace warptidy {

/// What a compiler is to load before it reads the rest of its file.
struct Chain {
  std::vector<const Layer *> layers;
  /// If there are any, make them and ask again.
  Repairs repairs;
  Renames renames;

  std::vector<llvm::MemoryBufferRef> files() const;
  /// The user's top-level declarations in it.
  std::vector<clang::Decl *>
  userDeclarations(clang::CompilerInstance &compiler) const;
  /// Call it before Clang looks for the errors that kernels reach.
  void restoreDeferredErrors(clang::CompilerInstance &compiler) const;
};

class HeaderCache {
public:
  explicit HeaderCache(Store store) : store(std::move(store)) {}

  /// Finds or makes the layers, and changes `invocation` to load them. All that
  /// they rest on goes to the job's log. `overrides` are the job's, with
  /// any repairs.
  Chain attach(const CompileJob &job, const Overrides &overrides,
               bool mayRepair, clang::CompilerInvocation &invocation);

private:
  const Layer &obtain(const clang::CompilerInvocation &invocation,
                      llvm::StringRef text, const Chain &below,
                      const Overrides &repaired);
  const Layer *attachBase(const CompileJob &job,
                          clang::CompilerInvocation &invocation);

  Store store;
  /// By key. The proof of a fix reads the same headers again.
  std::map<std::string, Layer> loaded;
};

} // namespace warptidy

#endif
