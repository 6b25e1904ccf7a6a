//===- Names.h - The public spelling of each enumerator -------------------===//

#ifndef WARP_TIDY_RESULT_NAMES_H
#define WARP_TIDY_RESULT_NAMES_H

#include "warp-tidy/Model/Names.h"
#include "warp-tidy/Result/Result.h"

namespace warptidy {

constexpr auto namesOf(Severity) {
  return std::array{"remark", "warning", "error"};
}
constexpr auto namesOf(Safety) {
  return std::array{"safe", "unsafe", "advice"};
}
constexpr auto namesOf(Premise::Kind) {
  return std::array{"padding", "swizzle", "unrolling", "opt-in", "launches"};
}
constexpr auto namesOf(EditRun::Outcome) {
  return std::array{"same-bits", "within-rounding", "not-run", "wrong"};
}
constexpr auto namesOf(TraceStep::Kind) {
  return std::array{"statement", "arm", "trip", "repeat", "meeting"};
}
constexpr auto namesOf(Trace::End) {
  return std::array{"finished", "divides-by-zero", "runaway", "not-runnable"};
}
constexpr auto namesOf(Skipped::Kind) {
  return std::array{
      "does-not-compile", "not-instantiated",  "not-followed",
      "did-no-work",      "built-at-run-time", "error-outside-kernels",
      "nvcc-failed",      "shapes-left-out",   "not-compared",
      "nothing-checked",  "gpu-substituted"};
}
constexpr auto namesOf(Bound) {
  return std::array{"dram", "l2",  "l1",     "shared",  "issue", "fp32",
                    "fp64", "sfu", "tensor", "latency", "launch"};
}

} // namespace warptidy

#endif
