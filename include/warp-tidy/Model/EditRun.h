//===- EditRun.h - What running an edit has shown -------------------------===//

#ifndef WARP_TIDY_MODEL_EDITRUN_H
#define WARP_TIDY_MODEL_EDITRUN_H

#include <array>
#include <cstdint>
#include <string>

namespace warptidy {

/// A kernel was run before and after an edit, with all its values computed.
struct EditRun {
  enum class Outcome {
    SameBits,
    WithinRounding,
    /// The kernel could not be run, or its results say nothing.
    NotRun,
    /// It stores something else, or brings a race or an overrun. No report has
    /// this, since the edit is withheld.
    Wrong
  };
  Outcome outcome = Outcome::NotRun;
  /// The launches that were compared, and the values that they stored.
  unsigned launches = 0;
  uint64_t values = 0;
  /// Why it was not run, or what is wrong.
  std::string reason;
};

/// What an edit means to change, besides a kernel's speed.
struct EditScope {
  /// It writes statements anew, so findings cannot be matched by their lines.
  bool isRewrite = false;
  /// It reorders a sum, or computes in another type.
  bool changesRounding = false;
  /// The kernel is right only with its edited launches.
  bool changesLaunches = false;
  /// Its form leaves open whether it is right. It is offered only if it ran.
  bool needsRun = false;
  /// The code before it has no defined results to compare with.
  bool mendsBug = false;

  bool operator!=(const EditScope &other) const { return key() != other.key(); }
  std::array<bool, 5> key() const {
    return {isRewrite, changesRounding, changesLaunches, needsRun, mendsBug};
  }
};

} // namespace warptidy

#endif
