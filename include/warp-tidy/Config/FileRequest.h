//===- FileRequest.h - All that steers the analysis of one file -----------===//
//
// The database, the config and the options are resolved into this. The engine
// sees nothing else, so two equal requests for the same sources give the same
// result.
//
//===----------------------------------------------------------------------===//

#ifndef WARP_TIDY_CONFIG_FILEREQUEST_H
#define WARP_TIDY_CONFIG_FILEREQUEST_H

#include "warp-tidy/Build/CompileJob.h"
#include "warp-tidy/Build/Targets.h"
#include "warp-tidy/Config/FilterRules.h"
#include "warp-tidy/Model/OutsideLaunch.h"

#include "llvm/ADT/STLFunctionalExtras.h"

namespace warptidy {

struct Recording;

/// Which sites a result holds pictures of, beside each kernel's occupancy.
enum class Pictures { None, Wasteful, All };

/// `key` names every member, so it does not compile until a new one is added.
struct FileRequest {
  // What to compile.
  std::string file;
  CompileFlags flags;
  /// Why the flags could not be read, if they could not.
  std::string problem;
  /// The folders of CPATH, and of each variable like it.
  std::vector<std::vector<std::string>> searchPaths;
  /// For headers; with none, the built-in ones serve.
  std::optional<Toolkit> toolkit;
  /// Whose nvcc to ask for register counts, if any.
  std::optional<Toolkit> compiler;
  /// The architecture to compile for.
  DeviceTarget target;
  /// The build's other architectures, for the kernels that differ there.
  std::vector<Deployment> otherDeployments;
  /// Kernel templates to instantiate: "scan<float>".
  std::vector<std::string> instances;
  /// The other files whose host code is followed. See findLinkedFiles.
  std::vector<ProgramFile> linked;
  /// A folder or a database led to it, only for the kernels in its strings.
  bool isForStrings = false;
  /// For the source in one of those strings.
  std::vector<OutsideLaunch> outsideLaunches;

  // What to suppose.
  Gpu gpu;
  /// The user did not name it.
  bool isGpuChosen = false;
  /// See Deployment.
  std::string substitution;
  RegisterChoice registers;
  /// For the host code and for every kernel, from the config and the options.
  Arguments assumed;
  /// Null without --launches.
  std::shared_ptr<const Recording> recording;
  /// The config's launches, and the options' on top of them.
  std::vector<KernelConfig> configuredLaunches;
  PartialLaunch launch;
  /// The program's arguments, without its name.
  std::optional<std::vector<std::string>> argv;

  // What to report.
  double leastSpeedup = 1;
  FilterRules filter;
  /// A glob of the kernels that are wanted.
  std::optional<std::string> kernels;
  /// If not empty, the file is compiled only for the sake of these headers,
  /// given by their real paths, and nothing else is reported.
  std::set<std::string> headers;
  /// The line that `explain` asks about, with its file's real path.
  std::optional<Location> explained;
  /// It asks for a trace of the wanted kernel instead, and has no line.
  bool isTraced = false;
  /// Counted through the grid. With none, a warp that diverges is chosen.
  std::optional<uint64_t> tracedWarp;
  Pictures pictures = Pictures::None;
  /// Without it every fix is advice, and nothing is compiled twice.
  bool provesFixes = true;
  bool fixesRemarks = false;
  /// The edits will be applied, so they must suit the kernels that are not
  /// wanted too.
  bool makesEdits = false;

  /// The configs and the GPU file that it was resolved from.
  std::vector<std::string> configFiles;

  /// `scan` picks every `scan<...>` too.
  bool wants(llvm::StringRef kernel) const {
    return !kernels || matchesKernel(*kernels, kernel);
  }

  /// The same for that code on that GPU alone.
  FileRequest on(const Deployment &deployment) const;

  /// Clang's command and nvcc's are both made from this.
  CompileJob job(Overrides overrides) const;

  /// Bytes that differ if the result may. Each path goes in as `spell` gives
  /// it.
  std::string
  key(llvm::function_ref<std::string(llvm::StringRef path)> spell) const;
};

/// A limit of 0 is none.
struct WorkerLimits {
  unsigned processes = 1;
  unsigned seconds = 0;
  unsigned megabytes = 0;
};

/// How requests are run. None of it changes a finding.
struct Running {
  WorkerLimits limits;
  bool usesStoredResults = true;
  bool timesStages = false;
  /// Fills in each `Result::reads`.
  bool listsReads = false;
};

} // namespace warptidy

#endif
