//===- InputLimits.h - How large each kind of file may be -----------------===//

#ifndef WARP_TIDY_SUPPORT_INPUTLIMITS_H
#define WARP_TIDY_SUPPORT_INPUTLIMITS_H

#include "llvm/Support/Error.h"

namespace warptidy {

struct InputLimit {
  const char *kind;
  uint64_t mebibytes;

  uint64_t bytes() const { return mebibytes << 20; }
};

/// `readBytes` and `readSource` keep to this one.
constexpr InputLimit SourceLimit = {"a source file", 256};
constexpr InputLimit ConfigLimit = {"a config or a GPU file", 1};
constexpr InputLimit DatabaseLimit = {"a compile database", 1024};
constexpr InputLimit ReportLimit = {"a baseline or a report", 512};

/// As `readSource`, but with another limit.
llvm::Expected<std::string> readInput(llvm::StringRef path, InputLimit limit);

} // namespace warptidy

#endif
