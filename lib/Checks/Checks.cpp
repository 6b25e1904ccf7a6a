//===- Checks.cpp - The registry of checks --------------------------------===//

#include "Reporter.h"
#include "Wording.h"

#include "llvm/ADT/STLExtras.h"

namespace warptidy {

llvm::ArrayRef<Check> allChecks() {
  static constexpr Check Checks[] = {
      {"warp-bank-conflict", checkBankConflicts},
      {"warp-divergent-branch", checkDivergentBranches},
      {"warp-divergent-loop", checkDivergentLoops},
      {"warp-low-occupancy", checkOccupancy},
      {"warp-uncoalesced-access", checkUncoalescedAccesses}};
  return Checks;
}

Assessment runChecks(const KernelProfile &kernel, double minSpeedup) {
  Reporter reporter(kernel, minSpeedup);
  for (const Check &check : allChecks())
    reporter.run(check);
  std::optional<Cost> cost = reporter.judge.cost;
  if (cost) {
    Gain all = {*cost->microseconds,
                *predict(kernel, reporter.remedies).microseconds};
    cost->speedup = roundedTo(3, all.speedup());
    cost->roofline = roundedTo(2, cost->roofline);
    cost->microseconds = kernel.sizeIsKnown()
                             ? std::optional(roundedTo(3, all.before))
                             : std::nullopt;
  }
  return {std::move(reporter.findings), cost};
}

bool hingesOnRegisters(KernelProfile kernel, unsigned limit,
                       double minSpeedup) {
  unsigned estimate = kernel.resources.registers;
  std::set<unsigned> tried;
  std::set<std::vector<std::pair<Location, std::string>>> outcomes;
  for (unsigned registers = estimate / 2;
       registers <= std::min(2 * estimate, limit); ++registers) {
    kernel.resources.registers = registers;
    Occupancy occupancy = kernel.occupancy();
    if (!tried.insert(occupancy.blocks).second)
      continue;
    std::vector<std::pair<Location, std::string>> warnings;
    for (const Finding &finding : runChecks(kernel, minSpeedup).findings) {
      if (finding.severity == Severity::Remark)
        continue;
      // This warning would quote the count.
      if (finding.where == kernel.kernel.where &&
          llvm::is_contained(occupancy.limiters, Limiter::Registers))
        return true;
      warnings.emplace_back(finding.where, finding.check);
    }
    outcomes.insert(std::move(warnings));
  }
  return outcomes.size() > 1;
}

} // namespace warptidy
