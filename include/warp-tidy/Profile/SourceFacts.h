//===- SourceFacts.h - What the source says and the IR forgets ------------===//

#ifndef WARP_TIDY_PROFILE_SOURCEFACTS_H
#define WARP_TIDY_PROFILE_SOURCEFACTS_H

#include "warp-tidy/Profile/Launch.h"

#include <map>
#include <set>
#include <string>
#include <tuple>
#include <vector>

namespace warptidy {

/// Lines and columns count from 1, and columns count bytes, as Clang's do.
struct Location {
  std::string file;
  unsigned line = 0;
  unsigned column = 0;
  /// The column after the range's end on this line, or 0 for a point.
  unsigned endColumn = 0;

  auto key() const { return std::tie(file, line, column); }
  bool operator==(const Location &other) const { return key() == other.key(); }
  bool operator<(const Location &other) const { return key() < other.key(); }
};

/// `path` without `./` and `x/../`, so that one file has one spelling.
std::string normalisedPath(std::string_view path);

enum class AccessKind { Load, Store, Atomic };
enum class BranchKind { If, Switch, Loop };

/// An access or a condition, as the user wrote it.
struct Spelling {
  Location where;
  std::string text;
  /// The array or pointer that an access goes through.
  std::string variable;
  /// The field that an access picks from an array of structs.
  std::string field;
};

/// A variable that lives in memory.
struct VariableFact {
  std::string name;
  Location where;
  /// An array's extents, outermost first.
  std::vector<uint64_t> extents;
  uint64_t elementBytes = 0;
  /// Declared `__constant__`. Clang puts any `const` table in that space too,
  /// where nvcc leaves it in global memory.
  bool isConstantMemory = false;
};

struct ParameterFact {
  std::string name;
  /// For a struct passed by value, the path to the scalar at each byte offset:
  /// "size.x".
  std::map<uint64_t, std::string> fields;
};

/// "scan" for "scan<float>".
std::string_view templateName(std::string_view kernel);

struct KernelFact {
  std::string symbol;
  /// Demangled, without parameters.
  std::string name;
  Location where;
  std::vector<ParameterFact> parameters;
  // From __launch_bounds__ and __maxnreg__; 0 where not given.
  unsigned maxThreads = 0;
  unsigned minBlocks = 0;
  unsigned maxRegisters = 0;
  /// The distinct launches in the file.
  std::vector<LaunchFacts> launches;
};

/// The front end marks each source condition in the IR with a call of
/// `void BranchMarker(i32 index, i32 BranchKind, i64 value)`, where `index`
/// picks from SourceFacts::conditions.
constexpr const char *BranchMarker = "warp.branch";

struct SourceFacts {
  std::vector<KernelFact> kernels;
  std::vector<Spelling> conditions;
  /// By the location that Clang gives the instruction, which for a store is
  /// its `=`. A macro's accesses can share one.
  std::multimap<std::pair<Location, AccessKind>, Spelling> accesses;
  /// By symbol.
  std::map<std::string, VariableFact> variables;
  /// System and toolkit headers, where nothing is reported.
  std::set<std::string> systemFiles;
};

} // namespace warptidy

#endif
