//===- Elements.cpp - What memory holds, and arithmetic on it -------------===//

#include "Elements.h"

#include "Evaluator/Lanes.h"
#include "RealMemory.h"

#include "llvm/ADT/APFloat.h"
#include "llvm/ADT/StringSwitch.h"

#include <cmath>

using namespace llvm;

namespace warptidy {
namespace {

/// A loaded index or count is below this, so that runs stay short.
constexpr uint64_t IndexRange = 29;
constexpr uint64_t IntegerRange = 1000;
constexpr unsigned CoarseSteps = 32;

const fltSemantics &semanticsOf(Element half) {
  return half == Element::Half ? APFloat::IEEEhalf() : APFloat::BFloat();
}

/// Near 1 in size, so that no product or quotient runs away.
double seededReal(const Seed &seed, uint64_t hash) {
  double part = seed.isCoarse
                    ? static_cast<double>(hash % CoarseSteps) / CoarseSteps
                    : static_cast<double>(hash >> 11) * 0x1p-53;
  return (seed.hasNegatives && (hash >> 8 & 1) ? -1 : 1) * (0.25 + part);
}

unsigned bytesOf(Element element) {
  switch (element) {
  case Element::Index1:
    return 1;
  case Element::Index2:
  case Element::Half:
  case Element::BrainHalf:
    return 2;
  case Element::Long:
  case Element::Index8:
  case Element::Pointer:
  case Element::Double:
    return 8;
  default:
    return 4;
  }
}

uint64_t seededElement(const Seed &seed, uint64_t address, Element element) {
  uint64_t hash = mix(address, seed.number);
  if (realBytes(element))
    return realBits(seededReal(seed, hash), element);
  if (element == Element::Pointer)
    return loadedPointer(hash);
  if (element == Element::Integer || element == Element::Long)
    return hash % IntegerRange;
  return element == Element::Bytes ? hash : hash % IndexRange;
}

} // namespace

uint32_t seededWord(const Seed &seed, uint64_t address, Element element) {
  unsigned bytes = bytesOf(element);
  if (bytes == 8)
    return seededElement(seed, address & ~uint64_t{7}, element) >>
           (address & 4) * 8;
  uint32_t word = 0;
  for (unsigned at = 0; at < 4; at += bytes)
    word |= seededElement(seed, address + at, element) << at * 8;
  return word;
}

unsigned realBytes(Element element) {
  return element >= Element::Half ? bytesOf(element) : 0;
}

double realValue(uint64_t bits, Element element) {
  if (element == Element::Double)
    return bit_cast<double>(bits);
  if (element == Element::Half)
    return APFloat(APFloat::IEEEhalf(), APInt(16, bits & 0xffff))
        .convertToFloat();
  return bit_cast<float>(
      static_cast<uint32_t>(element == Element::Float ? bits : bits << 16));
}

uint64_t realBits(double value, Element element) {
  if (element >= Element::Float)
    return bitsOfReal(value, 8 * bytesOf(element));
  APFloat real(value);
  bool losesDigits = false;
  real.convert(semanticsOf(element), APFloat::rmNearestTiesToEven,
               &losesDigits);
  return real.bitcastToAPInt().getZExtValue();
}

std::optional<uint64_t> updated(StringRef update, unsigned bits, uint64_t old,
                                uint64_t operand, uint64_t replacement) {
  int64_t a = SignExtend64(old, bits), b = SignExtend64(operand, bits);
  Element real = bits == 64 ? Element::Double : Element::Float;
  double x = realValue(old, real), y = realValue(operand, real);
  return StringSwitch<std::optional<uint64_t>>(update)
      .Case("add", old + operand)
      .Case("fadd", realBits(x + y, real))
      .Case("sub", old - operand)
      .Case("fsub", realBits(x - y, real))
      .Case("and", old & operand)
      .Case("or", old | operand)
      .Case("xor", old ^ operand)
      .Case("min", std::min(a, b))
      .Case("max", std::max(a, b))
      .Case("umin", std::min(old, operand))
      .Case("umax", std::max(old, operand))
      .Case("xchg", operand)
      .Case("uinc_wrap", old >= operand ? 0 : old + 1)
      .Case("udec_wrap", old == 0 || old > operand ? operand : old - 1)
      .Case("cmpxchg", old == operand ? replacement : old)
      .Default(std::nullopt);
}

std::optional<HalfInstruction> HalfInstruction::parse(StringRef callee,
                                                      size_t operands) {
  if (!callee.consume_front("ptx."))
    return std::nullopt;
  SmallVector<StringRef> parts;
  callee.split(parts, '.');
  erase(parts, "rn");
  HalfInstruction parsed;
  auto takeHalf = [&](StringRef type) {
    parsed.isPair = type.consume_back("x2");
    parsed.format = type == "f16" ? Element::Half : Element::BrainHalf;
    return type == "f16" || type == "bf16";
  };
  if (parts.size() == 3 && parts[0] == "cvt") {
    bool widens = parts[1] == "f32" || parts[1] == "f64";
    StringRef wide = parts[widens ? 1 : 2];
    parsed.kind = widens ? Kind::Widen : Kind::Narrow;
    parsed.wide = wide == "f64" ? Element::Double : Element::Float;
    return takeHalf(parts[widens ? 2 : 1]) && operands == 1U + parsed.isPair &&
                   (wide == "f32" || wide == "f64")
               ? std::optional(parsed)
               : std::nullopt;
  }
  auto [kind, count] = StringSwitch<std::pair<Kind, size_t>>(parts[0])
                           .Case("add", {Kind::Add, 2})
                           .Case("sub", {Kind::Sub, 2})
                           .Case("mul", {Kind::Mul, 2})
                           .Case("fma", {Kind::Fma, 3})
                           .Case("neg", {Kind::Neg, 1})
                           .Case("abs", {Kind::Abs, 1})
                           .Case("min", {Kind::Min, 2})
                           .Case("max", {Kind::Max, 2})
                           .Default({Kind::Add, SIZE_MAX});
  parsed.kind = kind;
  return parts.size() == 2 && operands == count && takeHalf(parts[1])
             ? std::optional(parsed)
             : std::nullopt;
}

uint64_t HalfInstruction::applyToOne(uint64_t a, uint64_t b, uint64_t c) const {
  double x = realValue(a & 0xffff, format), y = realValue(b & 0xffff, format);
  switch (kind) {
  case Kind::Add:
    return realBits(x + y, format);
  case Kind::Sub:
    return realBits(x - y, format);
  case Kind::Mul:
    return realBits(x * y, format);
  case Kind::Fma:
    return realBits(std::fma(x, y, realValue(c & 0xffff, format)), format);
  case Kind::Neg:
    return realBits(-x, format);
  case Kind::Abs:
    return realBits(std::fabs(x), format);
  case Kind::Min:
    return realBits(std::fmin(x, y), format);
  case Kind::Max:
    return realBits(std::fmax(x, y), format);
  case Kind::Widen:
    return realBits(x, wide);
  case Kind::Narrow:
    break;
  }
  return realBits(realValue(a, wide), format);
}

uint64_t HalfInstruction::apply(const std::array<uint64_t, 3> &x) const {
  if (!isPair)
    return applyToOne(x[0], x[1], x[2]);
  if (kind == Kind::Narrow)
    return applyToOne(x[0], 0, 0) << 16 | applyToOne(x[1], 0, 0);
  return applyToOne(x[0] >> 16, x[1] >> 16, x[2] >> 16) << 16 |
         applyToOne(x[0], x[1], x[2]);
}

} // namespace warptidy
