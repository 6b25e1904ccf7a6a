//===- StoredProofs.h - What a rewrite was found to do, kept --------------===//

#ifndef WARP_TIDY_ENGINE_STOREDPROOFS_H
#define WARP_TIDY_ENGINE_STOREDPROOFS_H

#include "FileAnalysis.h"

#include "warp-tidy/Cache/Store.h"
#include "warp-tidy/Fixes/Fixes.h"

namespace warptidy {

/// What trying one candidate has shown.
struct Proof {
  enum class Kind { Offered, NoHelp, Harm };
  Kind kind = Kind::NoHelp;
  /// What it gains, or what harm it does.
  std::string words;
  std::optional<double> speedup;
  EditRun run;
};

/// A change elsewhere in the file leaves the entry good, so that only the
/// kernel being worked on is proved again.
class StoredProof {
public:
  StoredProof(const FileAnalysis &analysis, const KernelProfile &kernel,
              const Finding &finding, const Candidate &candidate);

  std::optional<Proof> load() const;
  void save(const Proof &proof) const;

private:
  std::optional<Store> store;
  std::string key;
};

} // namespace warptidy

#endif
