//===- PtxMemory.cpp - PTX's accesses, lane by lane -----------------------===//

#include "PtxLowering.h"

#include "warp-tidy/Target/Cuda.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/IR/IntrinsicsNVPTX.h"

using namespace llvm;

namespace warptidy {
namespace {

/// The place among the operands, or their number if none is an address.
size_t placeOfAddress(const PtxInstruction &instruction) {
  return find_if(instruction.operands,
                 [](const PtxOperand &operand) { return operand.isAddress; }) -
         instruction.operands.begin();
}

} // namespace

std::optional<Space> PtxLowering::space() const {
  if (now->has("global"))
    return Space::Global;
  if (now->has("shared"))
    return Space::Shared;
  if (now->has("local"))
    return Space::Local;
  return now->has("const") ? std::optional(Space::Constant) : std::nullopt;
}

/// Null stands for true.
Value *PtxLowering::guarded(Value *predicate) {
  if (guard && predicate)
    return builder.CreateAnd(predicate, guard);
  return guard ? guard : predicate;
}

void PtxLowering::finishAccess(AccessCall access, unsigned bits,
                               bool isSigned) {
  size_t place = placeOfAddress(*now);
  access.predicate = guarded(access.predicate);
  access.values = sourcesFrom(place + 1);
  ArrayRef<std::string> targets =
      place ? ArrayRef(now->operands[0].items) : ArrayRef<std::string>();
  Value *loaded = emitAccess(
      builder, access, ArrayType::get(builder.getIntNTy(bits), targets.size()));
  for (auto [index, target] : enumerate(targets))
    write(target, builder.CreateExtractValue(loaded, index), isSigned);
}

bool PtxLowering::lowerAccess() {
  size_t place = placeOfAddress(*now);
  if (place == now->operands.size() || !width || now->has("param") ||
      now->has("bulk"))
    return false;
  AccessKind kind = now->has("atom") || now->has("red") ? AccessKind::Atomic
                    : now->has("st")                    ? AccessKind::Store
                                                        : AccessKind::Load;
  StringRef type = now->types().back();
  unsigned bits = ptxTypeBits(type), count = now->has("v8")   ? 8
                                             : now->has("v4") ? 4
                                             : now->has("v2") ? 2
                                                              : 1;
  unsigned bytes = bits * count / 8;
  if (!isPowerOf2_32(bytes) || bytes > cuda::WidestAccessBytes)
    return false;
  AccessCall access = {kind, bytes, space(), source(place, 64)};
  access.isOrdered =
      now->has("relaxed") || now->has("acquire") || now->has("release");
  if (kind == AccessKind::Atomic && count == 1 && bits >= 32 &&
      type.size() == 3)
    for (StringRef part : split(now->opcode, '.'))
      if (access.update.empty())
        access.update = updateCalled(part, type[0]);
  finishAccess(access, bits, type[0] == 's');
  return true;
}

bool PtxLowering::lowerMatrixAccess() {
  size_t place = placeOfAddress(*now);
  if (place == now->operands.size())
    return false;
  unsigned matrices = now->has("x4") ? 4 : now->has("x2") ? 2 : 1;
  finishAccess(
      matrixRows(
          builder, now->has("ldmatrix") ? AccessKind::Load : AccessKind::Store,
          source(place, 64), now->has("m16n16") ? 2 * matrices : matrices),
      32, /*isSigned=*/false);
  return true;
}

/// `cp.async [to], [from], bytes`, then perhaps the bytes to read or a
/// predicate that says to read none, and then perhaps a cache policy.
bool PtxLowering::lowerCopy() {
  if (now->has("bulk"))
    return lowerBulkCopy();
  if (!now->has("ca") && !now->has("cg"))
    return false;
  auto *bytes = dyn_cast<ConstantInt>(source(2, 32));
  if (!bytes || !is_contained({4U, 8U, 16U}, bytes->getZExtValue()))
    return false;
  Value *reads = nullptr;
  if (now->operands.size() >
      3U + StringRef(now->opcode).contains("cache_hint")) {
    Value *limit = source(3, now->operands[3].items[0][0] == '!' ? 1 : 0);
    reads = limit->getType()->isIntegerTy(1) ? builder.CreateNot(limit)
                                             : builder.CreateIsNotNull(limit);
  }
  Value *to = source(0, 64), *from = source(1, 64);
  emitAsyncCopy(builder, to, from, bytes->getZExtValue(), guard,
                guarded(reads));
  return true;
}

/// An address means the same in every space, and in every block of a cluster.
bool PtxLowering::lowerAddress() {
  if (!width)
    return false;
  Value *address = source(1, width);
  return result(now->has("mapa")
                    ? emitIntegerFunction(builder, "remote_address",
                                          address->getType(), address)
                    : address);
}

/// It is settled once inlining has shown where the pointer comes from.
bool PtxLowering::lowerSpaceTest() {
  Intrinsic::ID test =
      StringSwitch<Intrinsic::ID>(StringRef(now->opcode).split('.').second)
          .Case("global", Intrinsic::nvvm_isspacep_global)
          .Cases({"shared", "shared::cta"}, Intrinsic::nvvm_isspacep_shared)
          .Case("shared::cluster", Intrinsic::nvvm_isspacep_shared_cluster)
          .Case("const", Intrinsic::nvvm_isspacep_const)
          .Case("local", Intrinsic::nvvm_isspacep_local)
          .Default(Intrinsic::not_intrinsic);
  return test != Intrinsic::not_intrinsic &&
         result(builder.CreateIntrinsic(
             test,
             {builder.CreateIntToPtr(source(1, 64), builder.getPtrTy())}));
}

} // namespace warptidy
