//===- IndexOverflow.cpp - warp-index-overflow ----------------------------===//

#include "Moments.h"
#include "Reporter.h"
#include "Wording.h"

#include "warp-tidy/Model/Overrun.h"

using llvm::formatv;

namespace warptidy {
namespace {

std::string nameOfIndex(const Overflow &overflow) {
  const std::string &array = overflow.access.variable;
  return array.empty() ? "index" : "index of " + quoted(array);
}

Diagnosis describeWrap(const Overflow &overflow, const Moment &moment,
                       const Launch &launch) {
  std::string value = std::to_string(overflow.value);
  if (overflow.factors)
    value = formatv("{0} * {1} = {2}", (*overflow.factors)[0],
                    (*overflow.factors)[1], overflow.value);
  Diagnosis diagnosis = {formatv("this {0} wraps in 32 bits: {1} becomes {2}",
                                 nameOfIndex(overflow), value,
                                 overflow.wrapped())};
  diagnosis.reasons.push_back("it does so in " +
                              describeWitness(moment, launch));
  diagnosis.cause = "32-bit indices";
  return diagnosis;
}

Diagnosis describeRisk(const Overflow &overflow, int64_t size) {
  uint64_t limit = overflow.most() + 1;
  Diagnosis diagnosis = {formatv("this 32-bit {0} would wrap at {1}",
                                 nameOfIndex(overflow), limit)};
  if (overflow.stepBytes)
    diagnosis.message +=
        ", which is " + byteSize(limit * overflow.stepBytes) + " into it";
  diagnosis.reasons.push_back(
      formatv("with a factor of {0}, that starts when the other reaches {1}",
              size, llvm::divideCeil(limit, size)));
  diagnosis.cause = "32-bit products";
  return diagnosis;
}

void checkOverflows(const KernelProfile &kernel, Reporter &report) {
  for (const Overflow &overflow : kernel.overflows) {
    if (isLibrarys(kernel, overflow.site))
      continue;
    Diagnosis diagnosis;
    if (overflow.moment)
      diagnosis = describeWrap(overflow, *overflow.moment, kernel.launch);
    else if (overflow.factors)
      diagnosis = describeRisk(overflow, overflow.factors->front());
    if (const Location &use = overflow.access.where;
        use.line != overflow.site.where.line ||
        use.file != overflow.site.where.file)
      diagnosis.notes.push_back({use, "the address is used here"});
    diagnosis.advice =
        overflow.moment && overflow.value < 0 && !overflow.isSigned
            ? "work the index out in a signed type, or guard the access"
            : "work the index out in 64 bits: cast an operand to int64_t "
              "before the arithmetic, and keep the result in that type";
    Verdict verdict = {true};
    verdict.demoteIf(!overflow.moment, "the launch's real sizes are not known");
    report.add(overflow.site, overflow.basis, verdict, std::move(diagnosis));
  }
}

} // namespace

Check declareIndexOverflow() {
  return {.name = "warp-index-overflow",
          .run = checkOverflows,
          .rewrites = {Rewrite::WideOffset}};
}

} // namespace warptidy
