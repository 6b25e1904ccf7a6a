//===- Fixing.cpp - From a run's fixes to edited files --------------------===//

#include "Fixing.h"

#include "warp-tidy/Engine/AnalyseFile.h"
#include "warp-tidy/Engine/Witnesses.h"
#include "warp-tidy/Engine/Workers.h"

#include "warp-tidy/Result/Edits.h"
#include "warp-tidy/Support/WriteFile.h"

using namespace llvm;

namespace warptidy {
namespace {

constexpr unsigned MostRounds = 16;

void addGroup(ArrayRef<Edit> edits, Plan &plan) {
  std::set<std::string> group;
  for (const Edit &edit : edits)
    group.insert(realPath(edit.file));
  erase_if(plan.groups, [&](const std::set<std::string> &other) {
    bool overlaps = touch(edits, other);
    if (overlaps)
      group.insert(other.begin(), other.end());
    return overlaps;
  });
  plan.groups.push_back(std::move(group));
}

Error writeGroup(const std::set<std::string> &files, const Plan &plan) {
  auto fail = [&](const std::string &file, const Twine &why) {
    return createStringError(
        "'" + file + "' was not fixed" +
        (files.size() > 1 ? ", nor were the files that must change with it: "
                          : ": ") +
        why);
  };
  std::vector<FileDraft> drafts;
  for (const std::string &file : files) {
    Encoding encoding(plan.originals.at(file));
    Expected<FileDraft> draft = FileDraft::write(
        file, encoding.mark + encoding.encode(plan.texts.at(file)));
    if (!draft)
      return fail(file, toString(draft.takeError()));
    drafts.push_back(std::move(*draft));
  }
  for (const std::string &file : files)
    if (expectedToOptional(readBytes(file)) != plan.originals.at(file))
      return fail(file, "it has changed since it was analysed");
  for (auto [file, draft] : zip(files, drafts))
    if (Error error = draft.commit())
      return createStringError(
          "'" + file + "' was not fixed: " + toString(std::move(error)));
  return Error::success();
}

} // namespace

void checkFixes(ArrayRef<FileRequest> inputs, ArrayRef<FileRequest> all,
                const Options &options, const Overrides &overrides,
                MutableArrayRef<Result> results) {
  BuildFiles build = {all, [&](const std::set<std::string> &folders) {
                        return findOutsiders(options, all, folders);
                      }};
  checkFixesAcrossFiles(inputs, build, options.running.limits, overrides,
                        results);
}

Expected<Plan> planFixes(ArrayRef<FileRequest> inputs, const Options &options,
                         std::vector<Result> results,
                         function_ref<void(Result &)> narrow) {
  Plan plan;
  for (unsigned round = 0; round < MostRounds; ++round) {
    Result all = joinResults(results);
    narrow(all);
    foldSites(all);
    std::vector<Edit> edits;
    for (const Finding *finding : independentFixes(all, options.unsafeFixes)) {
      append_range(edits, finding->fix.edits);
      addGroup(finding->fix.edits, plan);
      ++plan.fixes;
    }
    if (edits.empty())
      break;
    // Read before the edits' hashes are checked, so that no change slips
    // between.
    for (const Edit &edit : edits)
      if (auto [entry, isNew] = plan.originals.try_emplace(realPath(edit.file));
          isNew) {
        std::string &bytes = entry->second, &text = plan.texts[entry->first];
        if (Error error = readBytes(edit.file).moveInto(bytes))
          return createFileError(edit.file, std::move(error));
        if (Error error = Encoding(bytes).decode(bytes).moveInto(text))
          return createFileError(edit.file, std::move(error));
      }
    if (Error error = applyEdits(edits, plan.texts))
      return error;

    std::vector<const FileRequest *> stale;
    for (auto [input, result] : zip(inputs, results))
      if (touch(edits, filesBehind(input, result)))
        stale.push_back(&input);
    std::vector<Result> fresh =
        runWorkers(stale, options.running.limits, [&](size_t index) {
          return analyseFile(*stale[index], options.running, plan.texts);
        });
    for (auto [input, result] : zip(stale, fresh)) {
      Result &last = results[input - inputs.data()];
      if (result.errors.size() > last.errors.size())
        return createStringError(
            "no file was changed, since the fixes together break '" +
            input->file + "': " + result.errors[0].message);
      last = std::move(result);
    }
    checkFixes(inputs, inputs, options, plan.texts, results);
  }
  return plan;
}

Error writeFiles(const Plan &plan) {
  Error errors = Error::success();
  for (const std::set<std::string> &group : plan.groups)
    errors = joinErrors(std::move(errors), writeGroup(group, plan));
  return errors;
}

void prepareFixesForReport(MutableArrayRef<Finding> findings) {
  for (Finding &finding : findings) {
    finding.fix.premise.reset();
    finding.fix.scope = {};
    for (Edit &edit : finding.fix.edits) {
      std::string bytes = expectedToOptional(readBytes(edit.file)).value_or("");
      Encoding encoding(bytes);
      std::string text =
          expectedToOptional(encoding.decode(bytes)).value_or("");
      edit.length =
          encoding.encode(StringRef(text).substr(edit.offset, edit.length))
              .size();
      edit.offset =
          encoding.mark.size() +
          encoding.encode(StringRef(text).take_front(edit.offset)).size();
    }
  }
}

} // namespace warptidy
