//===- DeviceText.h - The parts of a file that a kernel's code rests on ---===//

#ifndef WARP_TIDY_FRONTEND_DEVICETEXT_H
#define WARP_TIDY_FRONTEND_DEVICETEXT_H

#include "warp-tidy/Frontend/UserCode.h"
#include "warp-tidy/Model/Location.h"

#include "llvm/ADT/StringRef.h"

#include <map>
#include <set>

namespace warptidy {

/// Of the main file. A kernel goes by the place of its name.
class DeviceText {
public:
  /// `source` is the file's text before any repair.
  DeviceText(const clang::ASTContext &ast, const UserCode &code,
             std::string source);

  /// Of the text that nvcc may read otherwise than Clang does, so that the
  /// kernel's IR does not speak for it: the kernel's own tokens, those of all
  /// device functions and declarations, the directives and what they choose
  /// between.
  uint64_t hashFor(const Location &kernel) const;

  /// The file, with an empty body for each kernel that is not `wanted`.
  std::string withOnly(const std::set<Location> &wanted) const;

private:
  struct Body {
    /// Inside its braces.
    unsigned begin = 0, end = 0;
    std::set<Location> kernels;
    uint64_t hash = 0;
    /// It may define a macro, or hold half of an #if.
    bool mustStay = false;
  };

  std::string source;
  /// By where they end.
  std::map<unsigned, Body> bodies;
  uint64_t common = 0;
};

} // namespace warptidy

#endif
