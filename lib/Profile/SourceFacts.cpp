//===- SourceFacts.cpp - What the source says and the IR forgets ----------===//

#include "warp-tidy/Profile/SourceFacts.h"

#include "llvm/ADT/SmallString.h"
#include "llvm/Support/Path.h"

namespace warptidy {

std::string normalisedPath(std::string_view path) {
  llvm::SmallString<128> normalised{llvm::StringRef(path)};
  llvm::sys::path::remove_dots(normalised, /*remove_dot_dot=*/true);
  return normalised.str().str();
}

std::string_view templateName(std::string_view kernel) {
  return llvm::StringRef(kernel).split('<').first.trim();
}

} // namespace warptidy
