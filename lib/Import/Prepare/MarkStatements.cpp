//===- MarkStatements.cpp - Marks each source line, for a trace -----------===//

#include "Placeholders.h"
#include "Steps.h"

#include "warp-tidy/Dialect/Simt.h"
#include "warp-tidy/Import/Prepare.h"

#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace warptidy {
namespace {

/// Clang also gives lines to the ends of scopes, and to the copies of a
/// function's arguments.
bool doesWork(const Instruction &instruction) {
  const auto *intrinsic = dyn_cast<IntrinsicInst>(&instruction);
  return instruction.getDebugLoc() && instruction.getDebugLoc().getLine() &&
         !isa<PHINode, AllocaInst, LoadInst, CastInst>(instruction) &&
         !instruction.isTerminator() &&
         !(intrinsic && intrinsic->isAssumeLikeIntrinsic());
}

void markStatements(Module &module, const std::set<std::string> &systemFiles) {
  for (Function &function : module) {
    const DISubprogram *scope = function.getSubprogram();
    if (!scope || systemFiles.count(normalisedPath(scope->getFilename())))
      continue;
    for (BasicBlock &block : function) {
      unsigned line = 0;
      for (Instruction &instruction : block) {
        if (!doesWork(instruction) ||
            instruction.getDebugLoc().getLine() == line)
          continue;
        line = instruction.getDebugLoc().getLine();
        IRBuilder<> builder(&instruction);
        auto *marker = cast<CallInst>(emitOpaque(
            builder,
            {simt::StatementMarker.str(), Variation::ByLane, Pipe::Control, 0},
            builder.getVoidTy(), {}));
        marker->setConvergent();
        marker->addFnAttr(Attribute::NoMerge);
      }
    }
  }
}

} // namespace

void prepareForTrace(Module &module, const std::set<std::string> &systemFiles) {
  markStatements(module, systemFiles);
  prepare(module, prepareSteps().take_until([](const PrepareStep &step) {
    return step.run == unrollLoops;
  }));
  prepare(module, prepareSteps().take_back());
}

} // namespace warptidy
