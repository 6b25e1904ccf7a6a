//===- Witnesses.cpp - Tries each fix on the other files of the build -----===//

#include "warp-tidy/Engine/Witnesses.h"

#include "Prover.h"

#include "warp-tidy/Build/Includes.h"
#include "warp-tidy/Engine/Workers.h"
#include "warp-tidy/Fixes/WrittenFile.h"

#include "llvm/Support/Path.h"

using namespace llvm;

namespace warptidy {
namespace {

/// Of the files that the run was not asked for, no more are analysed for a fix.
constexpr size_t MostOutsiders = 8;

/// One set of edits, with all findings that have it.
struct Trial {
  /// A safe one, if any input has proved it so.
  Fix fix;
  /// The inputs that have found it as safe as `fix` says.
  std::set<const FileRequest *> provers;
  std::vector<Finding *> findings;
  std::optional<Objection> objection;

  /// The edited kernel is wrong for a launch that the edit has not seen.
  bool needsAllLaunches() const {
    return fix.premise && fix.premise->kind == Premise::Kind::Launches;
  }

  void object(bool isHarm, const FileRequest &request, const Twine &why) {
    isHarm |= needsAllLaunches();
    if (!objection || (isHarm && !objection->isHarm))
      objection = {
          isHarm,
          {{}, ("in " + normalisedPath(request.file) + " " + why).str()}};
  }
};

class CrossCheck {
public:
  CrossCheck(ArrayRef<FileRequest> requests, MutableArrayRef<Result> results)
      : requests(requests), results(results) {
    for (auto [request, result] : zip(requests, results))
      for (Finding &finding : result.findings)
        if (!finding.fix.edits.empty())
          add(request, finding);
  }

  /// Returns the trials that each file must be analysed for.
  std::map<const FileRequest *, std::vector<Trial *>>
  plan(const BuildFiles &build) {
    std::map<const FileRequest *, std::vector<Trial *>> wanted;
    if (trials.empty())
      return wanted;
    std::set<std::string> folders;
    for (const Trial &trial : make_second_range(trials)) {
      folders.emplace(
          sys::path::parent_path(realPath((*trial.provers.begin())->file)));
      for (const Edit &edit : trial.fix.edits)
        folders.emplace(sys::path::parent_path(realPath(edit.file)));
    }
    outsiders = build.findOutsiders(folders);
    for (Trial &trial : make_second_range(trials)) {
      // A filter may have hidden a file's kernels, so its result cannot tell.
      for (auto [request, result] : zip(requests, results))
        if (!trial.provers.count(&request) && includesEdit(request, trial) &&
            (request.makesEdits || request.kernels || result.hasExclusions ||
             !request.headers.empty() || !result.errors.empty() ||
             touch(trial.fix.edits, filesBehind(request, result)) ||
             namesKernel(request, trial)))
          wanted[&request].push_back(&trial);
      size_t count = 0;
      for (const FileRequest &request : outsiders) {
        if ((trial.fix.safety != Safety::Safe && !trial.needsAllLaunches()) ||
            !includesEdit(request, trial))
          continue;
        // A source that another includes is no part of the build by itself.
        if (trial.fix.safety != Safety::Safe &&
            filesOf(**trial.provers.begin()).count(realPath(request.file)))
          continue;
        if (++count <= MostOutsiders)
          wanted[&request].push_back(&trial);
        else
          trial.object(false, request,
                       "it was not tried; give --fix the whole project");
      }
      for (ArrayRef<FileRequest> files : {build.requests, ArrayRef(outsiders)})
        for (const FileRequest &request : files)
          if (namesKernel(request, trial) && !includesEdit(request, trial))
            trial.object(false, request,
                         "the kernel may be launched otherwise");
    }
    return wanted;
  }

  void decide() {
    for (Trial &trial : make_second_range(trials))
      for (Finding *finding : trial.findings)
        if (trial.objection) {
          heed(*trial.objection, *finding);
        } else if (finding->fix.premise &&
                   finding->fix.safety != trial.fix.safety) {
          // Another file has the launch that this one lacks. The last note
          // gave this one's doubt.
          finding->fix.safety = trial.fix.safety;
          finding->notes.pop_back();
        }
  }

private:
  void add(const FileRequest &request, Finding &finding) {
    std::vector<Edit> edits = finding.fix.edits;
    for (Edit &edit : edits)
      edit.file = realPath(edit.file);
    Trial &trial = trials[edits];
    if (trial.findings.empty() || finding.fix.safety < trial.fix.safety) {
      trial.fix = finding.fix;
      trial.provers.clear();
    }
    if (finding.fix.safety == trial.fix.safety) {
      trial.provers.insert(&request);
      if (finding.fix.premise && !finding.fix.premise->launched.empty())
        trial.fix.premise = finding.fix.premise;
    }
    trial.findings.push_back(&finding);
  }

  /// With the input itself.
  const std::set<std::string> &filesOf(const FileRequest &request) {
    auto [entry, isNew] = closures.try_emplace(&request);
    if (isNew) {
      entry->second = scanner.closure(request.file, request.flags);
      entry->second.insert(realPath(request.file));
    }
    return entry->second;
  }

  bool includesEdit(const FileRequest &request, const Trial &trial) {
    return touch(trial.fix.edits, filesOf(request));
  }

  const std::set<WrittenFile::Mention> &mentionsIn(const std::string &file,
                                                   const std::string &name) {
    auto [entry, isNew] = mentions.try_emplace({file, name});
    if (!isNew)
      return entry->second;
    auto [text, isUnread] = texts.try_emplace(file);
    if (isUnread)
      text->second = expectedToOptional(readSource(file)).value_or("");
    if (!StringRef(text->second).contains(name))
      return entry->second;
    WrittenFile written(file, text->second);
    for (const Word &word : written.words)
      if (word.text == name && word.directive != Directive::Include)
        entry->second.insert(written.mentionOf(word));
    return entry->second;
  }

  /// Whether it uses the kernel whose launches the fix rests on.
  bool namesKernel(const FileRequest &request, const Trial &trial) {
    using Mention = WrittenFile::Mention;
    const std::optional<Premise> &premise = trial.fix.premise;
    if ((trial.fix.safety != Safety::Safe && !trial.needsAllLaunches()) ||
        premise->launched.empty())
      return false;
    std::string home = realPath(premise->kernel.file);
    std::set<Mention> all;
    for (const std::string &file : filesOf(request))
      for (Mention mention : mentionsIn(file, premise->launched))
        all.insert(file == home && mention == Mention::Definition
                       ? Mention::Declaration
                       : mention);
    // One that defines such a kernel means its own.
    return all.count(Mention::Use) && all.count(Mention::Declaration) &&
           !all.count(Mention::Definition);
  }

  ArrayRef<FileRequest> requests;
  MutableArrayRef<Result> results;
  std::map<std::vector<Edit>, Trial> trials;
  std::vector<FileRequest> outsiders;
  IncludeScanner scanner;
  std::map<const FileRequest *, std::set<std::string>> closures;
  std::map<std::string, std::string> texts;
  std::map<std::pair<std::string, std::string>, std::set<WrittenFile::Mention>>
      mentions;
};

} // namespace

std::set<std::string> filesBehind(const FileRequest &request,
                                  const Result &result) {
  std::set<std::string> files = {request.file}, real;
  auto add = [&](const auto &items) {
    for (const auto &item : items)
      files.insert(item.where.file);
  };
  add(result.findings);
  add(result.kernels);
  for (const KernelRow &kernel : result.kernels) {
    add(kernel.accesses);
    add(kernel.branches);
  }
  for (const std::string &file : files)
    real.insert(realPath(file));
  return real;
}

bool touch(ArrayRef<Edit> edits, const std::set<std::string> &files) {
  return any_of(edits, [&](const Edit &edit) {
    return files.count(realPath(edit.file));
  });
}

void checkFixesAcrossFiles(ArrayRef<FileRequest> requests,
                           const BuildFiles &build, const WorkerLimits &limits,
                           const Overrides &overrides,
                           MutableArrayRef<Result> results) {
  CrossCheck check(requests, results);
  auto wanted = check.plan(build);
  auto witnesses = to_vector(make_first_range(wanted));
  // The same order in every shard, so that the same file is named.
  stable_sort(witnesses, [](const FileRequest *a, const FileRequest *b) {
    return a->file < b->file;
  });
  // A worker returns one finding for each trial: an error for harm, a warning
  // for a doubt.
  std::vector<Result> verdicts =
      runWorkers(witnesses, limits, [&](size_t index) {
        FileRequest request = *witnesses[index];
        request.kernels.reset();
        auto before =
            FileAnalysis::run(request, overrides, /*usesStore=*/false);
        Prover prover(*before);
        Result verdict;
        for (const Trial *trial : wanted[witnesses[index]]) {
          Finding &answer = verdict.findings.emplace_back();
          if (std::optional<Objection> objection = prover.witness(trial->fix)) {
            answer.severity =
                objection->isHarm ? Severity::Error : Severity::Warning;
            answer.message = objection->why.message;
          }
        }
        return verdict;
      });
  for (auto [witness, verdict] : zip(witnesses, verdicts))
    for (auto [index, trial] : enumerate(wanted[witness]))
      if (!verdict.errors.empty())
        trial->object(false, *witness, "it could not be tried");
      else if (const Finding &answer = verdict.findings[index];
               answer.severity != Severity::Remark)
        trial->object(answer.severity == Severity::Error, *witness,
                      answer.message);
  check.decide();
}

void doubtFixesAcrossFiles(ArrayRef<FileRequest> requests,
                           const BuildFiles &build,
                           MutableArrayRef<Result> results) {
  CrossCheck check(requests, results);
  for (const auto &[request, trials] : check.plan(build))
    for (Trial *trial : trials)
      trial->object(false, *request, "it was not tried");
  check.decide();
}

} // namespace warptidy
