//===- Checks.cpp - The registry of checks --------------------------------===//

#include "Reporter.h"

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

std::vector<Finding> runChecks(const KernelProfile &kernel) {
  Reporter reporter(kernel);
  for (const Check &check : allChecks())
    reporter.run(check);
  return std::move(reporter.findings);
}

bool hingesOnRegisters(KernelProfile kernel, unsigned limit) {
  unsigned estimate = kernel.resources.registers;
  // A remark is worth nvcc's time only if it is close at hand.
  const std::pair<unsigned, Severity> trials[] = {
      {estimate, Severity::Remark},
      {estimate * 5 / 4, Severity::Remark},
      {estimate / 2, Severity::Warning},
      {estimate * 3 / 2, Severity::Warning},
      {estimate * 2, Severity::Warning}};
  for (auto [registers, least] : trials) {
    kernel.resources.registers = std::min(registers, limit);
    Reporter reporter(kernel);
    checkOccupancy(kernel, reporter);
    if (!reporter.findings.empty() && reporter.findings[0].severity >= least &&
        llvm::is_contained(kernel.occupancy().limiters, Limiter::Registers))
      return true;
  }
  return false;
}

} // namespace warptidy
