//===- ManagedWithoutPrefetch.cpp - warp-managed-without-prefetch ---------===//

#include "HostCosts.h"
#include "Wording.h"

#include "llvm/ADT/STLExtras.h"

using llvm::formatv;

namespace warptidy {
namespace {

/// Less than the first is one page, and less than the second a few faults.
constexpr uint64_t PageBytes = 4096, LeastBytes = 1 << 20;
/// Of the range that a kernel reaches over. One that touches less has no use
/// for most of what a prefetch would move.
constexpr double LeastShare = 1.0 / 32;

/// What a launch needs of an array.
struct Need {
  /// Absent if that is not known.
  std::optional<double> bytes;
  /// It is a range that leaves out most of the array.
  bool isPart = false;
  /// With other data or sizes, the kernel may touch little of it.
  bool isGuess = false;
};

Need needOf(const ManagedArray &array, const KernelProfile &kernel) {
  Need whole = {array.bytes};
  double touched = 0, extent = 0;
  bool followsData = false;
  for (const Access &access : kernel.accesses) {
    const Buffer &buffer = kernel.buffers[access.buffer];
    if (buffer.name != array.parameter)
      continue;
    followsData |= access.addressFromData;
    for (const Stream *stream : {&buffer.read, &buffer.written}) {
      touched = std::max(touched, stream->sectors.bytes);
      extent = std::max<double>(extent, stream->extentBytes);
    }
  }
  if (array.parameter.empty() || !kernel.gaps.empty())
    return whole;
  if (touched <= 0) {
    whole.isGuess = true;
    return whole;
  }
  if (followsData || extent <= 0) {
    if (kernel.sizeIsKnown() && touched < LeastShare * array.bytes.value_or(0))
      return {0};
    whole.isGuess =
        !kernel.sizeIsKnown() || !array.bytes || touched < *array.bytes;
    return whole;
  }
  if (!kernel.sizeIsKnown()) {
    whole.isGuess = touched < LeastShare * extent;
    return whole;
  }
  if (touched < LeastShare * extent)
    return {0};
  return {std::min<double>(extent, array.bytes.value_or(UINT64_MAX)),
          2 * extent < array.bytes.value_or(0)};
}

/// The most that any of them needs.
Need needOf(const ManagedArray &array,
            llvm::ArrayRef<const KernelProfile *> kernels) {
  Need most = {kernels.empty() ? array.bytes : 0};
  for (const KernelProfile *kernel : kernels)
    if (Need need = needOf(array, *kernel);
        most.bytes && (!need.bytes || need.bytes > most.bytes))
      most = need;
  return most;
}

std::optional<Finding> checkLaunch(const HostView &host,
                                   const FaultingLaunch &launch) {
  std::vector<const KernelProfile *> kernels =
      launchesAt(host, launch.launch, launch.kernel);
  Finding finding;
  std::vector<std::string> names;
  double bytes = 0;
  bool isSized = true, isPart = false, isSure = false;
  for (const ManagedArray &array : launch.arrays) {
    Need need = needOf(array, kernels);
    if (need.bytes && *need.bytes <= PageBytes)
      continue;
    bytes += need.bytes.value_or(0);
    isSized &= need.bytes.has_value();
    isPart |= need.isPart;
    isSure |=
        !need.isGuess && need.bytes.value_or(LeastBytes) >= LeastBytes / 8.0;
    names.push_back(quoted(array.variable));
    finding.notes.push_back(
        {array.allocation, names.back() + " is managed memory"});
    finding.notes.push_back({array.write, "the host writes it here"});
  }
  if (names.empty())
    return std::nullopt;

  // With no size, the cost is given for a gibibyte, beside no kernel.
  double moved = isSized ? bytes : 0x1p30,
         work = isSized
                    ? timeOf(host, {launch.launch, launch.kernel}).value_or(0)
                    : 0,
         before = work + moved / FaultedBytesPerMicrosecond,
         after = work + moved / PrefetchedBytesPerMicrosecond;
  finding.where = finding.fix.where = launch.launch;
  finding.kernel = launch.kernel;
  finding.message = formatv(
      "{0} {1} still on the host at this launch, so page faults cost about {2} "
      "{3}",
      listOf(names), names.size() == 1 ? "is" : "are", duration(before - after),
      isSized ? "for " + byteSize(bytes) : "for each GiB");
  finding.speedup = finding.speedupAfterOthers = roundedTo(3, before / after);
  if (isSized)
    finding.microsecondsSaved = roundedTo(3, before - after);
  setSeverity(finding, moved < LeastBytes ? "it is small"
                       : !isSure          ? "the kernel may touch little of it"
                       : before < host.minSpeedup * after
                           ? "the kernel takes far longer"
                           : "");
  if (isPart)
    finding.origin.kind = "part";
  finding.fix.description =
      formatv("move {0}{1} in bulk with cudaMemPrefetchAsync before the launch",
              isPart ? "what the kernel uses of " : "", listOf(names));
  return finding;
}

std::vector<Finding> checkManagedMemory(const HostView &host) {
  std::vector<Finding> findings;
  for (const FaultingLaunch &launch : host.facts.faultingLaunches)
    if (std::optional<Finding> finding = checkLaunch(host, launch))
      findings.push_back(std::move(*finding));
  return findings;
}

} // namespace

Check declareManagedWithoutPrefetch() {
  return {.name = "warp-managed-without-prefetch",
          .revision = 3,
          .runOnHost = checkManagedMemory,
          .rewrites = {Rewrite::Prefetch}};
}

} // namespace warptidy
