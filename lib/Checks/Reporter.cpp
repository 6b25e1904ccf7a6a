//===- Reporter.cpp - What the checks share -------------------------------===//

#include "Reporter.h"

#include "Wording.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace warptidy {
namespace {

/// Names each value that we chose, and the option that sets it.
std::string describeAssumptions(const Basis &basis, const Launch &launch) {
  std::vector<std::string> values, options;
  for (const std::string &name : basis.arguments) {
    values.push_back(name + " = " + toString(launch.assumed.at(name)));
    options.push_back("--assume=" + name + "=...");
  }
  if (basis.block) {
    values.push_back("blocks of " + toString(launch.block) + " threads");
    options.emplace_back("--block");
  }
  if (basis.grid) {
    values.push_back("a grid of " + toString(launch.grid) + " blocks");
    options.emplace_back("--grid");
  }
  if (values.empty())
    return "";
  return formatv("assuming {0} (set with {1})", listOf(values),
                 join(options, " "));
}

} // namespace

void Reporter::run(const Check &check) {
  checkName = check.name;
  check.run(kernel, *this);
}

void Reporter::add(const Site &site, const Basis &basis, const Verdict &verdict,
                   Diagnosis diagnosis) {
  Finding &finding = findings.emplace_back();
  finding.check = checkName;
  finding.severity = verdict.isWarning ? Severity::Warning : Severity::Remark;
  finding.where = site.where;
  finding.kernel = kernel.kernel.name;
  finding.message = std::move(diagnosis.message);
  finding.certainty = basis.certainty();
  finding.waste = verdict.waste;

  diagnosis.reasons.push_back(describeAssumptions(basis, kernel.launch));
  diagnosis.reasons.push_back(verdict.whyOnlyRemark);
  for (const std::string &reason : diagnosis.reasons)
    if (!reason.empty())
      finding.notes.push_back({site.where, reason});
  for (const Location &caller : site.callers)
    finding.notes.push_back(
        {caller, &caller == &site.callers.back()
                     ? "called from " + quoted(finding.kernel) + " here"
                     : "called from here"});
  finding.fix.description = std::move(diagnosis.advice);
  finding.fix.where = diagnosis.adviceAt.line ? diagnosis.adviceAt : site.where;
}

} // namespace warptidy
