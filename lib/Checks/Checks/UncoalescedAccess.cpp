//===- UncoalescedAccess.cpp - warp-uncoalesced-access --------------------===//

#include "Reporter.h"
#include "Scatter.h"
#include "Wording.h"

#include "llvm/Support/MathExtras.h"

using llvm::formatv;

namespace warptidy {
namespace {

/// What a change of the kernel must gain, and one of an array's layout.
constexpr double ForKernel = 1.15, ForLayout = 1.25;

/// The name of the cause, and its advice, in which {0} stands for the arrays
/// and {1} for a sector's bytes.
std::pair<const char *, const char *> wordsFor(Scatter scatter) {
  switch (scatter) {
  case Scatter::Gather:
    return {"gather", "sort or group the indices, so that neighbouring lanes "
                      "use nearby elements of {0}"};
  case Scatter::LoadedRows:
    return {LoadedRowsCause,
            "give each range of {0} to a warp, whose lanes take "
            "its neighbouring elements"};
  case Scatter::Misaligned:
    return {"misaligned", "pad the rows of {0}, so that each warp's part "
                          "starts at a multiple of {1} bytes"};
  case Scatter::Sliding:
    return {"sliding", "load each part of {0} once, into a tile in shared "
                       "memory, and take the shifted runs from there"};
  case Scatter::ShortRuns:
    return {"short runs", "let each run of neighbouring lanes cover at least "
                          "{1} bytes of {0}: give a row more threads"};
  case Scatter::Axes:
    return {AxesCause,
            "swap the roles of x and y, so that threadIdx.x picks the "
            "column of {0} and threadIdx.y the row"};
  case Scatter::Fields:
    return {"fields", "store {0} as a struct of arrays, so that one field of "
                      "neighbouring elements lies together"};
  case Scatter::Vector:
    return {"vector", "move a thread's part of {0} as aligned vectors, of 16 "
                      "bytes if it has as many"};
  case Scatter::Chunks:
    return {ChunksCause, "interleave the threads' elements of {0}, as a "
                         "grid-stride loop does, in place of a chunk for each"};
  case Scatter::Rows:
    return {RowsCause, "give each row of {0} to a warp, whose lanes take its "
                       "neighbouring elements"};
  case Scatter::SerialRows:
    return {"serial rows",
            "each trip needs the one before, so keep a thread for each row, "
            "and pass {0} through a tile in shared memory that the block moves "
            "along the rows"};
  case Scatter::SharedRows:
    return {SharedRowsCause, "let the block load {0} into a tile in shared "
                             "memory, along the rows, and read it from there"};
  case Scatter::ShortRows:
    return {"short rows", "store {0} transposed, so that element k of "
                          "neighbouring threads lies together"};
  case Scatter::Transpose:
    return {TransposeCause, "pass {0} through a tile in shared memory, so that "
                            "both the reads and the writes go along rows"};
  case Scatter::Order:
    return {"order", "renumber the threads, so that threadIdx.x runs along the "
                     "contiguous index of {0}"};
  case Scatter::Column:
    return {"column", "give a warp's lanes neighbouring columns of {0}, share "
                      "the rows among the block's warps, and join their sums "
                      "in shared memory"};
  case Scatter::Sparse:
    break;
  }
  return {"sparse", "keep the elements of {0} that this kernel uses side by "
                    "side, in an array of their own"};
}

std::string doubtOf(const KernelProfile &kernel, const Access &access,
                    Scatter scatter) {
  const Architecture &sm = kernel.gpu.architecture;
  // However short the ranges are, a request moves one byte for each lane.
  if (scatter == Scatter::LoadedRows && access.bytes == 1)
    return "";
  if (std::string doubt = doubtOf(access); !doubt.empty())
    return doubt;
  if (scatter == Scatter::Gather)
    return "the lanes' addresses are as good as random, which no layout mends";
  if (scatter == Scatter::Vector && !access.strideFormula.empty())
    return "its elements lie side by side only for the assumed strides";
  if (scatter == Scatter::Sliding)
    return "the same memory is used from other starts too, so no padding can "
           "align it";
  if (scatter == Scatter::Misaligned && !access.basis.arguments.empty() &&
      findPattern(access.sample).run * access.bytes > sm.sectorBytes)
    return "where its rows start depends on the assumed sizes";
  return "";
}

void describe(const KernelProfile &kernel, const Access &access,
              Diagnosis &diagnosis) {
  const Architecture &sm = kernel.gpu.architecture;
  bool isMisaligned =
      isContiguous(access) && !findPattern(access.sample).runStride;
  diagnosis.message = accessName(access) +
                      (isMisaligned ? " is misaligned" : " is uncoalesced");
  diagnosis.share = access.excess();
  diagnosis.reasons = {formatv(
      "{0}: {1} a request where {2} would do",
      isMisaligned
          ? formatv(
                "the lanes are adjacent, but start inside a {0}-byte sector",
                sm.sectorBytes)
                .str()
          : describeLanes(access),
      counted(access.transactions / access.requests, "sector"),
      figure(access.ideal / access.requests))};
  if (isLibrarys(kernel, access.site)) {
    diagnosis.reasons.emplace_back(
        "the library makes this access, through what it was given");
    diagnosis.advice = "give the library consecutive elements: keep each "
                       "field in an array of its own, and zip those it needs";
  }
  if (neighboursUseTheRest(access, kernel.buffers[access.buffer]))
    diagnosis.reasons.emplace_back(
        "neighbouring requests use the rest of each sector, so the cost is "
        "in the caches");
}

void weigh(const Judge &judge, Scatter scatter, Verdict &verdict) {

  if (llvm::is_contained({Scatter::ShortRuns, Scatter::Axes}, scatter))
    return;
  // Another layout changes all the code that uses the array.
  judge.weighRewrite(llvm::is_contained({Scatter::Misaligned, Scatter::Fields,
                                         Scatter::ShortRows, Scatter::Sparse},
                                        scatter)
                         ? ForLayout
                         : ForKernel,
                     verdict);
}

/// A warp for each row also takes 32 times the threads, and evens their trips.
void shareRows(const KernelProfile &kernel, const Judge &judge,
               SiteGroup &fault, Diagnosis &diagnosis) {
  const Architecture &sm = kernel.gpu.architecture;
  bool isJoined = false;
  for (unsigned index : fault.sites) {
    const Region &loop =
        kernel.regions[kernel.loopAround(kernel.accesses[index].region)
                           .value_or(0)];
    isJoined |= loop.carry == Carry::Reduction;
    if (loop.loop)
      diagnosis.mendsToo.insert({Remedy::Kind::Branch, *loop.loop});
  }
  if (isJoined)
    diagnosis.advice += ", and join their results with shuffles";
  // Otherwise the fault is only that there are too few threads.
  if (judge.judge(fault.remedies).speedup() < ForKernel)
    return;
  diagnosis.mendsToo.insert({Remedy::Kind::Shape});
  uint64_t blocks = volume(kernel.launch.grid),
           room = uint64_t{kernel.occupancy().blocks} * kernel.gpu.sms;
  if (blocks < room && kernel.sizeIsKnown() &&
      !kernel.accesses[fault.sites.front()].site.otherPath)
    fault.remedies.insert({Remedy::Kind::Shape, 0, volume(kernel.launch.block),
                           std::min(blocks * sm.lanes, room)});
}

void checkUncoalescedAccesses(const KernelProfile &kernel, Reporter &report) {
  const Scatters scatters(kernel);
  SiteGroups faults;
  for (auto [index, access] : llvm::enumerate(kernel.accesses))
    if (access.space == Space::Global && report.judge.isFaulty(access)) {
      Scatter scatter = scatters.of(access);
      faults.add(
          access.site, {Remedy::Kind::Access, static_cast<unsigned>(index)},
          wordsFor(scatter).first +
              std::string(2 * access.repeats > access.requests ? ", repeated"
                                                               : ""),
          doubtOf(kernel, access, scatter));
    }
  for (SiteGroup &fault : faults) {
    Scatter scatter = scatters.of(kernel.accesses[fault.sites.front()]);
    std::string arrays = arrayNames(kernel, fault.sites);
    Diagnosis diagnosis;
    diagnosis.advice = formatv(/*Validate=*/false, wordsFor(scatter).second,
                               arrays, kernel.gpu.architecture.sectorBytes);
    if (kernel.kernel.isInLibrary && scatter > Scatter::Vector &&
        scatter != Scatter::Sparse)
      diagnosis.advice = formatv(
          "let neighbouring items take neighbouring elements of {0}: lay it "
          "out so that the item's index is the contiguous one",
          arrays);
    else if (scatter == Scatter::Rows || scatter == Scatter::LoadedRows)
      shareRows(kernel, report.judge, fault, diagnosis);
    Verdict verdict = fault.judgeBy(report.judge);
    weigh(report.judge, scatter, verdict);
    report.addAccesses(fault, verdict, diagnosis,
                       [&](const Access &access, Diagnosis &own) {
                         describe(kernel, access, own);
                       });
  }
}

} // namespace

Check declareUncoalescedAccess() {
  return {.name = "warp-uncoalesced-access",
          .revision = 3,
          .run = checkUncoalescedAccesses,
          .measure = Measure::Accesses,
          .rewrites = {Rewrite::SwappedAxes, Rewrite::WarpForRow,
                       Rewrite::GridStride, Rewrite::Transpose, Rewrite::Tile}};
}

} // namespace warptidy
