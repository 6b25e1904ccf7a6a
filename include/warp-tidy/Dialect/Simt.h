//===- Simt.h - The simt dialect ------------------------------------------===//

#ifndef WARP_TIDY_DIALECT_SIMT_H
#define WARP_TIDY_DIALECT_SIMT_H

#include "mlir/Bytecode/BytecodeOpInterface.h"
#include "mlir/IR/Builders.h"
#include "mlir/IR/BuiltinTypes.h"
#include "mlir/IR/Dialect.h"
#include "mlir/IR/OpDefinition.h"
#include "mlir/IR/OpImplementation.h"
#include "mlir/Interfaces/InferTypeOpInterface.h"
#include "mlir/Interfaces/SideEffectInterfaces.h"

#include "SimtDialect.h.inc"
#include "SimtEnums.h.inc"
#define GET_OP_CLASSES
#include "SimtOps.h.inc"

namespace warptidy::simt {

/// On a kernel's argument: its name in the source.
constexpr llvm::StringLiteral NameAttr = "simt.name";
/// On a kernel's argument: it points to a buffer of its own.
constexpr llvm::StringLiteral PointerAttr = "simt.pointer";
/// On a kernel's argument: no other pointer reaches its buffer.
constexpr llvm::StringLiteral RestrictAttr = "simt.restrict";
/// On a load: nothing writes what it reads while the kernel runs.
constexpr llvm::StringLiteral ReadOnlyAttr = "simt.read_only";
/// On an access: it is volatile or atomic, so each one is meant to be made.
constexpr llvm::StringLiteral VolatileAttr = "simt.volatile";
/// On a loop's `simt.branch`: how many trips its pragma puts together.
constexpr llvm::StringLiteral UnrollAttr = "simt.unroll";
/// On a kernel's argument: the least and the most that its asserts allow.
constexpr llvm::StringLiteral RangeAttr = "simt.range";
/// On a branching operation: the site of the `simt.branch` that it acts on.
constexpr llvm::StringLiteral SiteAttr = "simt.site";
/// On an access: a lane's values are not the bytes at its own address.
constexpr llvm::StringLiteral MatrixAttr = "simt.matrix";

/// On an atomic: what it does, as LLVM's `atomicrmw` names it, or "cmpxchg".
constexpr llvm::StringLiteral UpdateAttr = "simt.update";
/// The callee of a `simt.opaque` that marks the start of a source line.
constexpr llvm::StringLiteral StatementMarker = "statement";

/// Adds every dialect that a kernel is made of.
void registerKernelDialects(mlir::DialectRegistry &registry);

} // namespace warptidy::simt

#endif
