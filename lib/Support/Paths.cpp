//===- Paths.cpp - The several names of a file ----------------------------===//

#include "warp-tidy/Support/Paths.h"

#include "llvm/ADT/SmallString.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

#include <filesystem>
#include <sys/auxv.h>

using namespace llvm;

namespace warptidy {

std::string normalisedPath(StringRef path) {
  SmallString<128> normalised(path);
  sys::path::remove_dots(normalised, /*remove_dot_dot=*/true);
  return normalised.str().str();
}

std::string realPath(StringRef path) {
  SmallString<128> real;
  return (sys::fs::real_path(path, real) ? path : real.str()).str();
}

const char *programPath() {
  // On an old system, the tarball runs its own loader as a command. Linux then
  // takes that for the program, and so maps no loader beside it.
  if (getauxval(AT_BASE) != 0)
    return "/proc/self/exe";
  // NOLINTNEXTLINE(performance-no-int-to-ptr)
  return reinterpret_cast<const char *>(getauxval(AT_EXECFN));
}

std::string pathInProject(StringRef path, StringRef root) {
  namespace fs = std::filesystem;
  if (path.empty())
    return "";
  std::error_code failure;
  fs::path spelt = fs::absolute(path.str(), failure),
           real = fs::weakly_canonical(spelt, failure);
  spelt = spelt.lexically_normal();
  // GitHub cannot show a file through a link. But a link that leads out of the
  // project is the only name that the project has for the file.
  for (const fs::path &name : {real, spelt})
    if (fs::path inside = name.lexically_relative(root.str());
        !inside.empty() && *inside.begin() != "..")
      return inside.string();
  return (real.empty() ? spelt : real).string();
}

} // namespace warptidy
