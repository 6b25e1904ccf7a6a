//===- Work.cpp - What a launch asks of the SMs ---------------------------===//

#include "Work.h"

#include "llvm/ADT/STLExtras.h"

namespace warptidy {
namespace {

constexpr double SectorsPerLine = static_cast<double>(LineBytes) / SectorBytes;

/// The share of a region's executions that is left once the remedied branches
/// around it are packed into whole warps.
double shareLeft(const Region &region, const KernelProfile &kernel,
                 const Remedies &remedies) {
  double share = 1;
  for (unsigned index : region.enclosing)
    if (const Branch &branch = kernel.branches[index];
        remedies.branches.count(index) && branch.effort.instructions > 0)
      share *= 1 - branch.wasted.instructions / branch.effort.instructions;
  return share;
}

void addRegion(const Region &region, double share, Work &work) {
  double executed = region.executions * share;
  double issued = region.isPredicated
                      ? region.executions + region.idleExecutions
                      : executed;
  for (unsigned pipe = 0; pipe < PipeCount; ++pipe) {
    work.issued[pipe] += issued * region.instructions[pipe];
    work.executed[pipe] += executed * region.instructions[pipe];
  }
  work.barriers += region.executions * region.barriers;
  work.flops += region.activeLanes * region.flops;
  work.loadRounds += executed * region.loadRounds;
  work.busiestLoadRounds +=
      region.busiestExecutions * share * region.loadRounds;
  work.busiestChainCycles +=
      region.busiestExecutions * share * region.chainCycles;
}

void addAccess(const Access &access, bool isIdeal, Work &work) {
  switch (access.space) {
  case Space::Global:
    work.l1Cycles +=
        isIdeal
            ? std::min(access.l1Cycles,
                       std::max(access.requests, access.ideal / SectorsPerLine))
            : access.l1Cycles;
    return;
  case Space::Shared:
    // An atomic reads and writes, once for each lane on its address.
    work.sharedCycles +=
        access.kind == AccessKind::Atomic
            ? 2 * std::max(isIdeal ? access.ideal : access.transactions,
                           access.serialisedLanes)
        : isIdeal ? access.ideal
                  : access.transactions;
    return;
  case Space::Local:
    work.l1Cycles +=
        std::max(access.requests, access.transactions / SectorsPerLine);
    return;
  case Space::Constant:
    work.replays += access.excess();
    return;
  }
}

} // namespace

Work workOf(const KernelProfile &kernel, const Remedies &remedies) {
  Work work;
  for (const Region &region : kernel.regions)
    addRegion(region, shareLeft(region, kernel, remedies), work);
  for (auto [index, access] : llvm::enumerate(kernel.accesses))
    addAccess(access, remedies.accesses.count(index), work);
  return work;
}

} // namespace warptidy
