//===- Wording.h - Figures and names, as messages give them ---------------===//

#ifndef WARP_TIDY_CHECKS_WORDING_H
#define WARP_TIDY_CHECKS_WORDING_H

#include "warp-tidy/Checks/Phrases.h"
#include "warp-tidy/Model/LanePattern.h"
#include "warp-tidy/Model/Profile.h"
#include "warp-tidy/Result/Figures.h"

#include "llvm/Support/FormatVariadic.h"

namespace warptidy {

/// "3.9", "32" or "1984": one decimal, and none from 20 up.
std::string figure(double value);

/// "1 sector", "3.9 sectors"
std::string counted(double value, llvm::StringRef noun);

/// "512 bytes", "64 KiB", "1.5 MiB"
std::string byteSize(uint64_t bytes);

/// "the register count is nvcc's"
std::string describeRegisters(const Resources &resources);

/// "73%"
std::string percent(double fraction);

/// "no faster", "about 7% faster", "about 1.4x faster"
std::string faster(double speedup);

/// The arrays of some of the kernel's accesses: "'a' and 'b'", or "'a', 'b',
/// 'c' and 4 more".
std::string arrayNames(const KernelProfile &kernel,
                       llvm::ArrayRef<unsigned> accesses);

/// "read of 'tile'"
std::string accessName(const Access &access);

/// "neighbouring lanes are 4*n bytes apart"
std::string describeLanes(const Access &access);

/// "it depends on threadIdx.x"; what stands in for data, if it depends on that.
std::string describeCause(const Branch &branch);

} // namespace warptidy

#endif
