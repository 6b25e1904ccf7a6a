//===- SiteNamer.h - An operation's place, names and guesses --------------===//

#ifndef WARP_TIDY_ANALYSIS_SITENAMER_H
#define WARP_TIDY_ANALYSIS_SITENAMER_H

#include "Static/KernelCode.h"

namespace warptidy {

/// Adds what was forced to the site of an operation that may be reported.
using MarkForced = llvm::function_ref<void(mlir::Operation *, Site &)>;

class SiteNamer {
public:
  /// `madeUp` has the sources of Dependence whose values were made up.
  SiteNamer(const KernelCode &code, MarkForced mark, KernelProfile &profile,
            unsigned madeUp = Dependence::Data)
      : program(code.program), dataflow(code.dataflow), facts(code.facts),
        mark(mark), profile(profile), madeUp(madeUp) {}

  Location placeOf(mlir::Operation *op) const;
  /// The site of one access to `buffer`, and the guesses among `dependence`.
  Access accessOf(const AccessSite &site, unsigned buffer,
                  const Dependence &dependence) const;

protected:
  Site siteOf(mlir::Operation *op, bool mayBeFaulty = false) const;
  void nameLocal(const Site &use, Buffer &buffer) const;
  /// What is known of an access that never ran.
  Access unreached(simt::AccessOp op) const;
  void spell(Access &access) const;
  Basis basisOf(const Dependence &dependence) const;

  const Program &program;
  const LaneDataflow &dataflow;
  const SourceFacts &facts;
  MarkForced mark;
  KernelProfile &profile;
  unsigned madeUp;
};

/// Its own place, and then the calls that led to it.
std::vector<Location> framesOf(mlir::Operation *op);

} // namespace warptidy

#endif
