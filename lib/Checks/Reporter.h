//===- Reporter.h - What the checks share ---------------------------------===//

#ifndef WARP_TIDY_CHECKS_REPORTER_H
#define WARP_TIDY_CHECKS_REPORTER_H

#include "SiteGroups.h"

#include "warp-tidy/Checks/Checks.h"

namespace warptidy {

/// What a check has to say of one site.
struct Diagnosis {
  /// What is wrong. The gain is added to it.
  std::string message;
  /// Why it is so, and the count beside the ideal.
  std::vector<std::string> reasons;
  std::string advice;
  /// Where to follow the advice, if not at the site.
  Location adviceAt;
  /// The advice is a first step, so the times of a whole fix do not apply.
  bool adviceIsPartial = false;
  /// What there is to see at other places.
  std::vector<Note> notes;
  /// The arguments that it rests on, if not the launch's.
  Arguments assumed;
  /// Stands for the site in the message's gain: "without it".
  std::string remedied = "without it";
  /// The reporter adds the kernel and the calls.
  FaultOrigin origin;
  // See Finding.
  std::string cause;
  double share = 1;
  /// What else the advice mends. Another check's warning that needs no more
  /// than these becomes a remark.
  Remedies mendsToo;
};

class Reporter {
public:
  Reporter(const KernelProfile &kernel, double minSpeedup)
      : judge(kernel, minSpeedup), kernel(kernel) {}

  void run(const Check &check);

  /// Adds the calls that lead to `site`, and what `basis` assumes, as notes.
  void add(const Site &site, const Basis &basis, Verdict verdict,
           Diagnosis diagnosis);

  /// Reports each access of `fault` with `diagnosis`, once `describe` has added
  /// what is that access's own.
  void
  addAccesses(const SiteGroup &fault, const Verdict &verdict,
              const Diagnosis &diagnosis,
              llvm::function_ref<void(const Access &, Diagnosis &)> describe);

  /// Once all checks have run, leaves one warning for each fix. Returns the
  /// remedies of those.
  Remedies settle();

  const Judge judge;
  std::vector<Finding> findings;

private:
  /// For each finding, its own remedies, and what its advice mends too.
  /// The sites of one fault share theirs.
  std::vector<std::shared_ptr<const std::pair<Remedies, Remedies>>> mended;
  const KernelProfile &kernel;
  llvm::StringRef checkName;
};

/// Less is not worth a remark, for a fault that has no ideal to go by.
constexpr double MentionSpeedup = 1.02;

#define WARP_CHECK(declare) Check declare();
#include "CheckList.inc"
#undef WARP_CHECK

} // namespace warptidy

#endif
