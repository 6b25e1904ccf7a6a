//===- Opcodes.cpp - The operations that the evaluator can run ------------===//

#include "Opcodes.h"

#include "Static/Structure.h"

#include "warp-tidy/Dialect/IntegerFunctions.h"
#include "warp-tidy/Dialect/RealFunctions.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "llvm/ADT/StringMap.h"

using namespace mlir;

namespace warptidy {

std::optional<Opcode> opcodeOf(Operation *op) {
  using O = Opcode;
  static const llvm::StringMap<Opcode> Opcodes = {
      {"arith.addi", O::Add},
      {"arith.subi", O::Sub},
      {"arith.muli", O::Mul},
      {"arith.divui", O::DivU},
      {"arith.divsi", O::DivS},
      {"arith.remui", O::RemU},
      {"arith.remsi", O::RemS},
      {"arith.shli", O::Shl},
      {"arith.shrui", O::ShrU},
      {"arith.shrsi", O::ShrS},
      {"arith.andi", O::And},
      {"arith.ori", O::Or},
      {"arith.xori", O::Xor},
      {"arith.minui", O::MinU},
      {"arith.minsi", O::MinS},
      {"arith.maxui", O::MaxU},
      {"arith.maxsi", O::MaxS},
      {"math.absi", O::Abs},
      {"math.ctpop", O::CountOnes},
      {"math.ctlz", O::LeadingZeros},
      {"math.cttz", O::TrailingZeros},
      {"arith.extui", O::Copy},
      {"arith.trunci", O::Copy},
      {"arith.bitcast", O::Copy},
      {"arith.index_castui", O::Copy},
      {"arith.extsi", O::ExtendSigned},
      {"simt.offset", O::Offset},
      {"arith.select", O::Select},
      {"arith.cmpi", O::Compare},
      {"arith.addf", O::AddF},
      {"arith.subf", O::SubF},
      {"arith.mulf", O::MulF},
      {"arith.divf", O::DivF},
      {"arith.negf", O::NegF},
      {"arith.minnumf", O::MinF},
      {"arith.maxnumf", O::MaxF},
      {"math.absf", O::AbsF},
      {"math.floor", O::Floor},
      {"math.ceil", O::Ceil},
      {"math.trunc", O::Trunc},
      {"math.round", O::Round},
      {"math.roundeven", O::RoundEven},
      {"math.sqrt", O::Sqrt},
      {"math.fma", O::Fma},
      {"arith.cmpf", O::CompareF},
      {"arith.extf", O::ConvertF},
      {"arith.truncf", O::ConvertF},
      {"arith.sitofp", O::FromSigned},
      {"arith.uitofp", O::FromUnsigned},
      {"arith.fptosi", O::ToSigned},
      {"arith.fptoui", O::ToUnsigned},
      {"simt.index", O::Index},
      {"simt.collective", O::Collective}};
  auto found = Opcodes.find(op->getName().getStringRef());
  return found == Opcodes.end() ? std::nullopt : std::optional(found->second);
}

std::optional<Step> stepOf(Operation *op,
                           const llvm::DenseMap<Value, Slot> &slots) {
  const simt::RealFunction *real = simt::realFunctionOf(op);
  const simt::IntegerFunction *integer = simt::integerFunctionOf(op);
  std::optional<Opcode> opcode = real      ? Opcode::Function
                                 : integer ? Opcode::IntegerFunction
                                           : opcodeOf(op);
  if (!opcode || op->getNumResults() == 0)
    return std::nullopt;
  Value result = op->getResult(0);
  Step step{*opcode, bitsOf(result)};
  step.result = slots.lookup(result);
  for (auto [slot, operand] : llvm::zip(step.operands, op->getOperands()))
    slot = slots.lookup(operand);
  if (op->getNumOperands())
    step.operandBits = bitsOf(op->getOperand(isa<simt::OffsetOp>(op)));
  if (real) {
    step.detail = real - simt::realFunctions().data();
    step.variant =
        (op->getOperands().back().getType().isInteger() ? TakesInteger : 0) |
        (result.getType().isInteger() ? GivesInteger : 0);
  } else if (integer) {
    step.detail = integer - simt::integerFunctions().data();
  } else if (auto offset = dyn_cast<simt::OffsetOp>(op)) {
    step.detail = offset.getStride();
  } else if (auto index = dyn_cast<simt::IndexOp>(op)) {
    step.variant = static_cast<uint8_t>(index.getKind());
    step.detail = static_cast<int64_t>(index.getAxis());
  } else if (auto collective = dyn_cast<simt::CollectiveOp>(op)) {
    step.variant = static_cast<uint8_t>(collective.getKind());
  } else if (auto compare = dyn_cast<arith::CmpFOp>(op)) {
    step.variant = static_cast<uint8_t>(compare.getPredicate());
  } else if (auto compare = dyn_cast<arith::CmpIOp>(op)) {
    step.variant = static_cast<uint8_t>(compare.getPredicate());
  }
  return step;
}

uint64_t bitsOfConstant(Operation *constant) {
  TypedAttr value = cast<arith::ConstantOp>(constant).getValue();
  auto real = dyn_cast<FloatAttr>(value);
  return (real ? real.getValue().bitcastToAPInt()
               : cast<IntegerAttr>(value).getValue())
      .getZExtValue();
}

uint8_t bitsOf(Value value) {
  return value.getType().isIndex() ? 64
                                   : value.getType().getIntOrFloatBitWidth();
}

std::optional<StringRef> findUnsupported(func::FuncOp kernel) {
  auto isScalar = [](Type type) {
    return type.isIndex() || type.isF32() || type.isF64() ||
           (type.isInteger() && type.getIntOrFloatBitWidth() <= 64);
  };
  std::optional<StringRef> name;
  if (!llvm::all_of(kernel.getArgumentTypes(), isScalar))
    name = kernel->getName().getStringRef();
  kernel.getBody().walk([&](Operation *op) {
    bool isKnown =
        opcodeOf(op) || selectorOf(op) ||
        isa<simt::SimtDialect>(op->getDialect()) ||
        isa<arith::ConstantOp, scf::YieldOp, scf::ConditionOp, func::ReturnOp>(
            op);
    if (!isKnown || !llvm::all_of(op->getResultTypes(), isScalar))
      name = op->getName().getStringRef();
  });
  return name;
}

uint32_t neededBytesOf(simt::AccessOp access) {
  uint64_t needed = 0;
  unsigned offset = 0;
  for (Value result : access.getLoaded()) {
    unsigned bytes = llvm::divideCeil(bitsOf(result), 8);
    if (!result.use_empty() && offset < 32)
      needed |= llvm::maxUIntN(bytes) << offset;
    offset += bytes;
  }
  return access.getKind() == simt::AccessKind::Load && needed &&
                 offset == access.getBytes() &&
                 !access->hasAttr(simt::MatrixAttr)
             ? needed
             : llvm::maxUIntN(std::min(access.getBytes(), 32U));
}

} // namespace warptidy
