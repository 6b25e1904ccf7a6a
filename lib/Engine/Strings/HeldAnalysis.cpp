//===- HeldAnalysis.cpp - The kernels in a file's strings -----------------===//

#include "HeldAnalysis.h"

#include "Architectures.h"
#include "HeldRequest.h"

#include "warp-tidy/Gate/Filter.h"
#include "warp-tidy/Python/Python.h"

using namespace llvm;

namespace warptidy {
namespace {

using Kind = Skipped::Kind;

Skipped incomplete(const Note &error, const Twine &cause) {
  return {error.where, "", Kind::ErrorOutsideKernels,
          ("the result for this file may be incomplete, because " + cause +
           ": " + error.message)
              .str()};
}

/// Takes the compiler's errors, and leaves those of the config.
std::vector<Note> takeErrors(FileAnalysis &analysis) {
  std::vector<Note> taken;
  for (Note &error : std::exchange(analysis.result.errors, {}))
    (is_contained(analysis.request.configFiles, error.where.file)
         ? analysis.result.errors
         : taken)
        .push_back(std::move(error));
  return taken;
}

std::string adviceOn(const HeldRequest &held) {
  if (held.lacksTorch)
    return " (PyTorch's own headers were not used: pass --torch)";
  return held.source.hasAllOptions
             ? ""
             : " (some of its options are only known at run time: give them "
               "after --)";
}

class SourceAnalysis {
public:
  SourceAnalysis(const FileRequest &holder, ArrayRef<HeldSource> all,
                 const Overrides &overrides, FileLog &log)
      : holder(holder), all(all), overrides(overrides), log(log) {}

  Result run(const HeldSource &source, Conclude conclude) {
    if (!source.isWhole)
      skip(source, Kind::BuiltAtRunTime,
           "its source is put together or read at run time");
    else if (!source.text.empty())
      compile(source, conclude);
    return std::move(result);
  }

private:
  std::unique_ptr<FileAnalysis> analyse(const HeldRequest &held) {
    Overrides withText = overrides;
    withText[realPath(holder.file)] = toString(held.source.text);
    std::unique_ptr<FileAnalysis> analysis = FileAnalysis::run(
        held.request, std::move(withText), /*usesStore=*/false);
    log.add(*analysis->job.log);
    return analysis;
  }

  void compile(const HeldSource &source, Conclude conclude) {
    Expected<HeldRequest> held = requestFor(holder, source, log);
    if (!held)
      return result.errors.push_back({source.site, toString(held.takeError())});
    std::unique_ptr<FileAnalysis> analysis = analyse(*held);
    if (HeldRequest other = *held; !analysis->result.errors.empty() &&
                                   analysis->compiled.ast &&
                                   defaultToDevice(other.source))
      if (std::unique_ptr<FileAnalysis> second = analyse(other);
          second->result.errors.size() < analysis->result.errors.size()) {
        analysis = std::move(second);
        *held = std::move(other);
      }
    HeldPlaces places(overrides, holder.file, held->source, all);
    std::optional<Note> failure = excuseErrors(*held, *analysis);
    result =
        concludeForEachArchitecture(*analysis, [&](const FileAnalysis &one) {
          return conclude(one, places);
        });
    log.add(*analysis->job.log);
    if (failure) {
      failure->where = places.of(failure->where);
      accountFor(*failure, *held);
    } else if (!source.hasAllOptions &&
               StringRef(toString(source.text)).contains("#if")) {
      result.skipped.push_back(
          {source.site, "", Kind::BuiltAtRunTime,
           "some of this string's options are only known at run time, so its "
           "macros may differ (give them after --)"});
    }
  }

  /// An error is the user's only if we compile just what their program does.
  /// Returns the first of any others.
  std::optional<Note> excuseErrors(const HeldRequest &held,
                                   FileAnalysis &analysis) const {
    for (Skipped &skipped : analysis.result.skipped)
      if (skipped.kind == Kind::ErrorOutsideKernels)
        skipped.reason += adviceOn(held);
    if (!holder.isForStrings && held.source.site.line && adviceOn(held).empty())
      return std::nullopt;
    std::vector<Note> errors = takeErrors(analysis);
    return errors.empty() ? std::nullopt : std::optional(errors.front());
  }

  void accountFor(Note failure, const HeldRequest &held) {
    failure.message += adviceOn(held);
    bool isLoose = !held.source.site.line;
    Kind kind = isLoose ? Kind::BuiltAtRunTime : Kind::DoesNotCompile;
    std::string reason =
        (isLoose ? "its string may be a part or a pattern, since it does not "
                   "compile by itself: "
                 : "its string does not compile: ") +
        failure.message;
    size_t blamed = 0;
    for (Skipped &skipped : result.skipped)
      if (skipped.kind == Kind::DoesNotCompile) {
        skipped.kind = kind;
        skipped.reason = reason;
        ++blamed;
      }
    result.inputs.clear();
    if (blamed == 0 && result.kernels.empty() && result.skipped.empty())
      skip(held.source, kind, reason);
    else if (blamed == 0)
      result.skipped.push_back(incomplete(failure, "of an error in a string"));
  }

  /// Lists the kernels that the text shows, or else those that are asked for.
  void skip(const HeldSource &source, Kind kind, const std::string &reason) {
    std::string text = toString(source.text);
    HeldPlaces places(overrides, holder.file, source, all);
    std::vector<Skipped> found;
    for (StringRef name : kernelNamesIn(text))
      found.push_back({places.of(name.data() - text.data(), name.size()),
                       name.str(), kind, reason});
    if (found.empty())
      for (const std::string &name : source.names)
        found.push_back({source.site, name, kind, reason});
    if (found.empty())
      found.push_back({source.site, "", kind,
                       "what this call compiles was not analysed: " + reason});
    Filter filter(holder.filter, {realPath(holder.file)}, overrides);
    for (Skipped &skipped : found)
      if ((skipped.kernel.empty() || holder.wants(skipped.kernel)) &&
          filter.admit(skipped))
        result.skipped.push_back(std::move(skipped));
  }

  const FileRequest &holder;
  ArrayRef<HeldSource> all;
  const Overrides &overrides;
  FileLog &log;
  Result result;
};

} // namespace

std::vector<HeldSource> readPython(const FileRequest &request,
                                   const Overrides &overrides, FileLog &log,
                                   Result &result) {
  std::string file = normalisedPath(request.file);
  log.note(request.file);
  Expected<std::string> text = readSource(request.file, overrides);
  python::Reading reading =
      text ? python::read(*text, file)
           : python::Reading{{}, toString(text.takeError()), {file}};
  Note error = {reading.errorPlace,
                "cannot read this file as Python: " + reading.error};
  if (reading.error.empty())
    result.inputs = {file};
  else if (request.isForStrings)
    result.skipped.push_back(incomplete(error, "of an error"));
  else
    result.errors.push_back(error);
  if (!result.inputs.empty() && reading.sources.empty() &&
      !request.isForStrings && StringRef(*text).contains("cpp_extension"))
    result.skipped.push_back(
        {{file},
         "",
         Kind::BuiltAtRunTime,
         "the files of a PyTorch extension are not found through its build "
         "script: name them or their folder, and pass --torch"});
  return std::move(reading.sources);
}

void excuseHostErrors(FileAnalysis &analysis) {
  bool hasKernels = !analysis.compiled.facts.kernels.empty() ||
                    any_of(analysis.result.skipped, [](const Skipped &skipped) {
                      return !skipped.kernel.empty();
                    });
  if (!analysis.request.isForStrings &&
      (hasKernels || analysis.compiled.held.empty()))
    return;
  if (std::vector<Note> errors = takeErrors(analysis); !errors.empty())
    analysis.result.skipped.push_back(
        incomplete(errors.front(), "of an error outside its strings"));
}

Result analyseHeld(const FileRequest &holder, ArrayRef<HeldSource> sources,
                   const Overrides &overrides, Conclude conclude,
                   FileLog &log) {
  std::vector<Result> results;
  for (const HeldSource &source : sources)
    results.push_back(
        SourceAnalysis(holder, sources, overrides, log).run(source, conclude));
  return joinResults(std::move(results));
}

} // namespace warptidy
