//===- Run.cpp - From files or reports to one report ----------------------===//

#include "Run.h"

#include "Fixing.h"
#include "Output.h"
#include "OutputFiles.h"
#include "Progress.h"
#include "Shards.h"
#include "UnusedNames.h"
#include "warp-tidy/Config/Recording.h"
#include "warp-tidy/Engine/AnalyseFile.h"
#include "warp-tidy/Engine/Depfile.h"
#include "warp-tidy/Engine/Workers.h"
#include "warp-tidy/Gate/Filter.h"

#include "warp-tidy/Report/Patch.h"
#include "warp-tidy/Report/Report.h"
#include "warp-tidy/Result/Faults.h"

#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace warptidy {
namespace {

/// A shard's results are those that its files have in a whole run.
std::vector<Result> analyseShard(ArrayRef<FileRequest> all,
                                 const Options &options) {
  std::vector<size_t> own = inputsOfShard(all, options);
  auto pick = [&](ArrayRef<size_t> places) {
    return to_vector<0>(
        map_range(places, [&](size_t place) { return all[place]; }));
  };
  auto inputs = pick(own);
  std::vector<Result> results = analyseFiles(inputs, options);
  auto witnesses = pick(witnessesOfShard(all, own, results));
  append_range(inputs, witnesses);
  append_range(results, analyseFiles(witnesses, options));
  checkFixes(inputs, all, options, {}, results);
  results.resize(own.size());
  return results;
}

/// What `merge` is told applies on top of what the shards were.
void filterReport(const Options &options, Result &result) {
  Overrides none;
  Config config = options.chosenConfig.value_or(Config());
  config.overlay(options.given);
  std::set<std::string> files;
  for (const Finding &finding : result.findings)
    files.insert(realPath(finding.where.file));
  for (const Skipped &skipped : result.skipped)
    files.insert(realPath(skipped.where.file));
  FilterRules rules(config, options.lineFilter);
  Filter filter(rules, files, none);
  for (const Finding &finding : result.findings)
    filter.survey(finding, finding.where);
  for (Finding &finding : std::exchange(result.findings, {}))
    if (filter.admit(finding))
      result.findings.push_back(std::move(finding));
  for (Skipped &skipped : result.skipped)
    filter.admit(skipped);
  filter.account(result);
}

/// One run, from its files' results to its report.
class Run {
public:
  Run(const Options &options, const Gate &gate, ProtectedFiles files)
      : options(options), gate(gate), files(std::move(files)) {}

  void analyseInputs(ArrayRef<FileRequest> inputs,
                     ArrayRef<FileRequest> excluded) {
    std::vector<Result> results = options.shards
                                      ? analyseShard(inputs, options)
                                      : analyseFiles(inputs, options);
    if (!options.shards)
      checkFixes(inputs, inputs, options, {}, results);
    if (options.running.usesStoredResults)
      pruneStoredResults();
    noteReads(inputs, results);
    result = joinResults(results);
    result.hasExclusions |= !excluded.empty();
    prepareFixesForReport(result.findings);
    if (!options.shards && !options.kernels)
      warnOfUnusedEntries(inputs, options, result);
    judge();
    if (options.shards) {
      result.shard = recordShard(inputs, results, options);
      result.shard->baseline = gate.baselineFile;
      prepareFixesForReport(result.shard->findings);
    }
    if (options.fix || options.diff)
      attempt(
          planFixes(inputs, options, std::move(results), [&](Result &round) {
            gate.narrow(round);
          }).moveInto(plan));
  }

  void mergeReports(std::vector<Result> reports) {
    for (Result &report : reports)
      filterReport(options, report);
    reads.insert(options.inputs.begin(), options.inputs.end());
    result = joinResults(std::move(reports));
    judge();
  }

  Expected<ExitStatus> finish() {
    if (!options.exportFile.empty()) {
      std::string text;
      raw_string_ostream out(text);
      printReplacements(out, result, options.unsafeFixes);
      attempt(files.write(options.exportFile, text));
    }
    if (options.fix && attempt(writeFiles(plan)) && !options.quiet)
      errs() << formatv("applied {0} fix{1} to {2} file{3}\n", plan.fixes,
                        plan.fixes == 1 ? "" : "es", plan.texts.size(),
                        plan.texts.size() == 1 ? "" : "s");
    reads.insert(gate.baselineFile);
    if (!options.depfile.empty())
      attempt(
          files.write(options.depfile, makeRule(options.outputFile, reads)));

    Error unwritten = writeReport(result, plan, options, files);
    showErrors(result);
    if (!options.quiet && !options.explained)
      printTotals(errs(), result,
                  options.showRemarks || options.format == OutputFormat::Json ||
                      options.format == OutputFormat::Html);
    if (unwritten)
      return unwritten;
    if (!result.errors.empty())
      return CouldNotAnalyse;
    bool fails =
        any_of(
            result.findings,
            [](const Finding &f) { return f.severity == Severity::Error; }) ||
        any_of(result.skipped, [](const Skipped &s) { return s.isError; }) ||
        any_of(result.traces, [](const Trace &trace) {
          return trace.end != Trace::End::Finished;
        });
    return fails ? FoundErrors : Succeeded;
  }

private:
  bool attempt(Error error) {
    size_t before = result.errors.size();
    handleAllErrors(std::move(error), [&](const ErrorInfoBase &info) {
      result.errors.push_back({{}, info.message()});
    });
    return result.errors.size() == before;
  }

  void noteReads(ArrayRef<FileRequest> inputs, ArrayRef<Result> results) {
    for (const FileRequest &input : inputs) {
      reads.insert(input.file);
      reads.insert(input.flags.optionFiles.begin(),
                   input.flags.optionFiles.end());
      reads.insert(input.configFiles.begin(), input.configFiles.end());
      if (input.recording)
        reads.insert(input.recording->path);
    }
    for (const Result &one : results)
      reads.insert(one.reads.begin(), one.reads.end());
    for (const std::string &file : reads)
      files.add(file, "a file that this run reads");
  }

  void judge() {
    // Another shard may have the kernel that they name.
    if (!options.shards) {
      rejectUnusedAssumptions(options, result);
      rejectUnknownTemplates(options, result);
      warnOfUnusedArgv(options, result);
      warnOfUnusedRecording(options.given.recording.value_or(""), result);
    }
    if (options.isTraced && result.traces.empty() && result.errors.empty())
      result.errors.push_back(
          {{options.inputs[0]},
           formatv("no kernel called '{0}' was analysed and can start",
                   *options.kernels)});
    for (const Trace &trace : result.traces)
      if (trace.end == Trace::End::NotRunnable)
        result.errors.push_back(
            {trace.where,
             "'" + trace.kernel + "' cannot be traced: " + trace.reason});
    if (options.explained && !options.isTraced && result.pictures.empty() &&
        result.findings.empty() && result.errors.empty())
      result.errors.push_back({{options.inputs[0]},
                               formatv("no analysed kernel has its name, an "
                                       "access or a condition on line {0}",
                                       options.explained->line)});
    attempt(gate.judge(result, files));
    fold();
  }

  /// `explain` reports a fault at the line that it was asked about.
  void fold() {
    auto isAskedFor = [&](const Finding &site) {
      const std::optional<Location> &line = options.explained;
      return !line || options.isTraced ||
             (site.where.line == line->line &&
              realPath(site.where.file) == line->file);
    };
    foldSites(result);
    foldFaults(result.findings, isAskedFor);
    erase_if(result.findings,
             [&](const Finding &fault) { return !isAskedFor(fault); });
  }

  const Options &options;
  const Gate &gate;
  ProtectedFiles files;
  Result result;
  Plan plan;
  std::set<std::string> reads;
};

} // namespace

std::vector<Result> analyseFiles(ArrayRef<FileRequest> inputs,
                                 const Options &options) {
  Progress progress(inputs.size(), "files", !options.quiet);
  return runWorkers(
      to_vector(make_pointer_range(inputs)), options.running.limits,
      [&](size_t index) { return analyseFile(inputs[index], options.running); },
      [&](size_t finished) { progress.update(finished); });
}

Expected<ExitStatus> analyseAndReport(ArrayRef<FileRequest> inputs,
                                      ArrayRef<FileRequest> excluded,
                                      const Options &options, const Gate &gate,
                                      const ProtectedFiles &files) {
  Run run(options, gate, files);
  run.analyseInputs(inputs, excluded);
  return run.finish();
}

Expected<ExitStatus> mergeAndReport(std::vector<Result> reports,
                                    const Options &options, const Gate &gate,
                                    const ProtectedFiles &files) {
  Run run(options, gate, files);
  run.mergeReports(std::move(reports));
  return run.finish();
}

} // namespace warptidy
