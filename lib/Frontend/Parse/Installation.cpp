//===- Installation.cpp - Where Clang's own files are ---------------------===//

#include "Installation.h"

#include "warp-tidy/Support/Paths.h"

#include "llvm/ADT/SmallString.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace warptidy {
namespace {

/// The prefix of RHEL's newest gcc-toolset with C++ headers, or nothing. Clang
/// itself knows of none after the 12th, and would read the system's older GCC.
std::string newestToolset() {
  std::string newest;
  std::error_code code;
  for (sys::fs::directory_iterator entry("/opt/rh", code), end;
       !code && entry != end; entry.increment(code))
    if (std::string prefix = entry->path() + "/root/usr";
        sys::path::filename(entry->path()).starts_with("gcc-toolset-") &&
        sys::fs::is_directory(prefix + "/include/c++") &&
        StringRef(prefix).compare_numeric(newest) > 0)
      newest = prefix;
  return newest;
}

ClangInstallation findClang() {
  std::string program = realPath(programPath());
  SmallString<128> bundle(
      sys::path::parent_path(sys::path::parent_path(program)));
  sys::path::append(bundle, "lib", "warp-tidy");
  if (!sys::path::is_absolute(bundle) || !sys::fs::is_directory(bundle))
    return {WARP_TIDY_CLANG, WARP_TIDY_CLANG_RESOURCE_DIR};
  return {(bundle + "/bin/clang++").str(), (bundle + "/lib/clang").str()};
}

ClangInstallation findInstallation() {
  ClangInstallation clang = findClang();
  if (std::string toolset = newestToolset(); !toolset.empty())
    clang.driver = toolset + "/bin/clang++";
  return clang;
}

} // namespace

const ClangInstallation &clangInstallation() {
  static const ClangInstallation installation = findInstallation();
  return installation;
}

} // namespace warptidy
