//===- Traces.h - One warp's statements, as text --------------------------===//

#ifndef WARP_TIDY_REPORT_TRACES_H
#define WARP_TIDY_REPORT_TRACES_H

#include "warp-tidy/Model/Trace.h"

#include "llvm/Support/raw_ostream.h"

namespace warptidy {

/// Which warp it is, and of which launch.
std::string headingOf(const Trace &trace);

/// A row for each step, and then what the divergence costs.
void printTrace(llvm::raw_ostream &out, const Trace &trace);

} // namespace warptidy

#endif
