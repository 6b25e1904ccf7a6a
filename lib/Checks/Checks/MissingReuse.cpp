//===- MissingReuse.cpp - warp-missing-reuse ------------------------------===//

#include "Reporter.h"
#include "Scatter.h"
#include "Wording.h"

#include "llvm/ADT/STLExtras.h"

using llvm::formatv;

namespace warptidy {
namespace {

/// A tile pays from this many uses of each value, and this many trips.
constexpr double LeastUses = 4, LeastTrips = 16;
constexpr double LeastGain = 1.5;
constexpr double MostResults = 4;

bool isReused(const KernelProfile &kernel, const Access &access) {
  if (access.space != Space::Global || access.kind != AccessKind::Load ||
      access.requests <= 0 || access.site.otherPath || access.isGather ||
      access.repeats > 0 || access.site.hasLibraryType ||
      access.tripStep == 0 || isLibrarys(kernel, access.site) ||
      !kernel.loopAround(access.region) ||
      access.activeLanes < LeastTrips * kernel.regions.front().activeLanes ||
      kernel.buffers[access.buffer].written.used.bytes > 0)
    return false;
  return timesLoaded(kernel, access.buffer) >= LeastUses;
}

/// In a convolution, each lane goes on to its neighbour's element.
bool isReusedByOthers(const KernelProfile &kernel, const Access &access) {
  return isSharedByThreads(kernel, access) ||
         (isContiguous(access) && walksRow(access) &&
          !restsOnGuess(kernel, access.basis));
}

/// A thread goes through the same elements on each trip of an outer loop.
bool isReusedByItself(const KernelProfile &kernel, const Access &access) {
  std::optional<unsigned> outer = kernel.loopAround(
      kernel.regions[kernel.loopAround(access.region).value_or(0)].parent);
  return outer && isContiguous(access) &&
         kernel.regions[*outer].carry != Carry::Recurrence &&
         2 * timesLoaded(kernel, access.buffer) >= kernel.tripsOf(*outer) &&
         kernel.tripsOf(*outer) >= LeastUses;
}

/// How many results a thread can take along each side, with threads enough left
/// to fill the GPU.
double resultsAlongSide(const KernelProfile &kernel) {
  constexpr double LeastThreads = 256;
  double spare =
      kernel.regions.front().activeLanes / kernel.gpu.sms / LeastThreads;
  return !kernel.sizeIsKnown() || spare >= MostResults * MostResults
             ? MostResults
         : spare >= MostResults ? 2
                                : 1;
}

/// A vector beside a matrix that is read once gains little from a tile.
bool isMostOfTheWork(const KernelProfile &kernel, const SiteGroup &fault) {
  double own = 0, others = 0;
  for (auto [index, access] : llvm::enumerate(kernel.accesses))
    if (llvm::is_contained(fault.sites, index))
      own += access.requests;
    else if (access.space == Space::Global && access.repeats <= 0 &&
             !access.site.otherPath && !isBroadcast(access))
      others += access.requests;
  return own >= LeastUses * others;
}

void checkReuse(const KernelProfile &kernel, Reporter &report) {
  if (!report.judge.cost || kernel.kernel.isInLibrary ||
      (kernel.sizeIsKnown() && volume(kernel.launch.grid) < kernel.gpu.sms))
    return;
  double results = resultsAlongSide(kernel);
  const Scatters scatters(kernel);
  SiteGroups faults;
  Diagnosis diagnosis;
  for (auto [position, access] : llvm::enumerate(kernel.accesses)) {
    if (!isReused(kernel, access))
      continue;
    auto index = static_cast<unsigned>(position);
    // The tile is then the step after a far simpler one.
    if (report.judge.isFaulty(access) && scatters.of(access) == Scatter::Axes)
      return;
    if (isReusedByOthers(kernel, access)) {
      faults.add(access.site, {Remedy::Kind::Tile, index, 0, 0, 1 / results},
                 TileCause, doubtOfRuns(kernel, access.region));
      diagnosis.mendsToo.insert({Remedy::Kind::Access, index});
    } else if (isReusedByItself(kernel, access)) {
      faults.add(access.site,
                 {Remedy::Kind::Register, index, 0, 0, 1 / MostResults},
                 "outer loop", doubtOfRuns(kernel, access.region));
    }
  }
  for (const SiteGroup &fault : faults) {
    if (!isMostOfTheWork(kernel, fault))
      continue;
    Verdict verdict = fault.judgeBy(report.judge);
    if (verdict.speedup() < DefaultMinSpeedup)
      continue;
    report.judge.weighRewrite(LeastGain, verdict);
    report.judge.weighSaving(verdict);
    diagnosis.remedied = "with a tile";
    diagnosis.advice = formatv(
        "let the block load each part of {0} once, into a tile in "
        "shared memory{1}",
        arrayNames(kernel, fault.sites),
        results > 1 ? formatv(", and let each thread use a loaded value "
                              "for {0} results in registers",
                              figure(results))
                          .str()
                    : "");
    if (fault.remedies.begin()->kind == Remedy::Kind::Register) {
      diagnosis.remedied = "with fewer loads";
      diagnosis.advice = formatv(
          "make {0} trips of the outer loop together, so that each value of "
          "{1} that is loaded serves them all",
          figure(MostResults), arrayNames(kernel, fault.sites));
    }
    report.addAccesses(
        fault, verdict, diagnosis, [&](const Access &access, Diagnosis &own) {
          own.message = formatv("{0} loads each value {1} times in a block",
                                accessName(access),
                                figure(timesLoaded(kernel, access.buffer)));
          own.reasons = {formatv(
              "a block makes {0} here, which all pass through L1, for {1}",
              counted(access.requests / volume(kernel.launch.grid), "request"),
              byteSize(kernel.buffers[access.buffer].read.used.bytes /
                       volume(kernel.launch.grid)))};
        });
  }
}

} // namespace

Check declareMissingReuse() {
  return {.name = "warp-missing-reuse",
          .run = checkReuse,
          .rewrites = {Rewrite::Tile}};
}

} // namespace warptidy
