//===- AnalyseFile.h - The pipeline, for one file -------------------------===//

#ifndef WARP_TIDY_DRIVER_ANALYSEFILE_H
#define WARP_TIDY_DRIVER_ANALYSEFILE_H

#include "Inputs.h"

#include "warp-tidy/Frontend/Flags.h"
#include "warp-tidy/Profile/Result.h"

namespace warptidy {

/// Findings are not yet merged by site.
Result analyseFile(const Input &input, const Options &options);

} // namespace warptidy

#endif
