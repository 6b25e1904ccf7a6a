//===- NarrowAccess.cpp - warp-narrow-access ------------------------------===//

#include "Reporter.h"
#include "Scatter.h"
#include "Wording.h"

#include "llvm/ADT/STLExtras.h"

using llvm::formatv;

namespace warptidy {
namespace {

/// Elements of at most this many bytes leave the bus idle. With 4, a plain copy
/// already comes within a tenth of its peak.
constexpr unsigned NarrowBytes = 2;
constexpr double LeastGain = 1.2;

/// Whether a thread could as well take several neighbouring elements.
bool canWiden(const KernelProfile &kernel, const Access &access) {
  std::optional<unsigned> loop = kernel.loopAround(access.region);
  return access.kind != AccessKind::Atomic && isContiguous(access) &&
         access.ratio() < MentionRatio && !access.site.hasLibraryType &&
         2 * access.activeLanes >
             access.requests * kernel.gpu.architecture.lanes &&
         (loop ? kernel.regions[*loop].carry != Carry::Recurrence
               : kernel.regions.front().barriers == 0);
}

/// An atomic on each element cannot be widened, and its lanes would part.
bool feedsAtomics(const KernelProfile &kernel, const Access &access) {
  return llvm::any_of(kernel.accesses, [&](const Access &other) {
    return other.kind == AccessKind::Atomic &&
           2 * other.requests >= access.requests &&
           kernel.loopAround(other.region) == kernel.loopAround(access.region);
  });
}

void checkNarrowAccesses(const KernelProfile &kernel, Reporter &report) {
  // A launch that leaves most of the GPU empty needs more threads, not fewer.
  if (!report.judge.cost || kernel.kernel.isInLibrary ||
      (!kernel.guesses().grid &&
       4 * kernel.regions.front().executions <
           kernel.gpu.sms * kernel.gpu.architecture.maxWarps))
    return;
  std::vector<unsigned> sites;
  double narrow = 0, all = 0, bytes = 0;
  unsigned widest = 0;
  for (auto [index, access] : llvm::enumerate(kernel.accesses)) {
    if (access.space != Space::Global || access.requests <= 0 ||
        access.site.otherPath || isBroadcast(access))
      continue;
    all += access.requests;
    bytes += access.activeLanes * access.bytes;
    if (!canWiden(kernel, access))
      continue;
    sites.push_back(index);
    widest = std::max(widest, access.bytes);
    narrow += access.bytes <= NarrowBytes ? access.requests : 0;
  }
  // What is loaded again and again comes from a cache, and not over the bus.
  constexpr double MostTimes = 8;
  if (narrow == 0 || 2 * narrow < all ||
      bytes > MostTimes * report.judge.cost->dramBytes)
    return;
  // Fewer threads must still fill the GPU.
  unsigned elements = VectorBytes / widest;
  while (elements > 1 && kernel.sizeIsKnown() &&
         narrow / sites.size() / elements <
             kernel.gpu.sms * kernel.occupancy().warps)
    elements /= 2;
  if (elements < 2)
    return;
  SiteGroup fault = {"narrow"};
  for (unsigned index : sites) {
    fault.remedies.insert({Remedy::Kind::Vector, index, 0, 0, 1.0 / elements});
    if (kernel.accesses[index].bytes <= NarrowBytes) {
      fault.sites.push_back(index);
      if (feedsAtomics(kernel, kernel.accesses[index]))
        fault.doubt = "the atomics beside it cannot be widened";
      else if (fault.doubt.empty())
        fault.doubt = doubtOfRuns(kernel, kernel.accesses[index].region);
    }
  }
  Verdict verdict = fault.judgeBy(report.judge);
  if (verdict.speedup() < MentionSpeedup)
    return;
  report.judge.weighRewrite(LeastGain, verdict);
  report.judge.weighSaving(verdict);
  Diagnosis diagnosis;
  diagnosis.remedied = "with wide accesses";
  diagnosis.advice =
      formatv("let each thread take {0} neighbouring elements of {1}, and move "
              "them as one aligned vector",
              elements, arrayNames(kernel, sites));
  report.addAccesses(
      fault, verdict, diagnosis, [&](const Access &access, Diagnosis &own) {
        own.message = formatv("{0} moves only {1} a lane", accessName(access),
                              counted(access.bytes, "byte"));
        own.reasons = {formatv(
            "it is coalesced, but a request carries {0} bytes where it could "
            "carry {1}, so too few are in flight to fill the bus",
            figure(access.activeLanes / access.requests * access.bytes),
            kernel.gpu.architecture.lanes * VectorBytes)};
      });
}

} // namespace

Check declareNarrowAccess() {
  return {.name = "warp-narrow-access",
          .run = checkNarrowAccesses,
          .rewrites = {Rewrite::Vectors}};
}

} // namespace warptidy
