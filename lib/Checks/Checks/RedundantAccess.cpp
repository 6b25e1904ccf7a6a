//===- RedundantAccess.cpp - warp-redundant-access ------------------------===//

#include "Reporter.h"
#include "Wording.h"

#include "llvm/ADT/STLExtras.h"

using llvm::formatv;

namespace warptidy {
namespace {

/// A repeated load hits in L1, and nvcc may move one that Clang does not.
constexpr double LeastGainOfLoads = 1.15;

bool isRepeated(const KernelProfile &kernel, const Access &access) {
  return !access.site.otherPath && !isLibrarys(kernel, access.site) &&
         2 * access.repeats >= access.requests && access.requests > 0;
}

std::string doubtOf(const KernelProfile &kernel, const Access &access) {
  if (access.mayOverlap)
    return "the loop has another access to this array, which may be to the "
           "same element";
  std::optional<unsigned> loop = kernel.loopAround(access.region);
  if (loop && llvm::none_of(kernel.accesses, [&](const Access &other) {
        return kernel.liesIn(other.region, *loop) && other.tripStep > 0;
      }))
    return "each trip does the same work, as in a benchmark";
  // A search stores what it finds, and may find little.
  return doubtOfRuns(kernel, access.region);
}

void checkRedundantAccesses(const KernelProfile &kernel, Reporter &report) {
  if (!report.judge.cost)
    return;
  std::set<std::optional<unsigned>> storing;
  for (const Access &access : kernel.accesses)
    if (isRepeated(kernel, access) && access.kind == AccessKind::Store)
      storing.insert(kernel.loopAround(access.region));
  SiteGroups faults;
  for (auto [index, access] : llvm::enumerate(kernel.accesses))
    if (isRepeated(kernel, access))
      faults.add(access.site,
                 {Remedy::Kind::Register, static_cast<unsigned>(index), 0, 0,
                  1 - access.repeats / access.requests},
                 storing.count(kernel.loopAround(access.region)) ? "stores"
                                                                 : "loads",
                 doubtOf(kernel, access));
  for (const SiteGroup &fault : faults) {
    Verdict verdict = fault.judgeBy(report.judge);
    std::vector<unsigned> stores, loads;
    std::set<unsigned> stored;
    for (unsigned index : fault.sites)
      if (kernel.accesses[index].kind == AccessKind::Store) {
        stores.push_back(index);
        stored.insert(kernel.accesses[index].buffer);
      }
    llvm::copy_if(fault.sites, std::back_inserter(loads), [&](unsigned index) {
      return !stored.count(kernel.accesses[index].buffer);
    });
    Diagnosis diagnosis;
    diagnosis.remedied = "with it in a register";
    for (unsigned index : fault.sites)
      diagnosis.mendsToo.insert({Remedy::Kind::Access, index});
    if (stores.empty())
      report.judge.weighRewrite(LeastGainOfLoads, verdict);
    if (!stores.empty())
      diagnosis.advice = formatv("keep the element of {0} in a local variable "
                                 "through the loop, and store it once after",
                                 arrayNames(kernel, stores));
    if (!loads.empty())
      diagnosis.advice += formatv(
          "{0}load the element of {1} into a local variable before the loop",
          stores.empty() ? "" : "; ", arrayNames(kernel, loads));
    report.addAccesses(
        fault, verdict, diagnosis, [&](const Access &access, Diagnosis &own) {
          own.message =
              accessName(access) + " is repeated on every trip, at one address";
          own.reasons = {formatv(
              "{0} where one would do, since the compiler must allow for {1}",
              counted(access.requests /
                          std::max(access.requests - access.repeats, 1.0),
                      "request"),
              access.kind == AccessKind::Store
                  ? "the loop's other pointers reaching this element"
                  : "the loop's stores and barriers changing this element")};
          // The store is what the reader knows as the sum.
          if (access.kind == AccessKind::Load && !stores.empty())
            own.share = 0;
        });
  }
}

} // namespace

Check declareRedundantAccess() {
  return {.name = "warp-redundant-access",
          .run = checkRedundantAccesses,
          .rewrites = {Rewrite::Registers, Rewrite::Restrict}};
}

} // namespace warptidy
