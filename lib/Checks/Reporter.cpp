//===- Reporter.cpp - What the checks share -------------------------------===//

#include "Reporter.h"

#include "AssumptionNotes.h"
#include "Wording.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace warptidy {
namespace {

/// Of a chain of `else if`, the innermost conditions say enough.
constexpr size_t MostConditions = 3;

std::string describeGain(const Verdict &verdict, const std::string &kernel,
                         const std::string &remedied, double minSpeedup) {
  if (!verdict.alone)
    return "";
  double alone = verdict.alone->speedup(), last = verdict.last->speedup();
  if (alone < minSpeedup && last >= minSpeedup)
    return formatv("; {0} {1} is {2} once its other faults are fixed", remedied,
                   quoted(kernel), faster(last));
  // Another fault may hide most of this one.
  constexpr double MuchMore = 1.5;
  if (last >= MuchMore * alone)
    return formatv("; {0} {1} is {2}, and {3} once its other faults are fixed",
                   remedied, quoted(kernel), faster(alone), factor(last));
  return formatv("; {0} {1} is {2}", remedied, quoted(kernel), faster(alone));
}

/// Where both the fault and the launch's size rest on guesses, a gain that is
/// not large often vanishes at the real size.
bool gainRestsOnGuess(const KernelProfile &kernel, const Basis &basis,
                      const Verdict &verdict) {
  return hasGuessedSize(kernel) && basis.certainty() == Certainty::Assumed &&
         verdict.alone && verdict.speedup() < GuessedSpeedup;
}

} // namespace

void Reporter::run(const Check &check) {
  checkName = check.name;
  check.run(kernel, *this);
}

void Reporter::add(const Site &site, const Basis &basis, Verdict verdict,
                   Diagnosis diagnosis) {
  verdict.demoteIf(kernel.launch.isRuledOut,
                   "the host code does not make this launch on " +
                       kernel.gpu.name + " with these values");
  verdict.demoteIf(
      gainRestsOnGuess(kernel, basis, verdict),
      "at the program's real size the gain may be too small to matter");
  Finding &finding = findings.emplace_back();
  finding.check = checkName;
  finding.severity = verdict.isWarning ? Severity::Warning : Severity::Remark;
  finding.where = site.where;
  finding.kernel = kernel.kernel.name;
  finding.message =
      diagnosis.message + describeGain(verdict, finding.kernel,
                                       diagnosis.remedied, judge.minSpeedup);
  finding.certainty = basis.certainty();
  if (!site.conditions.empty())
    finding.certainty = std::max(finding.certainty, Certainty::Assumed);
  bool hasTime = kernel.sizeIsKnown() && !site.otherPath;
  if (const std::optional<Gain> &gain = verdict.alone) {
    finding.speedup = roundedTo(3, gain->speedup());
    finding.speedupAfterOthers = roundedTo(3, verdict.last->speedup());
    if (hasTime)
      finding.microsecondsSaved =
          roundedTo(3, std::max(gain->before - gain->after, 0.0));
    if (hasTime && !diagnosis.adviceIsPartial && gain->after < gain->before &&
        duration(gain->before) != duration(gain->after))
      diagnosis.advice += formatv(": {0} -> {1} on {2}", duration(gain->before),
                                  duration(gain->after), kernel.gpu.name);
  }
  mended.push_back(std::make_shared<std::pair<Remedies, Remedies>>(
      std::move(verdict.remedy), std::move(diagnosis.mendsToo)));
  finding.cause = std::move(diagnosis.cause);
  finding.share = diagnosis.share;

  const KernelProfile *path =
      site.otherPath ? kernel.otherPaths[site.otherPath->path].get() : nullptr;
  if (diagnosis.assumed.empty())
    diagnosis.assumed = (path ? *path : kernel).launch.assumed;
  append_range(diagnosis.reasons,
               describeAssumptions(basis, kernel, diagnosis.assumed));
  diagnosis.reasons.push_back(verdict.whyOnlyRemark);
  for (const std::string &reason : diagnosis.reasons)
    if (!reason.empty())
      finding.notes.push_back({site.where, reason});
  for (const ForcedCondition &condition :
       ArrayRef(site.conditions).take_back(MostConditions))
    finding.notes.push_back({condition.where, describeCondition(condition)});
  append_range(finding.notes, diagnosis.notes);
  finding.origin = std::move(diagnosis.origin);
  finding.origin.kernel = kernel.kernel.where;
  for (const Location &caller : site.callers)
    finding.origin.calls.push_back({caller});
  for (const Location &caller : site.callers)
    finding.notes.push_back(
        {caller, &caller == &site.callers.back()
                     ? "called from " + quoted(finding.kernel) + " here"
                     : "called from here"});
  finding.fix.description = std::move(diagnosis.advice);
  finding.fix.where = diagnosis.adviceAt.line ? diagnosis.adviceAt : site.where;
}

void Reporter::addAccesses(
    const SiteGroup &fault, const Verdict &verdict, const Diagnosis &diagnosis,
    function_ref<void(const Access &, Diagnosis &)> describe) {
  Verdict shared = verdict;
  Diagnosis common = diagnosis;
  auto remedies = std::make_shared<std::pair<Remedies, Remedies>>(
      std::exchange(shared.remedy, {}), std::exchange(common.mendsToo, {}));
  for (unsigned index : fault.sites) {
    const Access &access = kernel.accesses[index];
    Diagnosis own = common;
    own.cause = fault.cause;
    own.share = access.transactions;
    describe(access, own);
    add(access.site, access.basis, shared, std::move(own));
    mended.back() = remedies;
  }
}

Remedies Reporter::settle() {
  auto isWarning = [&](size_t index) {
    return findings[index].severity != Severity::Remark;
  };
  std::set<std::pair<std::string, std::string>> seen;
  for (size_t wide = 0; wide < findings.size(); ++wide) {
    const Remedies &covered = mended[wide]->second;
    const Finding &by = findings[wide];
    if (covered.empty() || !isWarning(wide) ||
        !seen.emplace(by.check, by.cause).second)
      continue;
    for (size_t other = 0; other < findings.size(); ++other)
      if (const Remedies &own = mended[other]->first;
          isWarning(other) && findings[other].check != by.check &&
          !own.empty() &&
          std::includes(covered.begin(), covered.end(), own.begin(),
                        own.end())) {
        findings[other].severity = Severity::Remark;
        findings[other].notes.push_back(
            {by.where,
             "only a remark: the fix for " + by.check + " here mends it too"});
      }
  }
  // What only shows once another warning is mended can wait until then.
  auto standsAlone = [&](const Finding &finding) {
    return finding.severity != Severity::Remark &&
           finding.speedup.value_or(0) >=
               std::max(judge.minSpeedup, GuessedSpeedup);
  };
  if (const auto first = find_if(findings, standsAlone);
      first != findings.end())
    for (Finding &finding : findings)
      if (finding.severity != Severity::Remark && finding.speedup &&
          *finding.speedup < judge.minSpeedup) {
        finding.severity = Severity::Remark;
        finding.notes.push_back(
            {first->where,
             "only a remark: it gains little until this is mended"});
      }
  Remedies all;
  std::set<const void *> added;
  for (size_t index = 0; index < findings.size(); ++index)
    if (isWarning(index) && added.insert(mended[index].get()).second)
      all.insert(mended[index]->first.begin(), mended[index]->first.end());
  return all;
}

} // namespace warptidy
