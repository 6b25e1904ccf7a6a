//===- Time.h - How long a launch takes, as it is or with faults removed --===//
//
// docs/cost-model.md explains the model.
//
//===----------------------------------------------------------------------===//

#ifndef WARP_TIDY_COST_TIME_H
#define WARP_TIDY_COST_TIME_H

#include "warp-tidy/Profile/Result.h"

namespace warptidy {

/// The sites to treat as ideal, as indices into the profile's lists.
struct Remedies {
  std::set<unsigned> accesses, branches;
  /// Neither registers nor shared memory limit the resident blocks.
  bool occupancy = false;
};

/// The launch must be able to start. The result always has a time.
Cost predict(const KernelProfile &kernel, const Remedies &remedies = {});

} // namespace warptidy

#endif
