//===- LaunchSites.h - The launches that a file makes ---------------------===//

#ifndef WARP_TIDY_FRONTEND_LAUNCHSITES_H
#define WARP_TIDY_FRONTEND_LAUNCHSITES_H

#include "UserCode.h"

#include "warp-tidy/Profile/Launch.h"

namespace warptidy {

/// The distinct launches of each kernel, by its definition.
using LaunchSites =
    std::map<const clang::FunctionDecl *, std::vector<LaunchFacts>>;

LaunchSites findLaunchSites(const clang::ASTContext &context,
                            const UserCode &code);

} // namespace warptidy

#endif
