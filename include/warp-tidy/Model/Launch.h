//===- Launch.h - The shape and arguments that a kernel runs with ---------===//

#ifndef WARP_TIDY_MODEL_LAUNCH_H
#define WARP_TIDY_MODEL_LAUNCH_H

#include "warp-tidy/Model/Location.h"

#include <array>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <tuple>
#include <variant>
#include <vector>

namespace warptidy {

/// The extents along x, y and z.
using Dim3 = std::array<uint32_t, 3>;

/// The product of the extents, saturated.
uint64_t volume(const Dim3 &extents);

/// "32x8"; trailing ones are left out.
std::string toString(const Dim3 &extents, const char *separator = "x");

/// A scalar argument's value.
using Number = std::variant<int64_t, double>;

std::string toString(const Number &number);

/// Values by the name of the parameter, or of its field: "n", "size.x".
using Arguments = std::map<std::string, Number>;

enum class LaunchOrigin {
  Option,
  Config,
  Recorded,
  LaunchSite,
  LaunchBounds,
  Assumed
};

/// What one source says of a launch. Any part may be missing.
struct PartialLaunch {
  std::array<std::optional<uint32_t>, 3> block, grid;
  std::optional<uint64_t> dynamicShared;
  Arguments arguments;
  /// How many bytes into its allocation a pointer argument points.
  std::map<std::string, int64_t> pointerOffsets;

  /// Takes from `other` each part that is missing here.
  void fillFrom(const PartialLaunch &other);

  auto parts() const {
    return std::tie(block, grid, dynamicShared, arguments, pointerOffsets);
  }
  bool operator==(const PartialLaunch &other) const {
    return parts() == other.parts();
  }
};

/// A value that host code only gets when it runs, and what was taken for it.
struct HostInput {
  enum class Kind {
    Given,   ///< By `--assume` or `--argv`.
    Default, ///< What the program uses if nothing replaces it.
    Trip,    ///< A host loop's variable, in one of the loop's trips.
    Guess    ///< Made up.
  };

  Kind kind = Kind::Guess;
  /// As `--assume` takes it: "n", "params.rows". May be empty in a guess.
  std::string name;
  Number value;
  /// It comes from the program's command line, so `--argv` sets it too.
  bool isFromArgv = false;
  // The parts of the launch that are worked out from it.
  bool setsGrid = false, setsBlock = false, setsShared = false;
  std::set<std::string> arguments;
};

/// By kernel, and for each of its launches in turn: the names of the inputs
/// that were guessed, with their numbers.
using GuessLog =
    std::map<std::string,
             std::vector<std::vector<std::pair<std::string, Number>>>>;

/// What the user says of the host code's inputs.
struct HostSettings {
  /// By the name of a variable, a parameter or a field.
  Arguments assumed;
  /// The program's arguments, without its name.
  std::optional<std::vector<std::string>> argv;
  /// A guess that is here is made again, and a new one is added. An edit shares
  /// the log, so that a new grid does not bring new sizes.
  std::shared_ptr<GuessLog> guesses = std::make_shared<GuessLog>();
};

/// The memory that a pointer argument points into.
struct Allocated {
  uint64_t bytes = 0;
  /// The call that allocates it.
  Location where;
  /// Its size, or the pointer's place in it, rests on a guessed input.
  bool isGuessed = false;
};

/// Which of a launch's pointer arguments reach the same memory.
struct Aliasing {
  /// An argument, an earlier one in its allocation, and the bytes from that one
  /// to this.
  std::map<std::string, std::pair<std::string, int64_t>> aliases;
  /// The host code shows the allocation of each, so there are no other aliases.
  bool isKnown = false;

  /// For launches that differ only in their memory.
  void add(const Aliasing &other);
};

/// What a launch asks for besides its sizes.
struct LaunchMode {
  /// All its blocks must be resident at once.
  bool isCooperative = false;
  /// Given by the launch's attributes.
  std::optional<Dim3> cluster;
};

/// All that is known of a launch before the kernel's code is consulted.
struct LaunchFacts {
  PartialLaunch known;
  /// That, and what the host code works out from the values in `inputs`. These
  /// parts agree with each other as they do in the program. An argument that
  /// nothing in the host code ties to another part is left out.
  PartialLaunch likely;
  /// Where `known.block` came from, if it is whole.
  LaunchOrigin origin = LaunchOrigin::LaunchSite;
  /// The places that launch so. They make no launch distinct.
  std::set<Location> sites;
  /// It is one arm of a dispatch over block sizes.
  bool isOneCase = false;
  /// The host code does not make it on this GPU, or with these values.
  bool isRuledOut = false;
  /// Its dynamic shared memory is not the size that the host code asks for.
  bool hasOtherShared = false;
  std::vector<HostInput> inputs;
  /// As `likely`, with other ordinary values for the guesses, or in other
  /// trips.
  std::vector<PartialLaunch> others;
  /// How often a recording has it.
  std::optional<uint64_t> runs;
  LaunchMode mode;
  /// By the name of the argument, where the host code shows it.
  std::map<std::string, Allocated> allocations;
  Aliasing aliasing;

  bool operator==(const LaunchFacts &other) const {
    return known == other.known && likely == other.likely;
  }
};

/// Adds `launch`, or only its sites if `launches` has its like.
void addDistinct(std::vector<LaunchFacts> &launches, const LaunchFacts &launch);

/// A whole launch, with a record of which parts we chose.
struct Launch {
  Dim3 block = {1, 1, 1};
  Dim3 grid = {1, 1, 1};
  uint64_t dynamicShared = 0;
  LaunchOrigin from = LaunchOrigin::Assumed;
  Arguments arguments;
  std::map<std::string, int64_t> pointerOffsets;

  /// Empty if the file has no launch of the kernel.
  std::set<Location> sites;
  bool isOneCase = false, isRuledOut = false, hasOtherShared = false;
  // See LaunchFacts.
  std::vector<HostInput> inputs;
  std::vector<PartialLaunch> others;
  std::optional<uint64_t> runs;
  LaunchMode mode;
  std::map<std::string, Allocated> allocations;
  Aliasing aliasing;

  // An assumed part is one that the source does not fix.
  bool gridAssumed = false;
  bool dynamicSharedAssumed = false;
  /// The arguments that we chose, of those that decide an address or a path.
  Arguments assumed;

  bool blockAssumed() const {
    return from == LaunchOrigin::Assumed || from == LaunchOrigin::LaunchBounds;
  }
};

/// A value without which a launch has no time.
struct MissingValue {
  enum class Kind {
    Named,   ///< `--assume=NAME=...` gives it.
    Argv,    ///< So does `--argv`.
    Grid,    ///< `--grid` gives it.
    Block,   ///< `--block` gives it.
    Loaded,  ///< A loop's trips come from memory. `name` is the loop's
             ///< condition.
    Unseen,  ///< Some of the kernel's code was not run.
    RuledOut ///< The host code does not make the launch.
  };
  Kind kind = Kind::Named;
  std::string name;
};

/// What a launch is asked to do, however its threads are grouped.
struct Workload {
  const Arguments &arguments;
  double threads;
};

/// Of anything with a block, a grid and arguments.
template <typename AnyLaunch>
Workload workloadOf(const AnyLaunch &launch) {
  return {launch.arguments,
          static_cast<double>(volume(launch.block)) * volume(launch.grid)};
}

/// Whether those that both have are equal, as they are printed.
bool agree(const Arguments &a, const Arguments &b);

/// Only then do two times say which code is faster.
inline bool isSameWork(const Workload &a, const Workload &b) {
  return agree(a.arguments, b.arguments) && a.threads == b.threads;
}

} // namespace warptidy

#endif
