//===- Launch.cpp - The shape and arguments that a kernel runs with -------===//

#include "warp-tidy/Model/Launch.h"

#include "warp-tidy/Model/Allocations.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/Format.h"
#include "llvm/Support/MathExtras.h"
#include "llvm/Support/raw_ostream.h"

using namespace llvm;

namespace warptidy {

uint64_t volume(const Dim3 &extents) {
  return SaturatingMultiply<uint64_t>(uint64_t{extents[0]} * extents[1],
                                      extents[2]);
}

std::string toString(const Dim3 &extents, const char *separator) {
  std::string text = std::to_string(extents[0]);
  if (extents[1] != 1 || extents[2] != 1)
    text += separator + std::to_string(extents[1]);
  if (extents[2] != 1)
    text += separator + std::to_string(extents[2]);
  return text;
}

std::string toString(const Number &number) {
  if (const auto *integer = std::get_if<int64_t>(&number))
    return std::to_string(*integer);
  std::string text;
  raw_string_ostream(text) << format("%g", std::get<double>(number));
  return text;
}

void PartialLaunch::fillFrom(const PartialLaunch &other) {
  for (unsigned axis = 0; axis < 3; ++axis) {
    if (!block[axis])
      block[axis] = other.block[axis];
    if (!grid[axis])
      grid[axis] = other.grid[axis];
  }
  if (!dynamicShared)
    dynamicShared = other.dynamicShared;
  arguments.insert(other.arguments.begin(), other.arguments.end());
  pointerOffsets.insert(other.pointerOffsets.begin(),
                        other.pointerOffsets.end());
}

bool agree(const Arguments &a, const Arguments &b) {
  return std::all_of(a.begin(), a.end(), [&](const auto &argument) {
    auto other = b.find(argument.first);
    return other == b.end() ||
           toString(other->second) == toString(argument.second);
  });
}

void keepShorter(Allocations &kept, const Allocations &other) {
  for (const auto &[name, allocated] : other) {
    auto known = kept.find(name);
    if (allocated.isGuessed || name.rfind(keyOfBytesBefore(""), 0) == 0 ||
        (known != kept.end() && !known->second.isGuessed &&
         known->second.bytes <= allocated.bytes))
      continue;
    kept[name] = allocated;
    kept[keyOfBytesBefore(name)] = {bytesBefore(other, name), allocated.where};
  }
}

void Aliasing::add(const Aliasing &other) {
  aliases.insert(other.aliases.begin(), other.aliases.end());
  isKnown &= other.isKnown;
}

void addDistinct(std::vector<LaunchFacts> &launches,
                 const LaunchFacts &launch) {
  for (LaunchFacts &other : launches)
    if (other == launch &&
        other.mode.isCooperative == launch.mode.isCooperative) {
      other.sites.insert(launch.sites.begin(), launch.sites.end());
      keepShorter(other.allocations, launch.allocations);
      other.aliasing.add(launch.aliasing);
      // Each name that the user gave must be seen to have been used.
      for (const HostInput &input : launch.inputs)
        if (input.kind == HostInput::Kind::Given &&
            none_of(other.inputs, [&](const HostInput &known) {
              return known.name == input.name;
            }))
          other.inputs.push_back(input);
      return;
    }
  launches.push_back(launch);
}

} // namespace warptidy
