//===- Library.h - What NVIDIA's functions and instructions do ------------===//
//
// Each `lower` function emits a call's meaning at the builder's position, and
// returns its result: any value for a void call, null for one it leaves alone.
//
//===----------------------------------------------------------------------===//

#ifndef WARP_TIDY_IMPORT_NVPTX_LIBRARY_H
#define WARP_TIDY_IMPORT_NVPTX_LIBRARY_H

#include "Placeholders.h"

#include "llvm/ADT/StringMap.h"

#include <array>

namespace warptidy {

constexpr unsigned MatrixRowBytes = 16, MatrixRows = 8;

/// `name` is without its `__nv_`.
llvm::Value *lowerLibdevice(llvm::IRBuilder<> &builder, llvm::CallInst &call,
                            llvm::StringRef name);

/// `name` is without its `llvm.nvvm.`.
llvm::Value *lowerNvvm(llvm::IRBuilder<> &builder, llvm::CallInst &call,
                       llvm::StringRef name);

using PtxRegisters = llvm::StringMap<llvm::Value *>;

/// `lasting` holds what one asm statement leaves to the next: the carry flag,
/// and the registers that it declares outside braces.
llvm::Value *lowerInlinePtx(llvm::IRBuilder<> &builder, llvm::CallInst &call,
                            PtxRegisters &lasting);

/// `mode` is "ballot", "all", "any" or "uni". The operands are the predicate,
/// after the mask if there is one.
llvm::Value *emitVote(llvm::IRBuilder<> &builder, llvm::StringRef mode,
                      llvm::ArrayRef<llvm::Value *> operands);

/// The lanes that `match` gives, and for `match.all` its predicate.
std::pair<llvm::Value *, llvm::Value *> emitMatch(llvm::IRBuilder<> &builder,
                                                  llvm::Value *mask,
                                                  llvm::Value *value,
                                                  bool wantsAll);

/// dp4a or, if the first operand `hasHalves`, dp2a with two of the second's
/// bytes.
llvm::Value *emitDotProduct(llvm::IRBuilder<> &builder,
                            std::array<llvm::Value *, 3> operands,
                            bool hasHalves, bool takesHighBytes,
                            std::array<bool, 2> areSigned);

/// The value of a PTX special register such as "lanemask_lt", or null.
llvm::Value *emitSpecialRegister(llvm::IRBuilder<> &builder,
                                 llvm::StringRef name);

/// How a special register that we do not compute varies.
Variation variationOfRegister(llvm::StringRef name);

/// The upper half of a product.
llvm::Value *emitHighProduct(llvm::IRBuilder<> &builder, llvm::Value *a,
                             llvm::Value *b, bool isSigned);

/// The work of a matrix product named like "mma.m16n8k8.row.col.tf32", for one
/// warp and in units of TensorUnitFmas.
unsigned tensorUnits(llvm::StringRef name);

/// That of a `tcgen05.mma`, for all the SMs that share it.
unsigned tensorUnitsOfDescriptor(uint32_t descriptor);

/// ldmatrix or stmatrix: the first 8 lanes a matrix each name a 16-byte row.
AccessCall matrixRows(llvm::IRBuilder<> &builder, AccessKind kind,
                      llvm::Value *address, unsigned matrices);

/// cp.async: a global load by the lanes that `read`, and a shared store by
/// those that `write`. Null stands for all.
void emitAsyncCopy(llvm::IRBuilder<> &builder, llvm::Value *to,
                   llvm::Value *from, unsigned bytes, llvm::Value *write,
                   llvm::Value *read);

/// AccessCall::update for PTX's name of an atomic's operation. `type` is the
/// first letter of PTX's name for its type.
llvm::StringRef updateCalled(llvm::StringRef name, char type);

} // namespace warptidy

#endif
