//===- ImportedKernel.h - A kernel that can be profiled for any launch ----===//

#ifndef WARP_TIDY_ENGINE_IMPORTEDKERNEL_H
#define WARP_TIDY_ENGINE_IMPORTEDKERNEL_H

#include "warp-tidy/Model/Profile.h"

#include "llvm/Support/Error.h"

#include <memory>

namespace llvm {
class Function;
} // namespace llvm

namespace mlir {
class Operation;
} // namespace mlir

namespace warptidy {

/// It needs nothing of Clang's or LLVM's once it is made.
class ImportedKernel {
public:
  /// `kernel` has been through `prepare`.
  static llvm::Expected<std::shared_ptr<const ImportedKernel>>
  import(llvm::Function &kernel, const SourceFacts &facts);
  ~ImportedKernel();

  /// One profile for each launch. The register counts are estimates.
  llvm::Error profile(const KernelFact &kernel, const SourceFacts &facts,
                      const Gpu &gpu, llvm::ArrayRef<LaunchFacts> launches,
                      std::vector<KernelProfile> &profiles) const;

  /// The func.func, for the executor.
  mlir::Operation *function() const;

private:
  struct Body;
  explicit ImportedKernel(std::unique_ptr<Body> body);
  std::unique_ptr<Body> body;
};

} // namespace warptidy

#endif
