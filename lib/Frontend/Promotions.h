//===- Promotions.h - Float arithmetic that is double by accident ---------===//

#ifndef WARP_TIDY_FRONTEND_PROMOTIONS_H
#define WARP_TIDY_FRONTEND_PROMOTIONS_H

#include "UserCode.h"

#include "warp-tidy/Profile/SourceFacts.h"

namespace warptidy {

/// Fills `facts.promotions` from the user's device code.
void recordPromotions(const clang::ASTContext &context, const UserCode &code,
                      SourceFacts &facts);

} // namespace warptidy

#endif
