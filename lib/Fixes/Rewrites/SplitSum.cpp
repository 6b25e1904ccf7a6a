//===- SplitSum.cpp - Splits a sum down a column among threads ------------===//

#include "Drafting/Guard.h"
#include "Drafting/LaunchDraft.h"
#include "Drafting/Team.h"

#include "warp-tidy/Checks/Checks.h"
#include "warp-tidy/Checks/Phrases.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace clang;
using llvm::formatv;

namespace warptidy {
namespace {

constexpr uint32_t MostParts = 32, MostThreads = 1024;

/// The loop with reductions that makes the most requests.
const Stmt *findSum(const FunctionSyntax &syntax, const KernelProfile &kernel) {
  const Stmt *found = nullptr;
  double most = 0;
  forEachPart(syntax.body, [&](const Stmt &part) {
    std::optional<SharedTrips> trips = asSharedTrips(syntax, kernel, &part);
    if (!trips || trips->reductions.empty() || syntax.loopAround(part))
      return;
    double requests = 0;
    for (const Access *access : accessesIn(syntax, kernel, part))
      requests += access->requests;
    if (requests > std::exchange(most, std::max(most, requests)))
      found = &part;
  });
  return found;
}

struct Split {
  Dim3 block;
  /// The block's axis that the parts lie along.
  unsigned axis;
};

/// Narrower blocks fill more SMs. Half a warp's elements are still whole
/// sectors.
Split chooseSplit(const KernelProfile &kernel, Dim3 block, bool canNarrow) {
  unsigned lanes = kernel.gpu.architecture.lanes, axis = block[1] > 1 ? 2 : 1;
  uint64_t threads = volume(kernel.launch.grid) * block[0];
  uint32_t width =
      axis == 1 && threads / lanes < kernel.gpu.sms ? lanes / 2 : lanes;
  if (canNarrow && block[0] % width == 0)
    block[0] = width;
  block[axis] = std::min<uint32_t>(MostParts, MostThreads / volume(block));
  return {block, axis};
}

Passages joinInShared(Draft &draft, const Team::Loop &loop, const Split &split,
                      bool isForAll) {
  std::string rank = std::string("threadIdx.") + "xyz"[split.axis],
              column = split.axis == 2 ? "[threadIdx.y][threadIdx.x]"
                                       : "[threadIdx.x]",
              part = draft.freshName({"part"});
  std::vector<std::string> arrays, stores, firsts, folds;
  for (auto [reduction, name] : llvm::zip(loop.trips.reductions, loop.names)) {
    if (reduction.place)
      draft.refuse();
    std::string array = loop.names.size() == 1
                            ? draft.freshName({"partial"})
                            : draft.freshName({name, "partial"}),
                extents;
    for (unsigned axis = split.axis + 1; axis-- > 0;)
      extents += formatv("[{0}]", split.block[axis]);
    arrays.push_back(formatv("__shared__ {0} {1}{2};",
                             draft.typeOf(*reduction.target), array, extents));
    stores.push_back(formatv("{0}[{1}]{2} = {3};", array, rank, column, name));
    firsts.push_back(formatv("{0} = {1}[0]{2};", name, array, column));
    folds.push_back(fold(reduction.kind, name,
                         formatv("{0}[{1}]{2}", array, part, column)));
  }
  llvm::append_range(arrays, stores);
  arrays.emplace_back("__syncthreads();");
  if (!isForAll)
    firsts.clear();
  firsts.push_back(draft.braced(formatv("for (int {0} = 1; {0} < {1}; {0}++)",
                                        part, split.block[split.axis]),
                                llvm::join(folds, "\n")));
  return {{llvm::join(arrays, "\n"), nullptr,
           formatv("// Join the parts. This needs blocks of {0} threads.\n",
                   toString(split.block, " x ")),
           /*declares=*/true, /*stores=*/false},
          {llvm::join(firsts, "\n")}};
}

} // namespace

void splitSum(const Case &subject, Proposal &proposal) {
  const FunctionDecl *kernel = definitionOf(subject);
  std::optional<Dim3> block = commonBlock(subject);
  if (!kernel || !block || (*block)[2] > 1 ||
      subject.finding.origin.kind != FewBlocksKind)
    return;
  FunctionSyntax syntax(*kernel);
  Draft draft(subject.unit, syntax);
  Split split = chooseSplit(subject.kernel, *block,
                            findGridExpressions(syntax, 0).has_value());
  const Stmt *sum = findSum(syntax, subject.kernel);
  std::optional<Guard> guard = sum ? Guard::of(syntax, *sum) : std::nullopt;
  if (!guard || split.block[split.axis] < 2 || readsAxis(syntax, split.axis) ||
      syntax.effects.synchronises || syntax.effects.usesShared ||
      draft.hasOtherVersions(syntax.body) ||
      llvm::any_of(
          syntax.effects.memory,
          [&](const MemoryUse &use) {
            return use.writes &&
                   llvm::none_of(guard->statements, [&](const Stmt *one) {
                     return syntax.holds(*one, *use.element);
                   });
          }))
    return;

  Team team(draft, subject.kernel,
            std::string("threadIdx.") + "xyz"[split.axis],
            std::string("blockDim.") + "xyz"[split.axis]);
  if (!team.share(sum))
    return;
  // A later loop that only stores is shared too, so all threads need the sum.
  for (const Stmt *later : llvm::make_range(
           llvm::find(guard->statements, sum) + 1, guard->statements.end()))
    if (std::optional<SharedTrips> trips =
            asSharedTrips(syntax, subject.kernel, later);
        trips && trips->reductions.empty())
      team.share(later);
  bool isForAll = team.loops.size() > 1;
  std::string barrier;
  team.join = [&](const Team::Loop &loop) {
    Passages joins = joinInShared(draft, loop, split, isForAll);
    barrier = joins.front().text;
    return joins;
  };
  team.editLoops();
  if (isForAll)
    team.editInside(guard->statements);
  Passages passages = guard->read(draft, *sum);
  team.addToBlock(passages, guard->flag(draft));
  if (draft.isRefused())
    return;
  // Without such a loop, only the first threads go on after the barrier.
  auto end = isForAll ? passages.end() : passageOf(passages, sum);
  Passages shared(passages.begin(), end);
  team.guardStores(shared);
  shared.insert(shared.end(), end, passages.end());
  guard->write(
      draft, shared,
      [&](const Passage &passage) { return passage.text == barrier; },
      isForAll ? "" : team.firstTest);
  changeLaunches(subject, draft, [&](LaunchText &launch) {
    if (split.block[0] != (*block)[0])
      launch.grid[0] = blocksFor(launch, 0, split.block[0], /*isExact=*/true);
    for (auto [text, extent] : llvm::zip(launch.block, split.block))
      text = std::to_string(extent);
  });
  offerWithLaunches(
      subject, draft, proposal,
      formatv("split each sum among {0} threads, and join their parts in "
              "shared memory",
              split.block[split.axis]),
      {.changesRounding = true, .changesLaunches = true, .needsRun = true});
}

} // namespace warptidy
