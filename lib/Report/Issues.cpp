//===- Issues.cpp - A result as the flat list that CI services take -------===//

#include "Issues.h"

#include "Places.h"

#include "warp-tidy/Checks/Checks.h"
#include "warp-tidy/Report/Omissions.h"
#include "warp-tidy/Report/Report.h"
#include "warp-tidy/Result/Edits.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/MD5.h"

using namespace llvm;

namespace warptidy {
namespace {

/// GitHub's limit for a rule's description. It suits a message too.
constexpr size_t MostBytes = 1024;
/// GitHub keeps 100 places of a result.
constexpr size_t MostNotes = 98;

/// A long text loses its middle, which is where a template's arguments are.
std::string oneLine(const Twine &text) {
  std::string line = text.str();
  replace(line, '\n', ' ');
  line = printable(line);
  if (line.size() <= MostBytes)
    return line;
  auto continues = [&](size_t at) { return (line[at] & 0xC0) == 0x80; };
  size_t head = MostBytes / 2, tail = line.size() - (MostBytes / 2 - 3);
  while (continues(head))
    --head;
  while (continues(tail))
    ++tail;
  return line.replace(head, tail - head, "...");
}

Rule ruleOf(StringRef check, StringRef page) {
  StringRef words = check;
  words.consume_front("warp-");
  std::string title = oneLine(words.take_front().upper() + words.substr(1));
  replace(title, '-', ' ');
  StringRef help = page.split("\n\n").second;
  if (help.empty())
    return {validUtf8(check), title, title, title};
  return {validUtf8(check), title, oneLine(help.split("\n\n").first),
          help.str()};
}

Issue issueOf(const Finding &finding, Project &project) {
  Issue issue = {validUtf8(finding.check), finding.severity,
                 project.regionOf(finding.where, finding.excerpt),
                 oneLine(finding.message)};
  issue.fingerprint = validUtf8(finding.fingerprint);
  issue.finding = &finding;
  for (const Finding &site : finding.alsoAt)
    issue.alsoAt.push_back(project.regionOf(site.where, site.excerpt));
  auto add = [&](const Location &where, StringRef excerpt, const Twine &text) {
    TextRegion region =
        where.file.empty() ? issue.region : project.regionOf(where, excerpt);
    issue.details.push_back(
        {region, oneLine(text),
         region.path != issue.region.path || region.line != issue.region.line});
  };
  for (const Note &note : ArrayRef(finding.notes).take_front(MostNotes))
    add(note.where, note.excerpt, "Note: " + note.message);
  const Fix &fix = finding.fix;
  if (!fix.description.empty())
    add(fix.where, fix.excerpt,
        "Fix: " + fix.description +
            (fix.edits.empty()            ? ""
             : fix.safety == Safety::Safe ? " (--fix)"
                                          : " (--fix --unsafe-fixes)") +
            (fix.run ? "; " + describeRun(fix) : ""));
  return issue;
}

Issue issueOf(const Unreached &code, Project &project) {
  Issue issue = {PartialRule.str(), Severity::Remark,
                 project.regionOf(*code.places.begin()),
                 oneLine(code.message())};
  std::set<std::string> lines = {shortName(issue.region)};
  for (const Location &place : code.places)
    if (TextRegion region = project.regionOf(place);
        issue.details.size() < MostNotes &&
        lines.insert(shortName(region)).second)
      issue.details.push_back({region, "Note: not reached either", true});
  return issue;
}

/// The list must still be in the order of the source, which tells twins apart.
void completeFingerprints(std::vector<Issue> &issues) {
  StringMap<unsigned> twins;
  for (Issue &issue : issues) {
    if (!issue.fingerprint.empty() && twins[issue.fingerprint]++ == 0)
      continue;
    std::string key =
        join_items('\n', issue.rule, issue.region.path, issue.message);
    key += '\n' + std::to_string(twins[key]++);
    issue.fingerprint = MD5::hash(arrayRefFromStringRef(key)).digest().str();
  }
}

} // namespace

std::vector<Rule> rulesOf(const Result &result) {
  std::vector<Rule> rules;
  for (const Check &check : allChecks())
    rules.push_back(ruleOf(check.name, check.page()));
  auto add = [&](StringRef id, const char *title, Severity severity,
                 const char *text) {
    rules.push_back({id.str(), title, text, text, severity});
  };
  add(ErrorRule, "Not analysed", Severity::Error,
      "The file could not be analysed, so its kernels may have faults that are "
      "not listed. Most often a flag or a header is missing.");
  add(SkippedRule, "Kernel skipped", Severity::Remark,
      "A kernel could not be analysed, or a file's result may be incomplete. "
      "That it has no finding does not mean that it is clean.");
  add(PartialRule, "Kernel only partly analysed", Severity::Remark,
      "The counts leave out some of the kernel's code, which may have faults "
      "that are not listed.");
  StringSet<> known;
  for (const Rule &rule : rules)
    known.insert(rule.id);
  for (const Finding &finding : result.findings)
    if (known.insert(finding.check).second)
      rules.push_back(ruleOf(finding.check, ""));
  return rules;
}

std::vector<Issue> issuesOf(const Result &result, Project &project,
                            bool showRemarks) {
  std::vector<Issue> issues;
  issues.reserve(result.errors.size() + result.findings.size());
  for (const Note &error : result.errors)
    issues.push_back({ErrorRule.str(), Severity::Error,
                      project.regionOf(error.where, error.excerpt),
                      oneLine(error.message)});
  for (const Finding &finding : result.findings)
    if (showRemarks || finding.severity != Severity::Remark)
      issues.push_back(issueOf(finding, project));
  for (const auto &[skipped, message] : skippedNotesOf(result))
    issues.push_back({SkippedRule.str(),
                      skipped->isError ? Severity::Error : Severity::Remark,
                      project.regionOf(skipped->where), oneLine(message)});
  for (const Unreached &code : unreachedOf(result))
    issues.push_back(issueOf(code, project));
  std::set<std::pair<Location, StringRef>> gaps;
  for (const KernelRow &kernel : result.kernels)
    for (const Gap &gap : kernel.gaps)
      if (gaps.emplace(gap.where, gap.reason).second)
        issues.push_back({PartialRule.str(), Severity::Remark,
                          project.regionOf(gap.where.file.empty() ? kernel.where
                                                                  : gap.where),
                          oneLine("'" + kernel.name +
                                  "' is only partly analysed: " + gap.reason)});
  completeFingerprints(issues);

  // A skipped kernel matters less than a fault, and more than a remark.
  auto rank = [](const Issue &issue) {
    bool isRemark = issue.severity == Severity::Remark;
    return std::tuple(issue.severity, issue.rule == ErrorRule,
                      isRemark == !issue.finding);
  };
  stable_sort(issues, [&](const Issue &a, const Issue &b) {
    if (rank(a) != rank(b))
      return rank(a) > rank(b);
    return a.finding && b.finding && outranks(*a.finding, *b.finding);
  });
  return issues;
}

std::string
otherPlaces(const Issue &issue,
            function_ref<std::string(const std::string &, size_t)> spell) {
  std::vector<std::string> names;
  StringSet<> seen;
  for (auto [index, region] : enumerate(issue.alsoAt))
    if (std::string name = shortName(region); seen.insert(name).second)
      names.push_back(spell ? spell(name, index) : name);
  return names.empty() ? "" : "Also at " + listBriefly(names);
}

std::string shortName(const TextRegion &region) {
  return printable(region.path) +
         (region.line ? ":" + std::to_string(region.line) : "");
}

} // namespace warptidy
