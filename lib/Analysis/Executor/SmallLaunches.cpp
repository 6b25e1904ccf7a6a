//===- SmallLaunches.cpp - Launches that are small enough to run ----------===//

#include "SmallLaunches.h"

#include "llvm/ADT/StringExtras.h"

#include <numeric>

namespace warptidy {
namespace {

/// Less than a warp; more than two tiles; and more than one block, and than a
/// few.
constexpr int64_t RaggedSizes[] = {19, 67, 301, 2203};
constexpr int64_t TinySize = 5;
/// Between sizes that differ.
constexpr int64_t SizeStep = 2;
constexpr uint32_t FewBlocks = 3;
/// Along an axis that the edit adds. A prime, so that no round distance between
/// two trips leaves them in one block.
constexpr uint32_t MostAddedBlocks = 7;

/// Keeps their ratio, which says how the edit has regrouped the work. Each
/// extent that an edit makes is a multiple of the old one, a part of it, or one
/// that a loop steps through.
void shrink(uint32_t &before, uint32_t &after, uint32_t blocks) {
  auto [less, more] =
      before < after ? std::tie(before, after) : std::tie(after, before);
  if (less <= blocks)
    return;
  uint32_t common = std::gcd(less, more),
           ratio = llvm::divideNearest(more, less);
  if (less / common <= blocks * FewBlocks && less / common > 1) {
    less /= common;
    more /= common;
    return;
  }
  // A part is rounded up, and so is a power of two that seems a little less.
  if (more % less && after < before)
    ratio = llvm::bit_ceil(llvm::divideCeil(more, less));
  less = blocks;
  more = std::min(more, blocks * ratio);
}

} // namespace

SmallLaunches::SmallLaunches(const Code &codeBefore, const Launch &before,
                             const Code &codeAfter, const Launch &after)
    : code(codeBefore), before(before), after(after) {
  this->before.arguments.insert(after.arguments.begin(), after.arguments.end());
  this->after.arguments = this->before.arguments;
  for (const CodeArgument &argument : codeAfter.arguments)
    if (llvm::none_of(code.arguments, [&](const CodeArgument &old) {
          return old.name == argument.name;
        }))
      addedArguments.push_back(argument.name);
}

std::optional<std::string> SmallLaunches::unknownArgument() const {
  for (const std::string &name : addedArguments)
    if (!after.arguments.count(name))
      return name;
  return std::nullopt;
}

SmallLaunch SmallLaunches::make(int64_t size, uint32_t blocks) const {
  SmallLaunch small = {before, after};
  small.before.aliasing = small.after.aliasing = {};
  small.after.pointerOffsets = before.pointerOffsets;
  for (auto [then, now] : llvm::zip(small.before.grid, small.after.grid)) {
    shrink(then, now, blocks);
    if (then == 1 && size != INT64_MAX && before.block == after.block &&
        &then != small.before.grid.data())
      now = std::min(now, MostAddedBlocks);
  }
  // Equal sizes stay equal, and the others keep their order.
  std::map<int64_t, std::vector<std::string>> large;
  for (const CodeArgument &argument : code.arguments)
    if (auto given = before.arguments.find(argument.name);
        given != before.arguments.end() && argument.type.isInteger() &&
        !argument.isPointer && !argument.isAsserted)
      if (const auto *value = std::get_if<int64_t>(&given->second);
          value && *value > size)
        large[*value].push_back(argument.name);
  std::vector<std::string> changed;
  for (const auto &[value, names] : large) {
    for (const std::string &name : names) {
      small.before.arguments[name] = small.after.arguments[name] =
          std::min(value, size);
      changed.push_back(name + " = " + std::to_string(std::min(value, size)));
    }
    size += SizeStep;
  }
  small.sizes = llvm::join(changed, ", ");
  return small;
}

std::vector<SmallLaunch> SmallLaunches::ragged() const {
  std::vector<SmallLaunch> launches;
  for (int64_t size : RaggedSizes) {
    // The host has worked a new argument out from the real ones.
    SmallLaunch small =
        make(addedArguments.empty() ? size : INT64_MAX, FewBlocks);
    if (launches.empty() || launches.back().sizes != small.sizes)
      launches.push_back(std::move(small));
  }
  SmallLaunch shifted = launches.front();
  for (const CodeArgument &argument : code.arguments)
    if (argument.isPointer)
      shifted.after.pointerOffsets[argument.name] =
          shifted.before.pointerOffsets[argument.name] += argument.alignment;
  launches.insert(launches.begin() + 1, shifted);
  if (!before.aliasing.aliases.empty()) {
    SmallLaunch aliased = launches.front();
    aliased.before.aliasing = aliased.after.aliasing = before.aliasing;
    launches.insert(launches.begin(), aliased);
  }
  for (auto [index, launch] : llvm::enumerate(launches))
    launch.seed = {index, false, index % 2 == 1};
  return launches;
}

SmallLaunch SmallLaunches::real() const { return make(INT64_MAX, 1); }

std::optional<SmallLaunch> SmallLaunches::tiny() const {
  SmallLaunch small = make(TinySize, 1);
  return addedArguments.empty() && !small.sizes.empty() ? std::optional(small)
                                                        : std::nullopt;
}

} // namespace warptidy
