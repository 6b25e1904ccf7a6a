//===- Assumptions.cpp - Chooses what the source leaves open --------------===//
//
// Each part of a launch is known, or worked out by the host code from its
// inputs, or ours to choose. Only the last kind is ever changed to suit the
// kernel.
//
//===----------------------------------------------------------------------===//

#include "Assumptions.h"

#include "warp-tidy/Model/HiddenArguments.h"
#include "warp-tidy/Model/Obstacle.h"

namespace warptidy {
namespace {

/// How often an assumed grid fills the GPU, at least.
constexpr uint64_t Waves = 16;

/// Sizes and strides are fitted to the launch afterwards.
Number firstValueFor(const Usage &usage) {
  auto allowed = [&](int64_t value) {
    return std::max(std::min(value, usage.most), usage.least);
  };
  switch (usage.role) {
  case ArgumentRole::Real:
    return 0.5;
  case ArgumentRole::Start:
    return allowed(0);
  case ArgumentRole::Small:
    return allowed(4);
  case ArgumentRole::Taps:
    return allowed(5);
  case ArgumentRole::Size:
  case ArgumentRole::Stride:
  case ArgumentRole::Flag:
    break;
  }
  return allowed(1);
}

class Chooser {
public:
  Chooser(const KernelCode &code, const LaunchFacts &facts)
      : code(code), program(code.program), facts(facts),
        launch(choice.scenario), freedom(choice.freedom) {
    // Only the parts that are taken from them are filled in.
    for (HostInput input : facts.inputs) {
      input.setsGrid = input.setsBlock = input.setsShared = false;
      input.arguments.clear();
      choice.roots.push_back(std::move(input));
    }
    choice.roots.emplace_back();
  }

  Choice run(const Dim3 &guessedBlock) {
    chooseBlock(guessedBlock);
    chooseGrid();
    chooseShared();
    launch.sites = facts.sites;
    launch.isOneCase = facts.isOneCase;
    launch.isRuledOut = facts.isRuledOut;
    launch.hasOtherShared = facts.hasOtherShared;
    launch.inputs = facts.inputs;
    launch.others = facts.others;
    launch.runs = facts.runs;
    launch.mode = facts.mode;
    launch.allocations = facts.allocations;
    launch.aliasing = facts.aliasing;
    launch.pointerOffsets = facts.known.pointerOffsets;
    chooseArguments();
    if (canRun(program.architecture, launch))
      chooseSizes(code, freedom, launch);
    llvm::erase_if(choice.roots, [](const HostInput &root) {
      return root.kind == HostInput::Kind::Given ||
             (!root.setsGrid && !root.setsBlock && !root.setsShared &&
              root.arguments.empty());
    });
    return std::move(choice);
  }

private:
  HostInput &ownGuess() { return choice.roots.back(); }

  /// Records the roots of a part that is taken from `likely`. Returns whether
  /// it is assumed, which it is unless the user gave them all.
  template <typename Sets, typename Mark>
  bool trace(Sets sets, Mark mark) {
    bool isExplained = false, isAssumed = false;
    for (auto [input, root] : llvm::zip(facts.inputs, choice.roots))
      if (sets(input)) {
        mark(root);
        isExplained = true;
        isAssumed |= input.kind != HostInput::Kind::Given;
      }
    if (!isExplained)
      mark(ownGuess());
    return isAssumed || !isExplained;
  }

  bool trace(bool HostInput::*part) {
    return trace([&](const HostInput &input) { return input.*part; },
                 [&](HostInput &root) { root.*part = true; });
  }

  using Extents = std::array<std::optional<uint32_t>, 3>;

  /// Takes the extents that the host gives. Returns whether any is assumed.
  bool takeExtents(const Extents &known, const Extents &likely,
                   bool HostInput::*part, Dim3 &extents,
                   std::array<bool, 3> &isFree) {
    bool isAssumed = false;
    for (unsigned axis = 0; axis < 3; ++axis) {
      extents[axis] = known[axis].value_or(likely[axis].value_or(1));
      isFree[axis] = !known[axis] && !likely[axis];
      if (isFree[axis])
        isAssumed = ownGuess().*part = true;
      else if (!known[axis])
        isAssumed |= trace(part);
    }
    return isAssumed;
  }

  void chooseBlock(const Dim3 &guessed) {
    bool isAssumed =
        takeExtents(facts.known.block, facts.likely.block,
                    &HostInput::setsBlock, launch.block, freedom.block);
    uint64_t threads = std::max(volume(guessed), volume(launch.block));
    for (unsigned axis = 0; axis < 3; ++axis)
      if (freedom.block[axis] && volume(launch.block))
        launch.block[axis] = std::clamp<uint64_t>(
            threads / volume(launch.block), 1, guessed[axis]);
    if (!isAssumed)
      launch.from = facts.origin;
    else if (volume(launch.block) == code.blank.kernel.maxThreads &&
             !facts.likely.block[0])
      launch.from = LaunchOrigin::LaunchBounds;
  }

  void chooseGrid() {
    launch.gridAssumed =
        takeExtents(facts.known.grid, facts.likely.grid, &HostInput::setsGrid,
                    launch.grid, freedom.grid);
    if (!canRun(program.architecture, launch))
      return;
    llvm::SmallVector<unsigned> growing;
    for (unsigned axis = 0; axis < 3; ++axis)
      if (freedom.grid[axis] && program.uses.has(Dependence::BlockX << axis))
        growing.push_back(axis);
    if (growing.empty() && freedom.grid[0])
      growing.push_back(0);
    const Gpu &gpu = code.blank.gpu;
    uint64_t blocks =
        Waves * gpu.sms *
        occupancy(gpu.architecture, {volume(launch.block)}).blocks;
    for (size_t turn = 0; !growing.empty() && volume(launch.grid) < blocks;
         ++turn)
      launch.grid[growing[turn % growing.size()]] *= 2;
  }

  void chooseShared() {
    const std::optional<uint64_t> &known = facts.known.dynamicShared,
                                  &likely = facts.likely.dynamicShared;
    launch.dynamicShared = known.value_or(likely.value_or(0));
    bool isUsed = llvm::any_of(program.buffers, [](const BufferSlot &buffer) {
      return buffer.space == Space::Shared && buffer.bytes == 0;
    });
    if (known || (!isUsed && !launch.dynamicShared))
      return;
    if (likely)
      launch.dynamicSharedAssumed = trace(&HostInput::setsShared);
    else
      launch.dynamicSharedAssumed = ownGuess().setsShared = true;
  }

  /// A launch that asks for no clusters has those of one block. Returns false
  /// if the host or the user gives the extent.
  bool chooseClusterExtent(const std::string &name) {
    const Arguments &given = launch.arguments.count(name)
                                 ? launch.arguments
                                 : facts.likely.arguments;
    auto extent = given.find(name);
    if (extent != given.end() && extent->second != Number(UnknownClusterExtent))
      return false;
    bool isGuess = extent != given.end() || facts.sites.empty();
    launch.arguments[name] = int64_t{1};
    if (isGuess) {
      assume(launch, name, int64_t{1});
      ownGuess().arguments.insert(name);
    }
    return true;
  }

  void chooseArguments() {
    launch.arguments = facts.known.arguments;
    freedom.arguments.resize(program.arguments.size());
    for (auto [number, argument] : llvm::enumerate(program.arguments)) {
      const std::string &name = argument.name;
      if (!argument.slot || argument.isPointer ||
          (isClusterExtent(name) && chooseClusterExtent(name)) ||
          launch.arguments.count(name))
        continue;
      auto likely = facts.likely.arguments.find(name);
      if (likely == facts.likely.arguments.end()) {
        assume(launch, name, firstValueFor(code.usages[number]));
        freedom.arguments.set(number);
        ownGuess().arguments.insert(name);
      } else if (trace(
                     [&](const HostInput &input) {
                       return input.arguments.count(name);
                     },
                     [&](HostInput &root) { root.arguments.insert(name); })) {
        assume(launch, name, likely->second);
      } else {
        launch.arguments.insert(*likely);
      }
    }
  }

  const KernelCode &code;
  const Program &program;
  const LaunchFacts &facts;
  Choice choice;
  Scenario &launch;
  Freedom &freedom;
};

} // namespace

std::optional<LaunchFacts> withoutHostGuesses(const LaunchFacts &facts) {
  LaunchFacts rest = facts;
  rest.others.clear();
  llvm::erase_if(rest.inputs, [&](const HostInput &input) {
    if (input.kind != HostInput::Kind::Guess)
      return false;
    if (input.setsGrid)
      rest.likely.grid = facts.known.grid;
    if (input.setsBlock)
      rest.likely.block = facts.known.block;
    if (input.setsShared)
      rest.likely.dynamicShared = facts.known.dynamicShared;
    for (const std::string &name : input.arguments)
      rest.likely.arguments.erase(name);
    return true;
  });
  return rest.inputs.size() < facts.inputs.size() ? std::optional(rest)
                                                  : std::nullopt;
}

Choice completeLaunch(const KernelCode &code, const LaunchFacts &facts,
                      const Dim3 &guessedBlock) {
  return Chooser(code, facts).run(guessedBlock);
}

} // namespace warptidy
