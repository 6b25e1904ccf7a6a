//===- Nvvm.cpp - NVVM's intrinsics ---------------------------------------===//
//
// Indices, barriers, shuffles and ballots are left for the translator. The
// rest becomes one of those, arithmetic, an access or an unknown.
//
//===----------------------------------------------------------------------===//

#include "Library.h"

#include "warp-tidy/Target/Cuda.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/IR/IntrinsicsNVPTX.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace warptidy {
namespace {

unsigned bytesOf(const CallInst &call, Type *type) {
  return call.getDataLayout().getTypeStoreSize(type);
}

Value *pairOf(IRBuilder<> &builder, Type *type,
              std::pair<Value *, Value *> parts) {
  return builder.CreateInsertValue(
      builder.CreateInsertValue(PoisonValue::get(type), parts.first, 0),
      parts.second, 1);
}

/// Those that CUDA's own functions call.
Value *lowerInteger(IRBuilder<> &builder, CallInst &call, StringRef name) {
  SmallVector<Value *> x(call.args());
  if (name == "fns" || name == "prmt")
    return emitIntegerFunction(builder,
                               name == "fns" ? "find_set_bit" : "permute_bytes",
                               call.getType(), x);
  if (name.starts_with("mapa"))
    return emitIntegerFunction(builder, "remote_address", call.getType(), x[0]);
  if (!name.starts_with("idp"))
    return nullptr;
  bool hasHalves = name.starts_with("idp2a");
  return emitDotProduct(builder, {x[0], x[1], x.back()}, hasHalves,
                        hasHalves && x[2] == builder.getTrue(),
                        {name.contains(".s."), name.ends_with(".s")});
}

Value *lowerAccess(IRBuilder<> &builder, CallInst &call, StringRef name) {
  SmallVector<Value *> x(call.args());
  Type *type = call.getType();
  if (name.consume_front("atomic.")) {
    AccessCall atomic = {
        AccessKind::Atomic,      bytesOf(call, type), {}, x[0], nullptr,
        {x.begin() + 1, x.end()}};
    // The names of `min` and `max` do not tell whether they are signed.
    atomic.update = updateCalled(name.split('.').first,
                                 type->isFloatingPointTy() ? 'f' : 'b');
    return emitAccess(builder, atomic, type);
  }
  if (name.starts_with("ldu.global."))
    return emitAccess(
        builder, {AccessKind::Load, bytesOf(call, type), Space::Global, x[0]},
        type);
  if (name.starts_with("ldmatrix.") || name.starts_with("stmatrix.")) {
    AccessCall rows = matrixRows(
        builder, name[0] == 'l' ? AccessKind::Load : AccessKind::Store, x[0],
        name.split(".x").second[0] - '0');
    rows.values.assign(x.begin() + 1, x.end());
    return emitAccess(builder, rows, type);
  }
  if (unsigned bytes = 0;
      name.starts_with("cp.async.c") && !name.split("shared.global.")
                                             .second.split('.')
                                             .first.getAsInteger(10, bytes)) {
    emitAsyncCopy(builder, x[0], x[1], bytes, nullptr,
                  x.size() > 2 ? builder.CreateIsNotNull(x[2]) : nullptr);
    return builder.getTrue();
  }
  return nullptr;
}

Opaque describe(const CallInst &call, StringRef name) {
  Opaque opaque{name.str(), call.doesNotAccessMemory() && call.arg_size() > 0
                                ? Variation::WithOperands
                                : Variation::ByLane};
  if (name.starts_with("mma.") || name.contains(".mma.")) {
    opaque.pipe = Pipe::Tensor;
    opaque.instructions = tensorUnits(name);
    opaque.variation = Variation::ByLane;
  } else if (name.starts_with("read.ptx.sreg.")) {
    opaque.variation = variationOfRegister(name.split("sreg.").second);
  } else if (name.starts_with("redux.")) {
    opaque.variation = Variation::ByWarp;
  } else if (name.contains(".approx")) {
    opaque.pipe = Pipe::Special;
  } else if (!call.doesNotAccessMemory()) {
    opaque.pipe = Pipe::Memory;
  } else if (call.getType()->isFPOrFPVectorTy()) {
    opaque.pipe = call.getType()->isDoubleTy() ? Pipe::Fp64 : Pipe::Fp32;
  }
  return opaque;
}

} // namespace

unsigned tensorUnits(StringRef name) {
  uint64_t fmas = 0, bits = 16;
  for (StringRef part : split(name, '.')) {
    // The operands' type sets the rate; an accumulator's type is never here.
    bits = StringSwitch<uint64_t>(part)
               .Case("f64", 256)
               .Case("tf32", 32)
               .Cases({"s8", "u8", "e4m3", "e5m2"}, 8)
               .Cases({"s4", "u4"}, 4)
               .Case("b1", 1)
               .Default(bits);
    uint16_t m = 0, n = 0, k = 0;
    if (part.consume_front("m") && !part.consumeInteger(10, m) &&
        part.consume_front("n") && !part.consumeInteger(10, n) &&
        part.consume_front("k") && !part.consumeInteger(10, k))
      fmas = uint64_t{m} * n * k;
  }
  // Four warps share a warpgroup's product.
  unsigned warps = name.starts_with("wgmma") ? 4 : 1;
  return std::max<uint64_t>(fmas * bits / 16 / TensorUnitFmas / warps, 1);
}

/// Whatever the type, a row of the operands has the bytes of 16 halves.
unsigned tensorUnitsOfDescriptor(uint32_t descriptor) {
  unsigned n = (descriptor >> 17 & 63) * 8, m = (descriptor >> 24 & 31) * 16;
  return std::max(m * n * 16 / TensorUnitFmas, 1U);
}

AccessCall matrixRows(IRBuilder<> &builder, AccessKind kind, Value *address,
                      unsigned matrices) {
  AccessCall access{kind, MatrixRowBytes, Space::Shared, address};
  access.isMatrix = true;
  if (matrices * MatrixRows < cuda::WarpLanes)
    access.predicate = builder.CreateICmpULT(
        emitLane(builder), builder.getInt32(matrices * MatrixRows));
  return access;
}

StringRef updateCalled(StringRef name, char type) {
  return StringSwitch<StringRef>(name)
      .Case("add", type == 'f' ? "fadd" : "add")
      .Case("min", type == 's'   ? "min"
                   : type == 'u' ? "umin"
                                 : "")
      .Case("max", type == 's'   ? "max"
                   : type == 'u' ? "umax"
                                 : "")
      .Cases({"and", "or", "xor"}, name)
      .Case("exch", "xchg")
      .Case("inc", "uinc_wrap")
      .Case("dec", "udec_wrap")
      .Case("cas", "cmpxchg")
      .Default("");
}

void emitAsyncCopy(IRBuilder<> &builder, Value *to, Value *from, unsigned bytes,
                   Value *write, Value *read) {
  emitAccess(builder, {AccessKind::Load, bytes, Space::Global, from, read},
             builder.getVoidTy());
  emitAccess(builder, {AccessKind::Store, bytes, Space::Shared, to, write},
             builder.getVoidTy());
}

Value *emitVote(IRBuilder<> &builder, StringRef mode,
                ArrayRef<Value *> operands) {
  Value *mask = operands.size() == 2 ? operands[0] : builder.getInt32(0);
  auto ballot = [&](Value *predicate) {
    return builder.CreateIntrinsic(Intrinsic::nvvm_vote_ballot_sync,
                                   {mask, predicate});
  };
  if (mode.starts_with("ballot"))
    return ballot(operands.back());
  Value *none = builder.CreateIsNull(ballot(operands.back()));
  if (mode.starts_with("any"))
    return builder.CreateNot(none);
  Value *all = builder.CreateIsNull(ballot(builder.CreateNot(operands.back())));
  return mode.starts_with("all") ? all : builder.CreateOr(all, none);
}

std::pair<Value *, Value *> emitMatch(IRBuilder<> &builder, Value *mask,
                                      Value *value, bool wantsAll) {
  Value *alike = builder.CreateIntrinsic(
      value->getType()->isIntegerTy(64) ? Intrinsic::nvvm_match_any_sync_i64
                                        : Intrinsic::nvvm_match_any_sync_i32,
      {mask, value});
  if (!wantsAll)
    return {alike, nullptr};
  Value *areAll = builder.CreateICmpEQ(
      alike, emitVote(builder, "ballot", {mask, builder.getTrue()}));
  return {builder.CreateSelect(areAll, alike, builder.getInt32(0)), areAll};
}

Value *emitDotProduct(IRBuilder<> &builder, std::array<Value *, 3> operands,
                      bool hasHalves, bool takesHighBytes,
                      std::array<bool, 2> areSigned) {
  auto [a, b, c] = operands;
  return emitIntegerFunction(
      builder,
      !hasHalves       ? "dot_bytes"
      : takesHighBytes ? "dot_high_bytes"
                       : "dot_low_bytes",
      c->getType(),
      {a, b, c, builder.getInt8(areSigned[0] + 2 * areSigned[1])});
}

Value *lowerNvvm(IRBuilder<> &builder, CallInst &call, StringRef name) {
  SmallVector<Value *> x(call.args());
  if (name.starts_with("read.ptx.sreg."))
    if (Value *value = emitSpecialRegister(builder, name.split("sreg.").second))
      return value;
  if (name == "reflect")
    return builder.getInt32(0);
  if (name == "activemask")
    return emitVote(builder, "ballot", {builder.getTrue()});
  if (name.starts_with("vote."))
    return emitVote(builder, name.split('.').second, x);
  if (name.starts_with("match.all."))
    return pairOf(builder, call.getType(),
                  emitMatch(builder, x[0], x[1], true));
  if (name == "exit" || name.starts_with("shfl.") ||
      name.starts_with("barrier.cta.") || name == "bar.warp.sync" ||
      name.starts_with("match.any.") ||
      (name.starts_with("redux.") && call.getType()->isIntegerTy()) ||
      name.starts_with("isspacep."))
    return nullptr;
  // These wait until inlining has shown their pointers' spaces.
  if (name.starts_with("wmma.") && !name.contains(".mma."))
    return nullptr;
  // Their results stay unknown, but their lanes must still meet.
  if (name.starts_with("redux."))
    builder.CreateIntrinsic(Intrinsic::nvvm_bar_warp_sync, {x[1]});
  if (Value *result = lowerInteger(builder, call, name))
    return result;
  if (Value *result = lowerAccess(builder, call, name))
    return result;
  return emitOpaque(builder, describe(call, name), call.getType(), x);
}

} // namespace warptidy
