//===- Reporter.h - What the checks share ---------------------------------===//

#ifndef WARP_TIDY_CHECKS_REPORTER_H
#define WARP_TIDY_CHECKS_REPORTER_H

#include "Workload.h"

#include "warp-tidy/Checks/Checks.h"

namespace warptidy {

/// What a check has to say of one site.
struct Diagnosis {
  /// What is wrong, with the count beside the ideal.
  std::string message;
  /// Why it is so.
  std::vector<std::string> reasons;
  std::string advice;
  /// Where to follow the advice, if not at the site.
  Location adviceAt;
};

class Reporter {
public:
  explicit Reporter(const KernelProfile &kernel)
      : workload(kernel), kernel(kernel) {}

  void run(const Check &check);

  /// Adds the calls that lead to `site`, and what `basis` assumes, as notes.
  void add(const Site &site, const Basis &basis, const Verdict &verdict,
           Diagnosis diagnosis);

  const Workload workload;
  std::vector<Finding> findings;

private:
  const KernelProfile &kernel;
  llvm::StringRef checkName;
};

void checkBankConflicts(const KernelProfile &kernel, Reporter &report);
void checkDivergentBranches(const KernelProfile &kernel, Reporter &report);
void checkDivergentLoops(const KernelProfile &kernel, Reporter &report);
void checkOccupancy(const KernelProfile &kernel, Reporter &report);
void checkUncoalescedAccesses(const KernelProfile &kernel, Reporter &report);

} // namespace warptidy

#endif
