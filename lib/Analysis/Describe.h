//===- Describe.h - Joins counts with the source that they come from ------===//

#ifndef WARP_TIDY_ANALYSIS_DESCRIBE_H
#define WARP_TIDY_ANALYSIS_DESCRIBE_H

#include "Sampling.h"

namespace warptidy {

/// Fills in the buffers, accesses, branches, regions and gaps of a profile that
/// has its kernel and launch.
void describe(mlir::func::FuncOp kernel, const Program &program,
              const LaneDataflow &dataflow, const SourceFacts &facts,
              const Counts &counts, KernelProfile &profile);

/// Records in `profile` how its figures differ in `other`, the same kernel with
/// other assumed sizes.
void compareSizes(KernelProfile &profile, const KernelProfile &other);

} // namespace warptidy

#endif
