//===- Driver.h - The warp-tidy command -----------------------------------===//

#ifndef WARP_TIDY_DRIVER_DRIVER_H
#define WARP_TIDY_DRIVER_DRIVER_H

#include "llvm/ADT/ArrayRef.h"

namespace warptidy {

/// Returns the exit status. The process must not have started any thread.
int runCommand(llvm::ArrayRef<const char *> arguments);

} // namespace warptidy

#endif
