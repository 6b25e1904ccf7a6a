//===- AllocationInLoop.cpp - warp-allocation-in-loop ---------------------===//

#include "HostCosts.h"
#include "Wording.h"

#include "llvm/ADT/STLExtras.h"

using llvm::formatv;

namespace warptidy {
namespace {

/// Of small allocations that are kept: for a warning, and for a remark.
constexpr uint64_t ManyAllocations = 1000, SomeAllocations = 100;

using Fault = std::vector<const RepeatedAllocation *>;

bool isKept(const RepeatedAllocation &allocation) {
  return !allocation.freed.line;
}

/// Thousands that are all kept must be small, whatever their sizes are.
bool isWasteful(const RepeatedAllocation &allocation) {
  if (!isKept(allocation))
    return true;
  if (!allocation.bytes)
    return allocation.count >= ManyAllocations;
  return *allocation.bytes < SmallAllocationBytes &&
         allocation.count.value_or(SomeAllocations) >= SomeAllocations;
}

std::string namesOf(const Fault &fault) {
  constexpr size_t MostNames = 3;
  std::vector<std::string> names;
  for (const RepeatedAllocation *allocation : fault)
    if (std::string name = quoted(allocation->call.variable);
        !llvm::is_contained(names, name))
      names.push_back(name);
  if (size_t count = names.size(); count > MostNames + 1) {
    names.resize(MostNames);
    names.push_back(counted(count - MostNames, "other"));
  }
  return listOf(names);
}

/// `cost` is that of one trip.
std::string whyOnlyRemark(const HostView &host, const Fault &fault,
                          double cost) {
  const RepeatedAllocation &first = *fault.front();
  if (isTrial(host, first.loop))
    return "the loop repeats the work to time it or to test it";
  if (isKept(first)) {
    uint64_t count = 0;
    for (const RepeatedAllocation *allocation : fault)
      count += allocation->count.value_or(0);
    return count >= ManyAllocations ? ""
           : count                  ? "there are not many"
                                    : "there may not be many";
  }
  if (first.sizeVaries)
    return "the work may change from trip to trip";
  if (first.count.value_or(FewestTrips) < FewestTrips)
    return "the loop has few trips";
  double work = 0;
  for (const LaunchInLoop &launch : first.loop.launches)
    work += timeOf(host, launch).value_or(0);
  return work + cost < host.minSpeedup * work
             ? "the loop's kernels take far longer"
             : "";
}

std::string adviceFor(const Fault &fault) {
  const RepeatedAllocation &first = *fault.front();
  if (isKept(first))
    return "allocate one block before the loop, and give each trip its part "
           "by an offset";
  bool isOne = fault.size() == 1;
  return formatv("allocate {0} once before the loop{1}{2}, and free {3} after",
                 namesOf(fault),
                 first.sizeVaries ? ", at the largest size" : "",
                 !first.through.line ? ""
                 : isOne             ? ", pass it in"
                                     : ", pass them in",
                 isOne ? "it" : "them");
}

void report(const HostView &host, const Fault &fault,
            std::vector<Finding> &findings) {
  double each = 0, all = 0;
  bool isCounted = true, isSized = true;
  for (const RepeatedAllocation *allocation : fault) {
    each += allocationMicroseconds(*allocation);
    all += allocationMicroseconds(*allocation) * allocation->count.value_or(1);
    isCounted &= allocation->count.has_value();
    isSized &= allocation->bytes || isKept(*allocation);
  }
  std::string cost =
      formatv("{0} {1}{2}", isSized ? "about" : "at least",
              duration(isCounted ? all : each), isCounted ? "" : " a trip");
  std::string reason = whyOnlyRemark(host, fault, each);
  for (const RepeatedAllocation *allocation : fault) {
    Finding &finding = findings.emplace_back();
    finding.where = finding.fix.where = allocation->call.where;
    finding.message = formatv(
        "{0} {1} allocated {2} on every trip of a loop, which costs {3}",
        namesOf(fault), fault.size() == 1 ? "is" : "are",
        isKept(*allocation) ? "in a small piece" : "and freed", cost);
    finding.microsecondsSaved = roundedTo(3, isCounted ? all : each);
    finding.cause = formatv("{0} {1} {2}", allocation->loop.name,
                            isKept(*allocation), allocation->sizeVaries);
    auto note = [&](const Location &where, std::string message) {
      if (where.line)
        finding.notes.push_back({where, std::move(message)});
    };
    note(finding.where,
         formatv("{0} of {1} and its release take {2} {3}",
                 allocation->function,
                 allocation->bytes ? byteSize(*allocation->bytes) : "any size",
                 allocation->bytes ? "about" : "at least",
                 duration(allocationMicroseconds(*allocation))));
    note(allocation->freed, "freed here, which waits for all work on the GPU");
    note(allocation->through, "reached from the loop through this call");
    note(allocation->loop.where, allocation->count
                                     ? "the loop gets there up to " +
                                           counted(*allocation->count, "time")
                                     : "the loop is here");
    setSeverity(finding, reason);
    finding.fix.description = adviceFor(fault);
  }
}

std::vector<Finding> checkAllocationsInLoops(const HostView &host) {
  std::vector<Fault> faults;
  for (const RepeatedAllocation &allocation : host.facts.allocations) {
    if (!isWasteful(allocation))
      continue;
    auto fault = llvm::find_if(faults, [&](const Fault &other) {
      return other[0]->loop.name == allocation.loop.name &&
             isKept(*other[0]) == isKept(allocation) &&
             other[0]->sizeVaries == allocation.sizeVaries;
    });
    (fault == faults.end() ? faults.emplace_back() : *fault)
        .push_back(&allocation);
  }
  std::vector<Finding> findings;
  for (const Fault &fault : faults)
    report(host, fault, findings);
  return findings;
}

} // namespace

Check declareAllocationInLoop() {
  return {.name = "warp-allocation-in-loop",
          .revision = 3,
          .runOnHost = checkAllocationsInLoops,
          .rewrites = {Rewrite::HoistedAllocation}};
}

} // namespace warptidy
