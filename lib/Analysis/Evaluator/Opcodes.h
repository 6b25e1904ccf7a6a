//===- Opcodes.h - The operations that the evaluator can run --------------===//

#ifndef WARP_TIDY_ANALYSIS_EVALUATOR_OPCODES_H
#define WARP_TIDY_ANALYSIS_EVALUATOR_OPCODES_H

#include "Program.h"

namespace warptidy {

std::optional<Opcode> opcodeOf(mlir::Operation *op);

/// The step that computes `op`'s result, if it has an opcode or is one of the
/// dialect's functions.
std::optional<Step> stepOf(mlir::Operation *op,
                           const llvm::DenseMap<mlir::Value, Slot> &slots);

uint64_t bitsOfConstant(mlir::Operation *constant);

uint8_t bitsOf(mlir::Value value);

/// See AccessSite::neededBytes.
uint32_t neededBytesOf(simt::AccessOp access);

/// Names the first operation that the evaluator could not run, if there is one.
std::optional<llvm::StringRef> findUnsupported(mlir::func::FuncOp kernel);

} // namespace warptidy

#endif
