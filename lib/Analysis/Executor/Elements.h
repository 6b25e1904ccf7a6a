//===- Elements.h - What memory holds, and arithmetic on it ---------------===//

#ifndef WARP_TIDY_ANALYSIS_EXECUTOR_ELEMENTS_H
#define WARP_TIDY_ANALYSIS_EXECUTOR_ELEMENTS_H

#include "llvm/ADT/StringRef.h"

#include <array>
#include <cstdint>
#include <optional>

namespace warptidy {

/// What some bytes are taken to be. It decides how they are seeded and
/// compared.
enum class Element : uint8_t {
  None,
  Bytes,
  /// Integers of 4 and 8 bytes.
  Integer,
  Long,
  /// Integers of 1, 2, 4 and 8 bytes that decide an address or a path.
  Index1,
  Index2,
  Index4,
  Index8,
  Pointer,
  Half,
  BrainHalf,
  Float,
  Double
};

/// Decides all the data that a run reads.
struct Seed {
  uint64_t number = 0;
  /// Reals have so few digits that their sums are exact, in any order.
  bool isCoarse = false;
  bool hasNegatives = false;
};

/// The four bytes at `address`, which is a multiple of 4.
uint32_t seededWord(const Seed &seed, uint64_t address, Element element);

/// The bytes of one real; 0 for the others.
unsigned realBytes(Element element);
double realValue(uint64_t bits, Element element);
uint64_t realBits(double value, Element element);

/// What an atomic stores. Nothing if simt::UpdateAttr has no such name.
std::optional<uint64_t> updated(llvm::StringRef update, unsigned bits,
                                uint64_t old, uint64_t operand,
                                uint64_t replacement);

/// A PTX instruction on halves, which the importer leaves opaque.
class HalfInstruction {
public:
  static std::optional<HalfInstruction> parse(llvm::StringRef callee,
                                              size_t operands);
  uint64_t apply(const std::array<uint64_t, 3> &x) const;

  Element format = Element::Half;

private:
  enum class Kind : uint8_t {
    Widen,
    Narrow,
    Add,
    Sub,
    Mul,
    Fma,
    Neg,
    Abs,
    Min,
    Max
  };
  uint64_t applyToOne(uint64_t a, uint64_t b, uint64_t c) const;

  Kind kind = Kind::Add;
  /// The other side of a conversion.
  Element wide = Element::Float;
  bool isPair = false;
};

} // namespace warptidy

#endif
