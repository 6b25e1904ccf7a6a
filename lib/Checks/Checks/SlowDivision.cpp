//===- SlowDivision.cpp - warp-slow-division ------------------------------===//

#include "Reporter.h"
#include "Wording.h"

#include "llvm/ADT/STLExtras.h"

using llvm::formatv;

namespace warptidy {
namespace {

constexpr double LeastGain = 1.2;

std::string advise(const KernelProfile &kernel, const SiteGroup &fault) {
  const Division &first = kernel.divisions[fault.sites.front()];
  if (first.isPowerOfTwo)
    return "the divisor is always a power of two, so use a shift for / and "
           "x & (divisor - 1) for %";
  std::set<std::string> names;
  for (unsigned index : fault.sites)
    for (const std::string &name : kernel.divisions[index].arguments)
      names.insert(quoted(name));
  constexpr size_t MostNames = 4;
  return formatv(
      "work out a multiplier and a shift for {0} once, {1}, and divide with "
      "{2}, which holds for dividends that are not negative",
      names.empty() || names.size() > MostNames || !first.isKnownToHost
          ? "each divisor"
          : listOf(std::vector(names.begin(), names.end())),
      first.isKnownToHost ? "on the host" : "before the loop",
      first.bits > 32 ? "__umul64hi" : "__umulhi");
}

void checkDivisions(const KernelProfile &kernel, Reporter &report) {
  if (!report.judge.cost)
    return;
  SiteGroups faults;
  for (auto [index, division] : llvm::enumerate(kernel.divisions)) {
    bool isCheapToMend = division.isPowerOfTwo || division.isKnownToHost;
    if (!isLibrarys(kernel, division.site))
      faults.add(division.site,
                 {Remedy::Kind::Division, static_cast<unsigned>(index)},
                 division.isPowerOfTwo ? MaskCause : "divisor",
                 isCheapToMend ? doubtOfRuns(kernel, division.region)
                               : "the host does not know the divisor, which "
                                 "may change too often to prepare it");
  }
  const Architecture &sm = kernel.gpu.architecture;
  double warps = static_cast<double>(volume(kernel.launch.grid)) *
                 sm.warpsOf(volume(kernel.launch.block));
  for (const SiteGroup &fault : faults) {
    Verdict verdict = fault.judgeBy(report.judge);
    if (verdict.speedup() < MentionSpeedup)
      continue;
    if (!kernel.divisions[fault.sites.front()].isPowerOfTwo) {
      report.judge.weighRewrite(LeastGain, verdict);
      report.judge.weighSaving(verdict);
    }
    std::string advice = advise(kernel, fault);
    for (unsigned index : fault.sites) {
      const Division &division = kernel.divisions[index];
      Diagnosis diagnosis;
      diagnosis.cause = fault.cause;
      diagnosis.share =
          division.copies * kernel.regions[division.region].executions;
      diagnosis.message =
          formatv("{0}{1} by a run-time value is slow",
                  division.bits > 32 ? "64-bit " : "",
                  division.isRemainder ? "remainder" : "division");
      diagnosis.reasons = {formatv(
          "the GPU has no integer divider, so it takes about {0} instructions, "
          "{1} a warp",
          sm.compiler.divisionReciprocal + (division.bits > 32
                                                ? sm.compiler.wideDivision
                                                : sm.compiler.narrowDivision),
          counted(diagnosis.share / warps, "time"))};
      diagnosis.advice = advice;
      report.add(division.site, division.basis, verdict, std::move(diagnosis));
    }
  }
}

} // namespace

Check declareSlowDivision() {
  return {.name = "warp-slow-division",
          .run = checkDivisions,
          .rewrites = {Rewrite::PreparedDivisor}};
}

} // namespace warptidy
