//===- Gpu.h - The GPUs that we model -------------------------------------===//

#ifndef WARP_TIDY_HARDWARE_GPU_H
#define WARP_TIDY_HARDWARE_GPU_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

#include <optional>
#include <string>
#include <vector>

namespace warptidy {

// Limits that every architecture here shares.
constexpr unsigned WarpSize = 32;
constexpr unsigned MaxBlockThreads = 1024;
constexpr unsigned MaxThreadRegisters = 255;
constexpr unsigned SmRegisters = 65536;
/// An SM has this many sub-partitions, each with a scheduler and its own share
/// of the registers.
constexpr unsigned SmSchedulers = 4;

/// What all products of one compute capability share. Counts are for one SM.
struct Architecture {
  unsigned capability; ///< 86 for sm_86.
  unsigned maxWarps;
  unsigned maxBlocks;
  unsigned sharedBytes;
  unsigned reservedSharedBytes; ///< Kept by the driver for each block.
  unsigned sharedUnitBytes;     ///< A block's share is a multiple of this.
  unsigned fp32PerCycle;
  unsigned fp64PerCycle;
};

/// One product.
struct Gpu {
  std::string name;
  Architecture architecture;
  unsigned sms;
  unsigned boostMegahertz;
  unsigned dramGigabytesPerSecond;
  unsigned dramLatencyCycles;

  /// The bytes that each SM must have in flight to keep DRAM busy, by Little's
  /// law: 1555 GB/s over 108 SMs at 1410 MHz, for 640 cycles, is 6536 bytes.
  double bytesInFlightToSaturate() const;
};

llvm::ArrayRef<Architecture> architectures();
llvm::ArrayRef<Gpu> products();

/// A typical product of the newest architecture that is no newer than
/// `capability`, or of the oldest that we know.
Gpu typicalGpu(unsigned capability);

/// Finds a product ("a100") or an architecture's typical product ("sm_86").
std::optional<Gpu> findGpu(llvm::StringRef name);

/// Every name that findGpu accepts.
std::vector<std::string> gpuNames();

} // namespace warptidy

#endif
