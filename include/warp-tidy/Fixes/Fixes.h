//===- Fixes.h - From a finding to edits that may cure it -----------------===//

#ifndef WARP_TIDY_FIXES_FIXES_H
#define WARP_TIDY_FIXES_FIXES_H

#include "warp-tidy/Frontend/Compile.h"

namespace warptidy {

/// A fix that is right by its form, and not yet proved to help.
struct Candidate {
  Fix fix;
  /// It is only wanted if as many blocks fit as before.
  bool mustKeepOccupancy = false;
  /// Only nvcc can tell what it does.
  bool needsNvcc = false;
  /// It pads the array declared there, by this much a row.
  Location padded;
  uint64_t paddingElements = 0;
  /// It is tried only to see whether the padding is touched.
  bool isOnlyProbe = false;
};

struct Proposal {
  /// The best first.
  std::vector<Candidate> candidates;
  /// Why an edit that the user may expect is missing.
  std::optional<Note> withheld;
};

/// `finding` is of `kernel`, which is one of the file's `profiles`.
Proposal propose(const Finding &finding, const KernelProfile &kernel,
                 llvm::ArrayRef<KernelProfile> profiles, const CompileJob &job,
                 const Compiled &compiled);

/// Whether the padded source reaches its padding, as it does if an index runs
/// past the end of its row.
bool touchesPadding(const Candidate &candidate,
                    llvm::ArrayRef<KernelProfile> after);

} // namespace warptidy

#endif
