//===- Workload.cpp - Whether waste is worth a warning, by the counts -----===//

#include "Workload.h"

#include "Wording.h"

namespace warptidy {
namespace {

// Count over ideal: below the first nothing is said, and a warning needs the
// second.
constexpr double MentionRatio = 1.1, WarningRatio = 1.5;
constexpr double WarningShare = 0.05;
/// How lanes split on data is our guess, so such a branch must cost more.
constexpr double DataWarningShare = 0.25;

/// Every warp issues a predicated arm, so only its requests can be saved.
double wastedWork(const Branch &branch) {
  return branch.wasted.requests +
         (branch.isPredicated ? 0 : branch.wasted.instructions / SmSchedulers);
}

} // namespace

void Verdict::demoteIf(bool condition, const std::string &reason) {
  if (condition && isWarning) {
    isWarning = false;
    whyOnlyRemark = "only a remark: " + reason;
  }
}

Workload::Workload(const KernelProfile &kernel) : kernel(kernel) {
  for (const Region &region : kernel.regions)
    instructions += region.executions * region.instructionCount();
  total = needed = instructions / SmSchedulers;
  for (const Access &access : kernel.accesses) {
    total += access.transactions;
    // Nothing can be done about a gather, so its cost stays.
    needed += access.isGather ? access.transactions : access.ideal;
  }
}

Verdict Workload::weigh(double excess, double leastShare, double ratio,
                        std::optional<double> otherRatio) const {
  Verdict verdict{true, std::min(excess / total, 1.0)};
  verdict.demoteIf(
      excess < leastShare * needed,
      llvm::formatv("it is {0} of the kernel's work", percent(verdict.waste)));
  verdict.demoteIf(ratio < WarningRatio, "the count is close to the ideal");
  verdict.demoteIf(otherRatio && *otherRatio < WarningRatio,
                   "it goes away with other values of the arguments");
  return verdict;
}

std::optional<Verdict> Workload::judge(const Access &access) const {
  // One more sector means a start within a sector. Where we made that start
  // up, it says nothing about the program.
  bool startIsMadeUp =
      access.addressFromData || !access.basis.arguments.empty();
  if (access.ratio() < MentionRatio ||
      (access.space == Space::Global && startIsMadeUp &&
       access.excess() <= access.requests))
    return std::nullopt;
  Verdict verdict = weigh(access.excess(), WarningShare, access.ratio(),
                          access.ratioWithOtherSizes);
  verdict.demoteIf(access.isGather, "the real indices may lie closer together");
  return verdict;
}

std::optional<Verdict> Workload::judge(const Branch &branch) const {
  if (branch.ratio() < MentionRatio)
    return std::nullopt;
  return weigh(wastedWork(branch),
               branch.conditionFromData ? DataWarningShare : WarningShare,
               branch.ratio(), branch.ratioWithOtherSizes);
}

double Workload::bytesInFlightPerWarp() const {
  double bytes = 0, rounds = 0;
  for (const Access &access : kernel.accesses)
    if (access.space == Space::Global && access.kind == AccessKind::Load)
      bytes += access.transactions * SectorBytes;
  for (const Region &region : kernel.regions)
    rounds += region.executions * region.loadRounds;
  return rounds > 0 ? bytes / rounds : 0;
}

bool Workload::isMemoryHeavy() const {
  double bytes = 0;
  for (const Access &access : kernel.accesses)
    if (access.space == Space::Global)
      bytes += access.ideal * SectorBytes;
  double bytesPerCycle =
      kernel.gpu.bytesInFlightToSaturate() / kernel.gpu.dramLatencyCycles;
  return bytes / bytesPerCycle > instructions / SmSchedulers;
}

} // namespace warptidy
