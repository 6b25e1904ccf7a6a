//===- Installation.cpp - Where Clang's own files are ---------------------===//

#include "Installation.h"

#include "warp-tidy/Support/Paths.h"

#include "llvm/ADT/SmallString.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace warptidy {
namespace {

ClangInstallation findInstallation() {
  std::string program = realPath(programPath());
  SmallString<128> bundle(
      sys::path::parent_path(sys::path::parent_path(program)));
  sys::path::append(bundle, "lib", "warp-tidy");
  if (!sys::path::is_absolute(bundle) || !sys::fs::is_directory(bundle))
    return {WARP_TIDY_CLANG, WARP_TIDY_CLANG_RESOURCE_DIR};
  return {(bundle + "/bin/clang++").str(), (bundle + "/lib/clang").str()};
}

} // namespace

const ClangInstallation &clangInstallation() {
  static const ClangInstallation installation = findInstallation();
  return installation;
}

} // namespace warptidy
