//===- AllocatedSizes.h - The memory behind a launch's pointers -----------===//

#ifndef WARP_TIDY_FRONTEND_HOST_GUESSES_ALLOCATEDSIZES_H
#define WARP_TIDY_FRONTEND_HOST_GUESSES_ALLOCATEDSIZES_H

#include "Inputs.h"
#include "LaunchFormulas.h"

#include "warp-tidy/Model/Allocations.h"

namespace warptidy {

/// A new pointer, which remembers its size and the call that made it.
const HostValue *allocate(HostValues &values, const HostValue *bytes,
                          const Location &call);

/// For each pointer argument that leads back to `allocate`, with the values
/// that `tracer` takes for the inputs.
Allocations findAllocations(const LaunchFormulas &launch, InputTracer &tracer);

Aliasing findAliasing(const LaunchFormulas &launch, InputTracer &tracer);

} // namespace warptidy

#endif
