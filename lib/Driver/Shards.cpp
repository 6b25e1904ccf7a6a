//===- Shards.cpp - One run in parts, and the parts joined ----------------===//

#include "Shards.h"

#include "ProjectRoot.h"

#include "warp-tidy/Build/Includes.h"
#include "warp-tidy/Cache/Bytes.h"
#include "warp-tidy/Gate/Identity.h"
#include "warp-tidy/Result/Faults.h"
#include "warp-tidy/Result/ResultJson.h"
#include "warp-tidy/Result/ResultPaths.h"
#include "warp-tidy/Support/InputLimits.h"
#include "warp-tidy/Support/JsonText.h"
#include "warp-tidy/Support/Text.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;

namespace warptidy {
namespace {

/// Sorted by path, since a database's order may differ between machines.
std::vector<std::pair<std::string, size_t>>
inOrder(ArrayRef<FileRequest> inputs, const Options &options) {
  std::vector<std::pair<std::string, size_t>> order;
  for (auto [index, input] : enumerate(inputs))
    order.emplace_back(projectPath(input.file, options.projectRoot), index);
  sort(order);
  return order;
}

/// A shard of the first release has only the reason. Another shard may
/// instantiate the template, so this one kind matters.
void addKind(Skipped &skipped) {
  if (!skipped.kind && skipped.reason ==
                           "no file instantiates this template (name "
                           "an instance with --instantiate)")
    skipped.kind = Skipped::Kind::NotInstantiated;
}

/// A shard may have run in another checkout of the project.
void moveToRoot(Result &result, const std::string &from,
                const std::string &to) {
  auto move = [&](std::string &path) {
    if (StringRef(path).starts_with(from + "/"))
      path.replace(0, from.size(), to);
  };
  forEachPath(result, move);
  for_each(result.suppressed, move);
  move(result.shard->baseline);
}

Error checkWhole(ArrayRef<Result> results, ArrayRef<std::string> names) {
  std::map<std::pair<std::string, unsigned>, std::map<unsigned, StringRef>>
      runs;
  for (auto [result, name] : zip(results, names)) {
    if (!result.shard)
      continue;
    const Shard &shard = *result.shard;
    auto [other, isNew] =
        runs[{shard.inputsHash, shard.count}].emplace(shard.index, name);
    if (!isNew)
      return createStringError(formatv("'{0}' and '{1}' are both shard {2}/{3}",
                                       other->second, name, shard.index,
                                       shard.count));
  }
  for (const auto &[run, shards] : runs)
    for (unsigned index = 1; index <= run.second; ++index)
      if (!shards.count(index)) {
        std::string message =
            formatv("shard {0}/{1} of the run that made '{2}' is missing",
                    index, run.second, shards.begin()->second);
        for (const auto &[otherRun, others] : runs)
          if (otherRun != run && others.count(index))
            return createStringError(
                formatv("{0}: '{1}' did not see the same files and options",
                        message, others.at(index)));
        return createStringError(message);
      }
  return Error::success();
}

/// Takes from a shard each option that `merge` was not given.
Error adoptOptions(const Shard &shard, StringRef name, Options &options) {
  if (!options.given.baseline && options.newBaseline.empty() &&
      !shard.baseline.empty())
    options.given.baseline = shard.baseline;
  if (!options.kernels && !shard.kernels.empty())
    options.kernels = shard.kernels;
  if (!options.given.recording && !shard.recording.empty())
    options.given.recording = shard.recording;
  options.launch.arguments.insert(shard.assumed.begin(), shard.assumed.end());
  if (!options.chosenConfig && !shard.config.empty()) {
    if (Error error = parseConfig(shard.config, "shard.config", "")
                          .moveInto(options.chosenConfig))
      return createFileError(name, std::move(error));
    append_range(options.given.instances, options.chosenConfig->instances);
    if (!options.given.argv)
      options.given.argv = options.chosenConfig->argv;
  }
  if (options.lineFilter.text.empty())
    if (Error error =
            LineFilter::parse(shard.lineFilter).moveInto(options.lineFilter))
      return createFileError(name, std::move(error));
  return Error::success();
}

} // namespace

std::vector<size_t> inputsOfShard(ArrayRef<FileRequest> inputs,
                                  const Options &options) {
  std::vector<size_t> places;
  // A file's commands stay together, whatever their order.
  size_t files = 0;
  std::string last;
  for (const auto &[path, place] : inOrder(inputs, options)) {
    files += std::exchange(last, path) != path;
    if ((files - 1) % options.shards == options.shard - 1)
      places.push_back(place);
  }
  return places;
}

std::vector<size_t> witnessesOfShard(ArrayRef<FileRequest> inputs,
                                     ArrayRef<size_t> own,
                                     ArrayRef<Result> results) {
  std::set<std::string> edited;
  for (const Result &result : results)
    for (const Finding &finding : result.findings)
      for (const Edit &edit : finding.fix.edits)
        edited.insert(realPath(edit.file));
  std::vector<size_t> places;
  IncludeScanner scanner;
  for (auto [place, input] : enumerate(inputs))
    if (!edited.empty() && !is_contained(own, place) &&
        (edited.count(realPath(input.file)) ||
         any_of(scanner.closure(input.file, input.flags),
                [&](const std::string &file) { return edited.count(file); })))
      places.push_back(place);
  return places;
}

Shard recordShard(ArrayRef<FileRequest> inputs, ArrayRef<Result> results,
                  const Options &options) {
  Config chosen = options.chosenConfig.value_or(Config());
  bool readsFiles = !options.chosenConfig || chosen.inheritsParent;
  chosen.overlay(options.given);
  std::string policy =
      formatv("InheritParentConfig: {0}\nChecks: {1}\nWarningsAsErrors: "
              "{2}\nInstantiate: {3}\n",
              readsFiles, json::Value(chosen.checks),
              json::Value(chosen.warningsAsErrors),
              json::Value(json::Array(options.given.instances)));
  if (chosen.failOnSkipped)
    policy += formatv("FailOnSkipped: {0}\n", *chosen.failOnSkipped);
  if (chosen.minSpeedup)
    policy += formatv("MinSpeedup: {0}\n", json::Value(*chosen.minSpeedup));
  if (const auto &argv = options.given.argv)
    policy += formatv("Argv: {0}\n",
                      json::Value(json::Array(map_range(*argv, validUtf8))));

  // Two machines have the project, the build and the toolkit in other places.
  std::map<std::string, std::string> spellings;
  auto spell = [&](StringRef path) {
    auto [entry, isNew] = spellings.try_emplace(path.str());
    if (isNew)
      entry->second = pathInProject(path, options.projectRoot);
    return sys::path::is_absolute(entry->second) ? "" : entry->second;
  };
  std::vector<std::string> keys;
  for (const FileRequest &input : inputs)
    keys.push_back(projectPath(input.file, options.projectRoot) +
                   input.key(spell));
  sort(keys);
  Packer run;
  run.add(keys, policy);
  Shard shard = {options.shard, options.shards,
                 utohexstr(xxh3_64bits(run.bytes), /*LowerCase=*/true),
                 options.projectRoot};
  shard.config = policy;
  shard.lineFilter = options.lineFilter.text;
  shard.kernels = options.kernels.value_or("");
  shard.recording = options.given.recording.value_or("");
  shard.assumed = options.launch.arguments;
  // Joining numbers the launches as the shard's report does.
  shard.findings = joinResults(results).findings;
  for (const Result &result : results)
    append_range(shard.skipped, result.skipped);
  return shard;
}

Expected<Result> readReport(StringRef path) {
  Expected<std::string> text = readInput(path, ReportLimit);
  if (!text)
    return createStringError("cannot read '" + path +
                             "': " + toString(text.takeError()));
  if (Error error = parseJson(*text, path).takeError())
    return error;
  std::vector<std::string> badPath = {"schemaVersion"};
  Expected<Result> result = resultFromJson(*text, &badPath);
  if (!result)
    return createStringError(path + ":" + Twine(lineOfValue(*text, badPath)) +
                             ": " + toString(result.takeError()));
  unfoldFaults(result->findings);
  return result;
}

Expected<std::vector<Result>> readReports(Options &options) {
  if (options.inputs.empty())
    return createStringError("'merge' needs the JSON reports to join");
  std::vector<Result> results;
  for (const std::string &path : options.inputs)
    if (Error error = readReport(path).moveInto(results.emplace_back()))
      return error;
  if (Error error = checkWhole(results, options.inputs))
    return error;
  if (options.projectRoot.empty()) {
    // Without git, only the shards know where the project starts.
    options.projectRoot = findProjectRoot(".");
    if (const std::optional<Shard> &shard = results[0].shard;
        shard && !sys::fs::exists(options.projectRoot + "/.git") &&
        sys::fs::is_directory(shard->root))
      options.projectRoot = shard->root;
  }
  bool hasOwnBaseline = options.given.baseline || !options.newBaseline.empty();
  std::map<std::string, std::string> namesByBaseline;
  for (auto [result, name] : zip(results, options.inputs)) {
    if (options.pictures == Pictures::None)
      result.pictures.clear();
    for (Finding &finding : result.findings)
      finding.fingerprint.clear();
    if (!result.shard)
      continue;
    result.findings = std::move(result.shard->findings);
    result.skipped = std::move(result.shard->skipped);
    for_each(result.skipped, addKind);
    result.accepted = result.stale = 0;
    moveToRoot(result, result.shard->root, options.projectRoot);
    namesByBaseline.emplace(result.shard->baseline, name);
    if (!hasOwnBaseline && namesByBaseline.size() > 1)
      return createStringError(formatv(
          "'{0}' and '{1}' were not compared with the same baseline; choose "
          "one with --baseline",
          namesByBaseline.begin()->second, namesByBaseline.rbegin()->second));
    if (Error error = adoptOptions(*result.shard, name, options))
      return error;
  }
  return results;
}

} // namespace warptidy
