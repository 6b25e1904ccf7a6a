//===- Prover.h - Offers only the edits that help -------------------------===//
//
// Each is applied in memory, and the kernels that it touches are analysed
// again and run.
//
//===----------------------------------------------------------------------===//

#ifndef WARP_TIDY_ENGINE_PROVER_H
#define WARP_TIDY_ENGINE_PROVER_H

#include "StoredProofs.h"

namespace warptidy {

/// What speaks against an edit.
struct Objection {
  /// It is known to do harm, and not just unproved.
  bool isHarm = false;
  Note why;
};

/// Takes the edit back if it does harm, and otherwise marks it for review.
void heed(const Objection &objection, Finding &finding);

class Prover {
public:
  explicit Prover(const FileAnalysis &before, bool storesProofs = false);
  ~Prover();

  /// For the sites of one fault. An edit that is proved for one goes to all
  /// those that it helps. `kernel` is null for host code.
  void addFixes(llvm::ArrayRef<Finding *> sites, const KernelProfile *kernel);

  /// Nothing if too many edits have been tried.
  std::optional<Proof> prove(const Candidate &candidate, const Finding &finding,
                             const KernelProfile *kernel);

  /// Judges a fix that was made for another file which shares code with this.
  std::optional<Objection> witness(Fix fix);

  /// Null unless those edits have been tried.
  const FileAnalysis *analysisAfter(const std::vector<Edit> &edits) const;

  /// Whether some edit was not tried, for lack of time.
  bool ranOutOfTime() const { return isLate; }

private:
  /// Replaces the finding's advice with the first edit that is proved.
  void addFix(Finding &finding, const KernelProfile *kernel);
  /// Null if the edits do not apply, too many have been tried, or time is up.
  const FileAnalysis *attempt(const Fix &fix, bool needsNvcc);
  bool hasTimeToCompile();
  /// Whether the edited source shows an index to leave its row.
  bool isRefuted(const Candidate &padding);
  /// For a fix that calls itself safe, on each architecture of the build.
  std::optional<Objection> challenge(Fix &fix, const FileAnalysis &after,
                                     Role role);
  std::optional<Objection> challengeOn(const Deployment &there, Fix &fix);

  const FileAnalysis &before;
  bool storesProofs;
  bool isLate = false;
  /// By kernel and check.
  std::map<std::pair<Location, std::string>, unsigned> searches;
  /// None if the file has no AST.
  std::optional<TranslationUnit> unit;
  struct OtherArchitecture;
  std::map<DeviceTarget, std::unique_ptr<OtherArchitecture>> architectures;
  std::map<std::vector<Edit>, std::unique_ptr<FileAnalysis>> attempts;
};

} // namespace warptidy

#endif
