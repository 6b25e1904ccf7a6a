//===- LaunchFormulas.h - One kernel's launch, as formulas ----------------===//

#ifndef WARP_TIDY_FRONTEND_HOST_GUESSES_LAUNCHFORMULAS_H
#define WARP_TIDY_FRONTEND_HOST_GUESSES_LAUNCHFORMULAS_H

#include "Host/Folder.h"

#include "warp-tidy/Target/Gpu.h"

namespace warptidy {

struct LaunchFormulas {
  /// A number of the launch's.
  struct Part {
    enum class Kind { Grid, Block, Shared, Argument, Pointer };
    Kind kind;
    const HostValue *value;
    /// Of a grid's or a block's extent.
    unsigned axis = 0;
    // Of an argument.
    std::string path;
    HostType type;

    bool isShape() const { return kind <= Kind::Shared; }
  };

  /// The grid's three extents, the block's, the shared bytes, and then the
  /// rest.
  std::vector<Part> parts;
  PathFacts facts;
  /// All that holds on the way to the launch, such as what has been asserted.
  std::vector<const HostValue *> conditions;
  /// The bytes of the allocations before it.
  std::vector<const HostValue *> allocations;
  /// From the kernel's launch bounds, or 0.
  unsigned maxThreads = 0;

  llvm::ArrayRef<Part> grid() const {
    return llvm::ArrayRef(parts).slice(0, 3);
  }
  llvm::ArrayRef<Part> block() const {
    return llvm::ArrayRef(parts).slice(3, 3);
  }
  const HostValue *sharedBytes() const { return parts[6].value; }

  /// Notes that `condition` holds.
  void require(const HostValue *condition);
  PartialLaunch fold(Folder &folder) const;
};

/// Where an input chooses among blocks or grids that the source gives, as in a
/// table, one launch for each. Otherwise just `launch`.
std::vector<LaunchFormulas> splitCases(const LaunchFormulas &launch,
                                       HostValues &values);

/// The sizes that have made a grid of several axes large enough. An image's
/// width is no larger in a launch over one row.
using SizeLimits = llvm::DenseMap<const HostValue *, int64_t>;

/// One launch's entry in a GuessLog.
using LoggedGuesses = std::vector<std::pair<std::string, Number>>;

/// Takes values for the inputs, and gives `facts` with `likely`, `inputs` and
/// `others` filled in: once, or for several trips of a short host loop.
/// If `logged` is empty it gets the guesses, and otherwise it gives them.
std::vector<LaunchFacts> guessInputs(const LaunchFormulas &launch,
                                     HostValues &values, const Gpu &gpu,
                                     SizeLimits &limits,
                                     const LaunchFacts &facts,
                                     LoggedGuesses &logged);

} // namespace warptidy

#endif
