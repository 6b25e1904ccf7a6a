//===- GuessInputs.cpp - Takes values for what the source leaves open -----===//
//
// A guess is made once, at its root, and the host's formulas give all else. In
//
//   k<<<dim3(cols / 32, rows), 32>>>(rows * cols, cols, stride);
//
// `rows` and `cols` are guessed, so the grid and the first two arguments agree.
// Nothing ties `stride` to them, so it is left to be chosen by how the kernel
// uses it. Before any guess, the program's own defaults are tried.
//
//===----------------------------------------------------------------------===//

#include "AllocatedSizes.h"
#include "RootSolver.h"
#include "TiedRoots.h"

using namespace clang;

namespace warptidy {
namespace {

using Kind = HostValue::Kind;
using Value = const HostValue *;
using Part = LaunchFormulas::Part;

constexpr int64_t MostRequiredArguments = 32;
/// Each round settles one choice, or opens the defaults that are no use.
constexpr unsigned MostRounds = 16;
/// In trips of a host loop.
constexpr unsigned ShortLoop = 8, LongLoop = 32;
/// An extent above this is taken to come from `(0U - 1) / block + 1`.
constexpr double WrappedExtent = 1 << 21;

bool isPlainlyOn(Value condition, Value input) {
  return condition == input ||
         ((condition->kind == Kind::Binary ||
           condition->kind == Kind::Convert) &&
          llvm::any_of(condition->operands, [&](Value operand) {
            return isPlainlyOn(operand, input);
          }));
}

class Guesser {
public:
  Guesser(const LaunchFormulas &launch, HostValues &values, const Gpu &gpu)
      : launch(launch), values(values), gpu(gpu) {}

  std::vector<LaunchFacts> run(SizeLimits &limits, const LaunchFacts &facts,
                               LoggedGuesses &logged) {
    countArguments();
    takeDefaults();
    openUselessDefaults();
    takeEqualities();
    Roots roots = findTiedRoots(launch, guesses, isFree);
    std::vector<HostGuesses> others;
    if (!roots.empty()) {
      HostGuesses open = guesses;
      RootSolver solver(launch, values, gpu, open, roots);
      guesses = solver.solve(limits);
      repeatOrLog(roots, logged);
      others = solver.alternativesTo(guesses);
      freeImpossibleBlock();
    }
    LaunchFacts usual = describe(facts, others);
    if (llvm::none_of(usual.inputs, [](const HostInput &input) {
          return input.kind == HostInput::Kind::Trip;
        }))
      return {usual};

    std::vector<LaunchFacts> launches;
    std::vector<HostGuesses> trips = chooseTrips();
    std::vector<HostGuesses> ends;
    for (Trip end : {Trip::First, Trip::Last})
      if (trips.size() == 1 &&
          countFailures(inTrip(guesses, end)) <= countFailures(trips[0]))
        ends.push_back(inTrip(guesses, end));
    for (const HostGuesses &trip : trips) {
      guesses = trip;
      std::vector<HostGuesses> varied = ends;
      for (const HostGuesses &other : others)
        varied.push_back(inTrip(other, trip.trip, trip.later));
      launches.push_back(describe(facts, varied));
    }
    bool variesBlock = llvm::any_of(launches, [&](const LaunchFacts &one) {
      return one.likely.block != launches[0].likely.block;
    });
    for (LaunchFacts &one : launches)
      one.isOneCase |= variesBlock;
    return launches;
  }

private:
  using Trip = HostGuesses::Trip;

  /// Roots of one name, or of none, are told apart by their order.
  void repeatOrLog(const Roots &roots, LoggedGuesses &logged) {
    LoggedGuesses left = logged;
    bool isFirst = logged.empty();
    for (Value root : llvm::make_first_range(roots)) {
      auto earlier = llvm::find_if(
          left, [&](const auto &guess) { return guess.first == root->name; });
      if (isFirst) {
        logged.emplace_back(root->name, *guesses.numbers[root]);
      } else if (earlier != left.end()) {
        guesses.numbers[root] = earlier->second;
        left.erase(earlier);
      }
    }
  }

  /// The kernel would not run at all with a block that our numbers have made
  /// too large.
  void freeImpossibleBlock() {
    Folder folder(launch.facts, &guesses);
    HostGuesses none;
    Folder usual(launch.facts, &none);
    double threads = 1;
    for (const Part &extent : launch.block())
      threads *= asReal(folder.fold(extent.value).value_or(1.0));
    if (threads > (launch.maxThreads ? launch.maxThreads
                                     : gpu.architecture.maxBlockThreads))
      for (const Part &extent : launch.block())
        if (!usual.fold(extent.value))
          isFree.insert(&extent);
  }

  LaunchFacts describe(LaunchFacts facts, ArrayRef<HostGuesses> others) const {
    facts.inputs = describeInputs();
    facts.likely = fold(guesses, facts.known);
    InputTracer tracer(launch.facts, guesses, defaults);
    facts.allocations = findAllocations(launch, tracer);
    facts.aliasing = findAliasing(launch, tracer);
    // With these values, the program would not get here.
    if (!facts.allocations.empty() && countFailures(guesses) > 0)
      facts.allocations.clear();
    for (const HostGuesses &other : others)
      if (PartialLaunch folded = fold(other, facts.known);
          !(folded == facts.likely) &&
          !llvm::is_contained(facts.others, folded) &&
          folded.arguments.size() == facts.likely.arguments.size() &&
          isAsWhole(folded, facts.likely))
        facts.others.push_back(std::move(folded));
    return facts;
  }

  static bool isAsWhole(const PartialLaunch &a, const PartialLaunch &b) {
    for (unsigned axis = 0; axis < 3; ++axis)
      if ((b.grid[axis] && !a.grid[axis]) || (b.block[axis] && !a.block[axis]))
        return false;
    return true;
  }

  PartialLaunch fold(const HostGuesses &taken, PartialLaunch known) const {
    Folder folder(launch.facts, &taken);
    PartialLaunch folded = launch.fold(folder);
    // A pointer that may be null is left for the analysis to take both ways.
    for (const Part &part : launch.parts)
      if (part.kind == Part::Kind::Block && isFree.contains(&part))
        folded.block[part.axis].reset();
      else if (part.kind == Part::Kind::Pointer || isFree.contains(&part))
        folded.arguments.erase(part.path);
    folded.pointerOffsets.clear();
    known.fillFrom(folded);
    return known;
  }

  /// Of the conditions on the way here, which the path's facts take for
  /// granted.
  unsigned countFailures(const HostGuesses &taken) const {
    PathFacts none;
    Folder folder(none, &taken);
    return llvm::count_if(launch.conditions, [&](Value condition) {
      return folder.foldCondition(condition) == false;
    });
  }

  /// The fewest with which the program gets past its checks of `argc`.
  void countArguments() {
    Value count = values.argumentCount;
    if (!count)
      return;
    std::vector<Value> checks;
    llvm::copy_if(
        launch.conditions, std::back_inserter(checks), [&](Value condition) {
          return condition->depth < 16 && isPlainlyOn(condition, count);
        });
    size_t fewest = SIZE_MAX;
    for (int64_t tried = 1; tried <= MostRequiredArguments && fewest; ++tried) {
      PathFacts facts = {{count, tried}};
      Folder folder(facts);
      size_t failures = llvm::count_if(checks, [&](Value check) {
        return folder.foldCondition(check) == false;
      });
      if (failures < fewest)
        guesses.numbers[count] = tried;
      fewest = std::min(fewest, failures);
    }
    defaults.insert(count);
  }

  /// In `n = 64; if (isSet(options)) n = get(options);` the default is 64. The
  /// 1 of `isBatched ? batches : 1` is none. And in `n = 0; if (canRead) n =
  /// read();` the reading is taken to succeed.
  void takeDefaults() {
    for (unsigned round = 0; round < MostRounds; ++round) {
      Folder folder(launch.facts, &guesses);
      llvm::SetVector<Value> seen;
      for (const Part &part : launch.parts)
        if (part.kind != Part::Kind::Pointer)
          seen.insert(part.value);
      std::optional<std::pair<Value, bool>> found;
      for (size_t i = 0; i < seen.size() && !found; ++i) {
        Value value = folder.resolve(seen[i]);
        if (folder.fold(value) || value->loop)
          continue;
        seen.insert_range(value->operands);
        if (value->kind != Kind::Choice || !isMode(value->operands[0]))
          continue;
        std::optional<Number> ifTrue = folder.fold(value->operands[1]),
                              ifFalse = folder.fold(value->operands[2]);
        double fixed = asReal(ifTrue ? *ifTrue : ifFalse.value_or(1.0));
        auto asksOptions = [&] {
          return llvm::any_of(
              findRoots(value->operands[0], folder, guesses),
              [](const auto &root) { return root.first->isFromArgv; });
        };
        if (!ifTrue != !ifFalse && (fixed <= 0 || (fixed > 1 && asksOptions())))
          found = {value->operands[0], ifTrue.has_value() == (fixed > 1)};
      }
      if (!found)
        return;
      PathFacts learnt;
      learn(learnt, found->first, found->second);
      for (auto [value, number] : learnt)
        if (guesses.numbers.try_emplace(value, number).second)
          defaults.insert(value);
    }
  }

  /// `int n = 0;` before a required option is no default.
  void openUselessDefaults() {
    InputTracer tracer(launch.facts, guesses, defaults);
    std::vector<Value> useless;
    auto search = [&](InputTracer &in, Value formula) {
      for (const InputTracer::Found &found : in.trace(formula))
        if (found.kind == HostInput::Kind::Default && found.value)
          if (std::optional<Number> number = in.folder.fold(found.value);
              number && asReal(*number) <= 0) {
            useless.push_back(found.value);
            found.value->isFromArgv |= found.isFromArgv;
          }
    };
    for (const Part &part : launch.parts)
      if (part.kind == Part::Kind::Grid || part.kind == Part::Kind::Block)
        if (std::optional<Number> number = tracer.folder.fold(part.value);
            !number || asReal(*number) <= 0 || asReal(*number) > WrappedExtent)
          search(tracer, part.value);
    PathFacts none;
    InputTracer plain(none, guesses, defaults);
    for (Value condition : launch.conditions)
      if (plain.folder.foldCondition(condition) == false)
        search(plain, condition);
    for (Value value : useless)
      guesses.numbers[value] = std::nullopt;
  }

  Roots rootsOf(Value formula, const PathFacts &facts) const {
    Folder folder(facts, &guesses);
    return findRoots(formula, folder, guesses);
  }

  /// In any way at all, such as through the length of a loop.
  bool restsOn(Value formula, Value root) const {
    llvm::SetVector<Value> seen;
    seen.insert(formula);
    for (size_t i = 0; i < seen.size() && !seen.contains(root); ++i) {
      Value value = seen[i];
      seen.insert_range(value->operands);
      for (Value other : {value->next, guesses.formulas.lookup(value),
                          value->loop ? value->loop->test : nullptr,
                          value->loop ? value->loop->ends : nullptr})
        if (other)
          seen.insert(other);
    }
    return seen.contains(root);
  }

  /// After `assert(total == rows * cols)`, `total` is no root.
  void takeEqualities() {
    Roots ofShape;
    for (const Part &part : launch.parts)
      if (part.isShape())
        for (auto root : rootsOf(part.value, launch.facts))
          ofShape.insert(root);
    auto resolve = [&](Value value) {
      value = value->bare();
      while (Value formula = guesses.formulas.lookup(value))
        value = formula->bare();
      return value;
    };
    std::vector<Value> pending(launch.conditions.rbegin(),
                               launch.conditions.rend());
    while (!pending.empty()) {
      Value condition = pending.back(), opposite = values.negation(condition);
      pending.pop_back();
      if (condition->kind == Kind::Binary && condition->opcode == BO_LAnd)
        llvm::append_range(pending, condition->operands);
      if (opposite->kind == Kind::Binary && opposite->opcode == BO_NE)
        condition = opposite;
      else if (condition->kind != Kind::Binary || condition->opcode != BO_EQ)
        continue;
      Value left = resolve(condition->operands[0]),
            right = resolve(condition->operands[1]);
      // The one that stays a root should be one that the user can name.
      if (right->name.empty())
        std::swap(left, right);
      for (auto [root, formula] : {std::pair(left, right), {right, left}}) {
        if (root->kind != Kind::Input || !root->operands.empty() ||
            !root->type.isInteger() || launch.facts.contains(root))
          continue;
        Roots inside = rootsOf(formula, launch.facts);
        // Two equal strides are still each the kernel's to choose.
        if (restsOn(formula, root) ||
            (inside.contains(formula) && !ofShape.contains(formula) &&
             !ofShape.contains(root)))
          continue;
        guesses.formulas[root] = formula;
        break;
      }
    }
  }

  static HostGuesses inTrip(HostGuesses taken, Trip trip, unsigned later = 0) {
    taken.trip = trip;
    taken.later = later;
    return taken;
  }

  /// Each of a short loop's; the ends and the middle of a longer one, whose
  /// sizes may double; and one of a long one. Only those that make the launch.
  std::vector<HostGuesses> chooseTrips() const {
    PartialLaunch last = fold(inTrip(guesses, Trip::Last), {});
    auto endsWithin = [&](unsigned count) {
      return fold(inTrip(guesses, Trip::First, count - 1), {}) == last &&
             fold(inTrip(guesses, Trip::First, count), {}) == last;
    };
    bool isShort = endsWithin(ShortLoop),
         isLong = !isShort && !endsWithin(LongLoop);
    std::vector<HostGuesses> trips;
    if (isShort)
      for (unsigned later = 0; later < ShortLoop; ++later)
        trips.push_back(inTrip(guesses, Trip::First, later));
    else
      trips = {inTrip(guesses, Trip::Middle), inTrip(guesses, Trip::First),
               inTrip(guesses, Trip::Last)};
    if (!isShort && countFailures(trips[0]) > 0)
      trips.insert(trips.begin() + 1, inTrip(guesses, Trip::Middle, 1));
    std::vector<HostGuesses> best;
    unsigned fewest = UINT_MAX;
    for (const HostGuesses &trip : trips) {
      PartialLaunch folded = fold(trip, {});
      unsigned failures =
          countFailures(trip) + llvm::count(folded.grid, std::nullopt);
      if (failures < fewest)
        best.clear();
      if (failures <= fewest && !(isLong && !best.empty()))
        best.push_back(trip);
      fewest = std::min(fewest, failures);
    }
    return best;
  }

  std::vector<HostInput> describeInputs() const {
    InputTracer tracer(launch.facts, guesses, defaults);
    // A variable may hold several values on the way, which are one input.
    using Key = std::tuple<Value, std::string, HostInput::Kind, Number>;
    llvm::MapVector<Key, HostInput, std::map<Key, unsigned>> found;
    auto describe = [&](const InputTracer::Found &one) -> HostInput & {
      const std::string &name = one.value->name;
      Number number = tracer.folder.fold(one.value).value_or(Number());
      HostInput &input =
          found
              .try_emplace(Key{name.empty() ? one.value : nullptr, name,
                               one.kind, number},
                           HostInput{one.kind, name, number})
              .first->second;
      input.isFromArgv |= one.isFromArgv;
      return input;
    };
    for (const Part &part : launch.parts) {
      if (part.kind == Part::Kind::Pointer || isFree.contains(&part) ||
          !tracer.folder.fold(part.value))
        continue;
      bool isCertain = Folder(launch.facts).fold(part.value).has_value();
      for (InputTracer::Found one : tracer.trace(part.value)) {
        if (isCertain && one.kind != HostInput::Kind::Given)
          continue;
        one.value = one.value ? one.value : part.value;
        HostInput &input = describe(one);
        input.setsGrid |= part.kind == Part::Kind::Grid;
        input.setsBlock |= part.kind == Part::Kind::Block;
        input.setsShared |= part.kind == Part::Kind::Shared;
        if (part.kind == Part::Kind::Argument)
          input.arguments.insert(part.path);
        // `--assume` takes the name of an argument that is the input itself.
        if (input.name.empty() && part.value->bare() == one.value->bare())
          input.name = part.path;
      }
    }
    for (Value given : values.givens)
      if (!given->name.empty())
        describe({given, HostInput::Kind::Given, given->isFromArgv});
    std::vector<HostInput> inputs;
    llvm::append_range(inputs, llvm::make_second_range(found));
    return inputs;
  }

  const LaunchFormulas &launch;
  HostValues &values;
  const Gpu &gpu;
  HostGuesses guesses;
  /// Those of `guesses` that only say that nothing was replaced.
  llvm::DenseSet<Value> defaults;
  /// The parts that are left for the analysis of the kernel to choose.
  llvm::DenseSet<const Part *> isFree;
};

} // namespace

std::vector<LaunchFacts> guessInputs(const LaunchFormulas &launch,
                                     HostValues &values, const Gpu &gpu,
                                     SizeLimits &limits,
                                     const LaunchFacts &facts,
                                     LoggedGuesses &logged) {
  return Guesser(launch, values, gpu).run(limits, facts, logged);
}

} // namespace warptidy
