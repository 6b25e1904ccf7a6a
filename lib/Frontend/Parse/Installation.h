//===- Installation.h - Where Clang's own files are -----------------------===//

#ifndef WARP_TIDY_FRONTEND_PARSE_INSTALLATION_H
#define WARP_TIDY_FRONTEND_PARSE_INSTALLATION_H

#include <string>

namespace warptidy {

struct ClangInstallation {
  /// Never run, and need not exist: Clang's driver looks for the C++ library
  /// near this path, and then in the system's folders.
  std::string driver;
  /// Its `include` folder has <stddef.h> and Clang's CUDA wrappers.
  std::string resourceDirectory;
};

/// The copy in ../lib/warp-tidy from the program, where the tarball has it.
/// Without that folder, the Clang that the program was built with. On RHEL, the
/// driver is placed in the newest gcc-toolset.
const ClangInstallation &clangInstallation();

} // namespace warptidy

#endif
