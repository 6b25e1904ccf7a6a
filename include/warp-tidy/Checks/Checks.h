//===- Checks.h - From a profile to findings ------------------------------===//

#ifndef WARP_TIDY_CHECKS_CHECKS_H
#define WARP_TIDY_CHECKS_CHECKS_H

#include "warp-tidy/Result/Result.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

namespace warptidy {

class Reporter;
struct HostFacts;

/// What a check of host code looks at.
struct HostView {
  const HostFacts &facts;
  /// The file's launches.
  llvm::ArrayRef<KernelProfile> launches;
  const Gpu &gpu;
  double minSpeedup;
};

/// What `Finding::waste` holds. A baseline fails a known fault whose waste
/// grows.
enum class Measure {
  None,
  /// The site's count over its ideal.
  Accesses,
  Branches,
  /// An SM's most warps over the kernel's.
  Occupancy,
  /// The size of the variable, or else of the spills.
  LocalBytes
};

/// Each is a function in `lib/Fixes/Rewrites`.
enum class Rewrite {
  SharedLayout,
  FloatSuffixes,
  SharedOptIn,
  BlockSize,
  BoundsToStart,
  BoundsForOccupancy,
  Unrolling,
  SwappedAxes,
  Registers,
  Restrict,
  WarpForRow,
  SplitSum,
  LoopToGrid,
  GridStride,
  Regroup,
  DroppedAxis,
  Tile,
  Transpose,
  Pitch,
  Vectors,
  JoinedAtomics,
  PreparedDivisor,
  AddedBarrier,
  UnguardedBarrier,
  WideOffset,
  HoistedAllocation,
  Prefetch,
  StaticTable,
  SharedTable
};

/// Each file of `lib/Checks/Checks` defines one.
struct Check {
  llvm::StringRef name;
  /// Raise it with any change, here or in the analysis, that lets the check
  /// find more, or judge a fault to be larger. What it finds then fails no job
  /// until the baseline is written again.
  unsigned revision = 1;
  /// It has neither if a baseline gives its findings.
  void (*run)(const KernelProfile &, Reporter &) = nullptr;
  std::vector<Finding> (*runOnHost)(const HostView &) = nullptr;
  Measure measure = Measure::None;
  /// They are tried in this order.
  std::vector<Rewrite> rewrites;

  /// Its page of the manual, in Markdown.
  llvm::StringRef page() const;
};

/// In the order of their names.
llvm::ArrayRef<Check> allChecks();

/// A stored file may name a check that this release lacks. That one measures
/// nothing and has no rewrites.
const Check &checkNamed(llvm::StringRef name);

/// Raise it with any change to predicted times, register estimates or which
/// kernels are skipped. A baseline is compared in these only within one model.
constexpr unsigned ModelRevision = 3;

constexpr llvm::StringLiteral RegressionCheck = "warp-regression";
/// How the causes start that have a rewrite of their own.
constexpr const char *AxesCause = "axes", *RowsCause = "rows",
                     *LoadedRowsCause = "loaded rows",
                     *SharedRowsCause = "shared rows",
                     *TransposeCause = "transpose", *ChunksCause = "chunks",
                     *TileCause = "tile", *MaskCause = "power of two";
/// The kinds of warp-launch-shape's faults that have one.
constexpr const char *FewBlocksKind = "few-blocks",
                     *SmallBlocksKind = "small-blocks",
                     *IdleLanesKind = "idle-lanes",
                     *UnreadAxisKind = "unread-axis";
constexpr double DefaultMinSpeedup = 1.05;

struct Assessment {
  std::vector<Finding> findings;
  /// Absent for a launch that cannot start.
  std::optional<Cost> cost;
};

/// A fault is a warning if its fix gains `minSpeedup`.
Assessment runChecks(const KernelProfile &kernel, double minSpeedup);

std::vector<Finding> runHostChecks(const HostView &host);

/// Whether what only nvcc knows could change a warning: what lies in local
/// memory, or the registers, between half and twice their estimate.
bool hingesOnNvcc(KernelProfile kernel, double minSpeedup);

} // namespace warptidy

#endif
