//===- Prepare.h - Cleans up LLVM IR for import ---------------------------===//
//
// The aim is IR with the accesses that the machine will make and the branches
// that the user wrote. -O3 moves and merges both, and so does instcombine.
//
//===----------------------------------------------------------------------===//

#ifndef WARP_TIDY_IMPORT_PREPARE_H
#define WARP_TIDY_IMPORT_PREPARE_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

namespace llvm {
class Module;
} // namespace llvm

namespace warptidy {

class PassRunner;

struct PrepareStep {
  llvm::StringLiteral name;
  llvm::StringLiteral description;
  void (*run)(llvm::Module &, PassRunner &);
};

/// Every step, in the order in which they run.
llvm::ArrayRef<PrepareStep> prepareSteps();

void prepare(llvm::Module &module,
             llvm::ArrayRef<PrepareStep> steps = prepareSteps());

} // namespace warptidy

#endif
