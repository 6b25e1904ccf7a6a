//===- Fixes.h - From a finding to edits that may cure it -----------------===//

#ifndef WARP_TIDY_FIXES_FIXES_H
#define WARP_TIDY_FIXES_FIXES_H

#include "warp-tidy/Frontend/Compile.h"

namespace warptidy {

class WrittenCode;

/// One file, as it was compiled and profiled.
class TranslationUnit {
public:
  /// `compiled` must have its AST.
  TranslationUnit(llvm::ArrayRef<KernelProfile> profiles, const CompileJob &job,
                  const Compiled &compiled);
  ~TranslationUnit();

  /// It is read when it is first asked for.
  const WrittenCode &written() const;

  /// Whether another architecture may get other code or other shared arrays.
  bool dependsOnArchitecture() const;

  llvm::ArrayRef<KernelProfile> profiles;
  const CompileJob &job;
  const Compiled &compiled;

private:
  mutable std::unique_ptr<WrittenCode> code;
};

/// A fix that is not yet proved to help. One that calls itself safe has a
/// premise, which is not yet proved either.
struct Candidate {
  Fix fix;
  /// It is only wanted if as many blocks fit as before.
  bool mustKeepOccupancy = false;
  /// Only nvcc can tell what it does.
  bool needsNvcc = false;
  /// What it adds to each row of the premise's array.
  uint64_t paddingElements = 0;
  /// The kernel's body, if a rewrite touches nothing but that kernel and its
  /// launches. Its proof then holds while those stay as they are.
  std::string kernelText;
};

struct Proposal {
  /// The best first.
  std::vector<Candidate> candidates;
  /// A wide padding. If its premise is in doubt, this may show it to be false.
  std::optional<Candidate> probe;
  /// Why an edit that the user may expect is missing.
  std::optional<Note> withheld;
};

/// `finding` is of `kernel`, which is one of the unit's profiles.
Proposal propose(const Finding &finding, const KernelProfile &kernel,
                 const TranslationUnit &unit);

/// For a finding in host code.
Proposal proposeOnHost(const Finding &finding, const TranslationUnit &unit);

/// Whether the padded source reaches its padding, as it does if an index runs
/// past the end of its row.
bool touchesPadding(const Candidate &candidate,
                    llvm::ArrayRef<KernelProfile> after);

enum class Role {
  /// The edit was made for this unit.
  Owner,
  /// It has the edited code too, and need not use it.
  Witness
};

/// Why the edit may not be safe in this unit; nothing if it is proved so.
/// `after` are the profiles of the kernels that it touches. Sets
/// `premise.launched` if the proof rests on the kernel's launches.
std::optional<Note> findDoubt(Premise &premise, const TranslationUnit &unit,
                              llvm::ArrayRef<KernelProfile> after, Role role);

} // namespace warptidy

#endif
