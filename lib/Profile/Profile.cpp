//===- Profile.cpp - What one launch of one kernel does -------------------===//

#include "warp-tidy/Profile/Profile.h"

#include <algorithm>
#include <numeric>

namespace warptidy {

Certainty Basis::certainty() const {
  if (data)
    return Certainty::DataDependent;
  return block || grid || resources || !arguments.empty() ? Certainty::Assumed
                                                          : Certainty::Exact;
}

void Basis::add(const Basis &other) {
  arguments.insert(other.arguments.begin(), other.arguments.end());
  block |= other.block;
  grid |= other.grid;
  resources |= other.resources;
  data |= other.data;
}

double Region::instructionCount() const {
  return std::accumulate(instructions.begin(), instructions.end(), 0.0);
}

BlockDemand KernelProfile::demand() const {
  return {volume(launch.block), resources.registers,
          resources.staticShared + launch.dynamicShared};
}

bool KernelProfile::sizeIsKnown() const {
  return !launch.gridAssumed && !launch.blockAssumed() &&
         launch.assumed.empty() && gaps.empty() &&
         std::none_of(branches.begin(), branches.end(),
                      [](const Branch &branch) {
                        return branch.countsTrips && branch.conditionFromData;
                      });
}

Occupancy KernelProfile::occupancy() const {
  if (kernel.maxThreads && volume(launch.block) > kernel.maxThreads)
    return {0, 0, 0, {Limiter::Warps}};
  return warptidy::occupancy(gpu.architecture, demand());
}

} // namespace warptidy
