//===- LaunchSites.cpp - The launches of a file's kernels -----------------===//
//
//
//   void run(int n) { k<<<n / 256, 256>>>(n); }
//   int main() { run(1024); run(4096); }
//
// has one site and two launches, of 4 and of 16 blocks. Runs start from the
// functions that nothing calls, so that arguments bring their values along.
//
//===----------------------------------------------------------------------===//

#include "Facts/KernelFacts.h"
#include "Host/Guesses/Inputs.h"
#include "Host/Guesses/LaunchFormulas.h"
#include "Host/HostInterpreter.h"
#include "Listeners.h"

#include "warp-tidy/Frontend/HostSyntax.h"
#include "warp-tidy/Frontend/Spellings.h"
#include "warp-tidy/Model/Allocations.h"
#include "warp-tidy/Model/HiddenArguments.h"

#include "clang/AST/ASTContext.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/Support/FormatVariadic.h"

using namespace clang;

namespace warptidy {
namespace {

using Value = const HostValue *;
using Part = LaunchFormulas::Part;

/// Of one kernel at one site.
constexpr size_t MostLaunchesOfSite = 256;
/// The latest allocations before a launch bound its sizes.
constexpr size_t MostAllocations = 16;

/// Whether the path here has found some unknown number to equal `threads`.
bool isOneCase(std::optional<uint32_t> threads, const PathFacts &facts) {
  return llvm::any_of(facts, [&](const auto &fact) {
    return fact.second == threads &&
           fact.first->type.kind != HostType::Kind::Bool;
  });
}

bool covers(const PartialLaunch &more, PartialLaunch less) {
  less.fillFrom(more);
  return less == more;
}

bool hasShape(const PartialLaunch &launch) {
  return !llvm::is_contained(launch.grid, std::nullopt) &&
         !llvm::is_contained(launch.block, std::nullopt);
}

/// Whether nothing in its grid and block is made up.
bool isReal(const LaunchFacts &launch) {
  return hasShape(launch.likely) &&
         llvm::none_of(launch.inputs, [](const HostInput &input) {
           return input.kind == HostInput::Kind::Guess &&
                  (input.setsGrid || input.setsBlock);
         });
}

/// Whether `less` adds nothing but guesses to `more`.
bool covers(const LaunchFacts &more, const LaunchFacts &less) {
  return covers(more.known, less.known) &&
         (!isReal(less) || (isReal(more) && covers(more.likely, less.likely)));
}

void addUnlessCovered(std::vector<LaunchFacts> &launches,
                      const LaunchFacts &launch) {
  if (auto same = llvm::find(launches, launch); same != launches.end()) {
    keepShorter(same->allocations, launch.allocations);
    same->aliasing.add(launch.aliasing);
  }
  if (llvm::any_of(launches, [&](const LaunchFacts &other) {
        return covers(other, launch);
      }))
    return;
  llvm::erase_if(launches, [&](const LaunchFacts &other) {
    return covers(launch, other);
  });
  launches.push_back(launch);
}

/// The cluster that the launch's attributes give, if all of it is known.
std::optional<Dim3> clusterOf(const PartialLaunch &launch) {
  Dim3 cluster{};
  for (auto [name, extent] : llvm::zip(ClusterExtents, cluster))
    if (auto given = launch.arguments.find(name);
        given != launch.arguments.end())
      extent = static_cast<uint32_t>(
          std::clamp<double>(asReal(given->second), 0, INT32_MAX));
  return volume(cluster) ? std::optional(cluster) : std::nullopt;
}

/// Folding leaves out an extent that no launch can have, since no guess may
/// lead to one. This puts it back where it rests on no guess.
void addImpossibleExtents(const LaunchFormulas &formulas, Folder &certain,
                          LaunchFacts &launch) {
  for (const Part &part : formulas.parts) {
    if (part.kind != Part::Kind::Grid && part.kind != Part::Kind::Block)
      continue;
    std::optional<int64_t> size = certain.foldInteger(part.value);
    if (!size || (*size > 0 && *size <= INT32_MAX))
      continue;
    auto set = [&](PartialLaunch &shape) {
      (part.kind == Part::Kind::Grid ? shape.grid : shape.block)[part.axis] =
          static_cast<uint32_t>(*size);
    };
    set(launch.known);
    set(launch.likely);
    launch.others.clear();
  }
}

Location placeOf(const HostLaunch &launch, const ASTContext &context) {
  const Expr *site = launch.libraryCall ? launch.libraryCall : launch.site;
  const auto *call = dyn_cast<CallExpr>(site);
  return call ? locateLaunch(context, *call) : spell(context, *site).where;
}

class LaunchListener : public HostListener {
public:
  explicit LaunchListener(const HostProgram &program) : program(program) {}

  bool follows(const FunctionDecl &callee, const CallExpr *) const override {
    return isUsers(callee) || program.isOfLauncher(callee);
  }
  bool watches(const Stmt &loop) override {
    auto [entry, isNew] = launching.try_emplace(&loop);
    return isNew ? entry->second = program.mayLaunch(loop) : entry->second;
  }
  bool wantsRuledOut(const Stmt &statement) override {
    return tried.insert(&statement).second && program.mayLaunch(statement);
  }
  void enterCall(const FunctionDecl &callee) override {
    entered.insert(&callee);
  }

  void onCutOff() override { isCutOff = true; }

  void onCall(const HostCall &call, const HostPath &) override {
    if (call.arguments.size() >= 2 &&
        llvm::is_contained({"cudaMalloc", "cudaMallocManaged"},
                           calleeName(call.site)) &&
        call.arguments[1]->kind != HostValue::Kind::Constant)
      allocations.insert(call.arguments[1]);
  }

  void onLaunch(const HostLaunch &launch, const HostPath &path) override {
    if (settled.contains(launch.site))
      return;
    reached.insert(launch.site);
    Heard &one = heard.emplace_back(Heard{launch, placeOf(launch, path.context),
                                          path.isRuledOut, LaunchFormulas()});
    one.formulas.facts = path.facts;
    for (const HostCondition *next = path.conditions; next; next = next->before)
      one.formulas.conditions.push_back(next->holds);
    one.formulas.allocations =
        allocations.getArrayRef().take_back(MostAllocations);
  }

  void leaveRun(HostValues &values) override {
    // Grids of several sizes go first, since they limit the others'.
    HostGuesses defaults;
    for (bool wantsSeveral : {true, false})
      for (const Heard &one : heard) {
        Folder usual(one.formulas.facts, &defaults);
        Roots sizes;
        for (Value extent : one.launch.grid)
          for (auto root : findRoots(extent, usual, defaults))
            sizes.insert(root);
        if ((sizes.size() > 1) == wantsSeveral)
          addKernels(one, one.launch.kernel, one.formulas, values);
      }
    heard.clear();
    limits.clear();
    isCutOff = false;
    allocations.clear();
  }

  llvm::DenseSet<const FunctionDecl *> entered;
  llvm::SetVector<const FunctionDecl *> crowded;
  /// Later runs add no launch to a settled site.
  llvm::DenseSet<const CallExpr *> reached, settled;
  /// By site, kernel, and whether they are ruled out.
  llvm::MapVector<std::tuple<const CallExpr *, const FunctionDecl *, unsigned>,
                  std::vector<LaunchFacts>>
      found;

private:
  struct Heard {
    HostLaunch launch;
    Location site;
    bool isRuledOut;
    /// With no parts yet, since they depend on the kernel.
    LaunchFormulas formulas;
  };

  /// What picks a kernel from a table may pick its block too.
  void addKernels(const Heard &one, Value kernel, const LaunchFormulas &path,
                  HostValues &values) {
    Folder certain(path.facts);
    kernel = certain.resolve(kernel);
    if (kernel->kind == HostValue::Kind::Choice && kernel->depth < 64) {
      for (bool holds : {true, false}) {
        LaunchFormulas arm = path;
        Value condition = kernel->operands[0];
        arm.require(holds ? values.truth(condition)
                          : values.negation(condition));
        addKernels(one, kernel->operands[holds ? 1 : 2], arm, values);
      }
      return;
    }
    for (const FunctionDecl *declared : certain.functions(kernel))
      if (const FunctionDecl *definition = program.definitionOf(declared);
          definition && program.isAnalysed(*definition))
        addCases(one, *definition,
                 withParts(path, one.launch, *definition, values), values);
  }

  LaunchFormulas withParts(LaunchFormulas formulas, const HostLaunch &launch,
                           const FunctionDecl &kernel,
                           HostValues &values) const {
    for (unsigned axis = 0; axis < 3; ++axis)
      formulas.parts.push_back({Part::Kind::Grid, launch.grid[axis], axis});
    for (unsigned axis = 0; axis < 3; ++axis)
      formulas.parts.push_back({Part::Kind::Block, launch.block[axis], axis});
    formulas.parts.push_back({Part::Kind::Shared, launch.sharedBytes});
    for (auto [name, extent] : llvm::zip(ClusterExtents, launch.cluster))
      formulas.parts.push_back(
          {Part::Kind::Argument, extent, 0, name, HostLong});
    formulas.maxThreads = launchBoundOf(kernel);
    auto addParts = [&](ArrayRef<Scalar> scalars, Value whole) {
      for (const Scalar &scalar : scalars) {
        HostType type = HostType::of(program.context, scalar.type);
        Value value = whole;
        for (auto [field, index] : scalar.steps)
          value = values.part(value, {field ? program.linked(field) : nullptr,
                                      static_cast<int64_t>(index)});
        if (value->kind == HostValue::Kind::Input &&
            value->type.kind == HostType::Kind::Other)
          value->type = type;
        if (type.isNumber())
          value = settle(value, scalar, values);
        formulas.parts.push_back(
            {type.isNumber() ? Part::Kind::Argument : Part::Kind::Pointer,
             value, 0, scalar.path, type});
      }
    };
    for (auto [scalars, whole] :
         llvm::zip(scalarsOfParameters(kernel), launch.arguments))
      addParts(scalars, whole);
    for (const GlobalArgument &global :
         program.deviceGlobals().argumentsOf(kernel))
      if (auto whole = launch.globals.find(global.variable);
          whole != launch.globals.end())
        addParts(global.scalars, whole->second);
    return formulas;
  }

  /// `--assume` on an argument that is an input also sets all else that the
  /// host works out from that input.
  static Value settle(Value value, const Scalar &scalar, HostValues &values) {
    const FieldDecl *field =
        scalar.steps.empty() ? nullptr : scalar.steps.back().field;
    field = field && isUsers(*field) ? field : nullptr;
    Value input = value->bare();
    if (input->is(HostValue::Source::Given))
      return value;
    return values.settle(
        value, input->kind == HostValue::Kind::Input ? scalar.path : "", field);
  }

  void addCases(const Heard &one, const FunctionDecl &kernel,
                const LaunchFormulas &formulas, HostValues &values) {
    // A value that `--assume` gave only later may rule the path out.
    PathFacts none;
    Folder plain(none);
    bool isRuledOut = one.isRuledOut ||
                      llvm::any_of(formulas.conditions, [&](Value condition) {
                        return plain.foldCondition(condition) == false;
                      });
    std::vector<LaunchFormulas> cases = splitCases(formulas, values);
    for (const LaunchFormulas &each : cases) {
      Folder certain(each.facts);
      LaunchFacts launch = {each.fold(certain)};
      launch.sites = {one.site};
      launch.isOneCase =
          cases.size() > 1 || isOneCase(launch.known.block[0], each.facts);
      launch.isRuledOut = isRuledOut && !isCutOff;
      launch.mode = {one.launch.isCooperative, clusterOf(launch.known)};
      std::vector<LaunchFacts> &launches =
          found[{one.launch.site, &kernel, isRuledOut}];
      if (launches.size() >= MostLaunchesOfSite) {
        crowded.insert(&kernel);
        return;
      }
      // One that only guesses would tell apart is not worth guessing at.
      HostGuesses defaults;
      Folder usual(each.facts, &defaults);
      LaunchFacts literal = launch;
      if (!isRuledOut)
        addImpossibleExtents(each, certain, literal);
      if (llvm::any_of(launches,
                       [&](const LaunchFacts &other) {
                         return covers(other.known, literal.known);
                       }) &&
          !hasShape(each.fold(usual)))
        continue;
      std::string name = kernelName(kernel);
      auto &logged = (*program.settings.guesses)[name];
      size_t turn = guessedLaunches[name]++;
      logged.resize(std::max(logged.size(), turn + 1));
      for (LaunchFacts &whole : guessInputs(each, values, program.gpu, limits,
                                            launch, logged[turn])) {
        if (!isRuledOut)
          addImpossibleExtents(each, certain, whole);
        // The program may allocate only for the cases that its inputs can have.
        if (cases.size() > 1)
          whole.allocations.clear();
        addUnlessCovered(launches, whole);
      }
    }
  }

  const HostProgram &program;
  llvm::DenseMap<const Stmt *, bool> launching;
  llvm::DenseSet<const Stmt *> tried;
  /// By kernel, how far this has got in the log of guesses.
  std::map<std::string, size_t> guessedLaunches;

  // Of the run that is going on.
  std::vector<Heard> heard;
  llvm::SetVector<Value> allocations;
  SizeLimits limits;
  bool isCutOff = false;
};

/// From `main`, and then from each function that no run has got to, with its
/// callers before it.
void runEntries(const HostProgram &program, LaunchListener &listener) {
  std::vector<const FunctionDecl *> waiting;
  for (const FunctionDecl *function : program.functions)
    if (program.launchers.contains(function) && !isKernel(*function) &&
        !program.isOfLauncher(*function))
      waiting.insert(function->isMain() ? waiting.begin() : waiting.end(),
                     function);
  auto hasRun = [&](const FunctionDecl *function) {
    return listener.entered.contains(function) || isKernel(*function) ||
           program.isOfLauncher(*function);
  };
  for (size_t before = 0;
       waiting.size() != std::exchange(before, waiting.size());) {
    for (const FunctionDecl *function : waiting)
      if (!hasRun(function) &&
          llvm::all_of(program.callersOf(*function), hasRun)) {
        listener.entered.insert(function);
        HostInterpreter::run(program, *function, HostPaths::Feasible, listener);
      }
    llvm::erase_if(waiting, hasRun);
  }
}

} // namespace

LaunchSites findLaunchSites(const HostProgram &program,
                            std::vector<Skipped> &skipped) {
  LaunchListener listener(program);
  runEntries(program, listener);

  // Such as a launch in a `catch`, in a kernel, or in a cycle of calls.
  listener.settled = listener.reached;
  auto isMissed = [&](const CallExpr &call) {
    return isLaunch(call) && !listener.reached.contains(&call);
  };
  for (const FunctionDecl *function : program.functions)
    if (program.launchers.contains(function) &&
        !program.isOfLauncher(*function) &&
        !program.callsIn(*function, isMissed).empty())
      HostInterpreter::run(program, *function, HostPaths::All, listener);

  for (const FunctionDecl *kernel : listener.crowded)
    skipped.push_back(
        {locateName(*kernel), "", Skipped::Kind::ShapesLeftOut,
         llvm::formatv("'{0}' has over {1} different launches at one place. "
                       "Only the first {1} were analysed",
                       kernelName(*kernel), MostLaunchesOfSite)});

  // A launch that today's values switch off still says how its kernel runs,
  // if no other does.
  LaunchSites sites;
  for (bool wantsRuledOut : {false, true}) {
    LaunchSites added;
    for (const auto &[key, launches] : listener.found)
      if (auto [site, kernel, isRuledOut] = key;
          isRuledOut == wantsRuledOut && !sites.count(kernel))
        for (const LaunchFacts &launch : launches)
          addDistinct(added[kernel], launch);
    sites.merge(added);
  }
  // One whose block would be invented says nothing beside one that is not.
  auto lacksBlock = [](const LaunchFacts &launch) {
    return !launch.likely.block[0];
  };
  for (std::vector<LaunchFacts> &launches : llvm::make_second_range(sites))
    if (!llvm::all_of(launches, lacksBlock))
      llvm::erase_if(launches, [&](const LaunchFacts &launch) {
        return lacksBlock(launch) && launch.known.arguments.empty();
      });
  return sites;
}

} // namespace warptidy
