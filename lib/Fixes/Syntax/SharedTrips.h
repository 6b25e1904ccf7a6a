//===- SharedTrips.h - Loops whose trips threads could share --------------===//

#ifndef WARP_TIDY_FIXES_SYNTAX_SHAREDTRIPS_H
#define WARP_TIDY_FIXES_SYNTAX_SHAREDTRIPS_H

#include "Patterns.h"

namespace warptidy {

/// What the trips of a loop fold into one variable, or one element.
struct Reduction {
  Accumulation::Kind kind = Accumulation::Kind::Sum;
  const clang::Expr *target = nullptr;
  /// The variable that notes the trip of the best value. May be null.
  const clang::Expr *place = nullptr;
};

/// A loop whose trips take nothing from each other but reductions, as far as
/// its syntax shows. Two of its trips may still reach one address.
struct SharedTrips : CountedLoop {
  std::vector<Reduction> reductions;
};

std::optional<SharedTrips> asSharedTrips(const FunctionSyntax &syntax,
                                         const KernelProfile &kernel,
                                         const clang::Stmt *statement);

/// Whether the body uses its thread's place along x, other than through the
/// counter and those expressions. If so, no other thread can take a trip.
bool knowsItsThread(const FunctionSyntax &syntax, const CountedLoop &loop,
                    llvm::ArrayRef<const clang::Expr *> except = {});

/// The profile's region for the loop's body. Nothing if it was unrolled.
std::optional<unsigned> regionOf(const FunctionSyntax &syntax,
                                 const KernelProfile &kernel,
                                 const clang::ForStmt &loop);

/// The profile's accesses whose text lies in `code`.
std::vector<const Access *> accessesIn(const FunctionSyntax &syntax,
                                       const KernelProfile &kernel,
                                       const clang::Stmt &code);

} // namespace warptidy

#endif
