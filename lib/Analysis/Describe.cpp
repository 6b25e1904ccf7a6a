//===- Describe.cpp - Joins counts with the source that they come from ----===//

#include "Describe.h"

#include "Structure.h"

#include "warp-tidy/Profile/LanePattern.h"

#include "llvm/ADT/StringExtras.h"

namespace warptidy {
namespace {

/// Innermost first.
void addFrames(mlir::Location location, std::vector<Location> &frames) {
  if (auto call = llvm::dyn_cast<mlir::CallSiteLoc>(location)) {
    addFrames(call.getCallee(), frames);
    addFrames(call.getCaller(), frames);
  } else if (auto place = llvm::dyn_cast<mlir::FileLineColLoc>(location)) {
    frames.push_back(
        {place.getFilename().str(), place.getLine(), place.getColumn()});
  }
}

auto keyOf(const Access &access) {
  return std::tuple(access.site.where, access.site.callers, access.kind,
                    access.space, access.bytes, access.buffer);
}

using AccessKey = decltype(keyOf(std::declval<Access>()));

void addCopy(Access &sum, const Access &copy) {
  if (copy.requests > 0 &&
      (sum.requests == 0 ||
       copy.excess() / copy.requests > sum.excess() / sum.requests))
    sum.sample = copy.sample;
  sum.basis.add(copy.basis);
  sum.requests += copy.requests;
  sum.activeLanes += copy.activeLanes;
  sum.transactions += copy.transactions;
  sum.ideal += copy.ideal;
  sum.lines += copy.lines;
  sum.l1Cycles += copy.l1Cycles;
  sum.partialSectors += copy.partialSectors;
  sum.serialisedLanes += copy.serialisedLanes;
  sum.addressFromData |= copy.addressFromData;
  sum.isGather |= copy.isGather;
}

class Describer {
public:
  Describer(const Program &program, const LaneDataflow &dataflow,
            const SourceFacts &facts, KernelProfile &profile)
      : program(program), dataflow(dataflow), facts(facts), profile(profile) {}

  void addBuffers(const Tally &tally) {
    for (const BufferSlot &slot : program.buffers) {
      const Stream *streams =
          &tally.footprints.streams[2 * profile.buffers.size()];
      Buffer &buffer = profile.buffers.emplace_back();
      buffer.read = streams[0];
      buffer.written = streams[1];
      buffer.name = slot.symbol;
      if (auto fact = facts.variables.find(slot.symbol);
          fact != facts.variables.end() && slot.value.getDefiningOp())
        static_cast<VariableFact &>(buffer) = fact->second;
      buffer.space = slot.space;
      buffer.bytes = slot.bytes;
      buffer.offset = slot.offset;
      if (slot.space == Space::Local)
        profile.resources.localBytes += slot.bytes;
      else if (slot.space == Space::Shared && slot.bytes)
        profile.resources.staticShared =
            std::max(profile.resources.staticShared, slot.offset + slot.bytes);
    }
  }

  void addAccesses(const Tally &tally) {
    std::map<AccessKey, size_t> positions;
    for (auto [site, counted] : llvm::zip(program.accesses, tally.accesses)) {
      simt::AccessOp op = site.op;
      Dependence dependence = dataflow.ofMask(op);
      dependence.add(dataflow.of(op.getAddress()));
      if (op.getPredicate())
        dependence.add(dataflow.of(op.getPredicate()));
      for (Access access : counted.empty()
                               ? llvm::SmallVector<Access, 1>{unreached(op)}
                               : counted) {
        access.kind = site.kind;
        access.bytes = site.bytes;
        access.isReal = llvm::any_of(op.getValues().getTypes(),
                                     llvm::IsaPred<mlir::FloatType>);
        access.basis = basisOf(dependence);
        access.site = siteOf(op);
        spell(access);
        auto [entry, isNew] =
            positions.try_emplace(keyOf(access), profile.accesses.size());
        isNew ? profile.accesses.push_back(access)
              : addCopy(profile.accesses[entry->second], access);
      }
    }
  }

  void addBranches(const Tally &tally) {
    profile.branches = tally.branches;
    for (auto [site, branch] : llvm::zip(program.branches, profile.branches)) {
      simt::BranchOp op = site.op;
      branch.site = siteOf(op);
      if (op.getSite() < facts.conditions.size())
        static_cast<Spelling &>(branch.site) = facts.conditions[op.getSite()];
      branch.kind = static_cast<BranchKind>(op.getKind());
      branch.provedUniform = site.condition.isUniform();
      branch.isPredicated = site.isPredicated;
      branch.countsTrips = site.countsTrips;
      branch.enclosing = site.enclosing;
      Dependence dependence = site.condition;
      if (site.countsTrips)
        dependence.add(site.mask);
      for (unsigned axis = 0; axis < 3; ++axis)
        branch.threadAxes[axis] = dependence.has(Dependence::ThreadX << axis);
      branch.conditionFromData = dependence.has(Dependence::Data);
      dependence.add(site.mask);
      branch.basis = basisOf(dependence);
    }
  }

  void addGaps(mlir::func::FuncOp kernel, const Counts &counts) {
    std::set<std::pair<Location, std::string>> gaps;
    kernel.walk([&](simt::OpaqueOp op) {
      if (op.getGap())
        gaps.emplace(siteOf(op).where, op.getGap()->str());
    });
    for (const Control *loop : counts.cutLoops)
      gaps.emplace(loop->branch == None
                       ? profile.kernel.where
                       : profile.branches[loop->branch].site.where,
                   "a loop that did not end was cut off, so the counts in it "
                   "are too low");
    for (const auto &[where, reason] : gaps)
      profile.gaps.push_back({where, reason});
  }

private:
  Site siteOf(mlir::Operation *op) const {
    Site site;
    addFrames(op->getLoc(), site.callers);
    site.where =
        site.callers.empty() ? profile.kernel.where : site.callers.front();
    if (!site.callers.empty())
      site.callers.erase(site.callers.begin());
    return site;
  }

  Access unreached(simt::AccessOp op) const {
    Access access;
    access.space = static_cast<Space>(likelySpace(op));
    mlir::Value root = rootOf(op.getAddress());
    for (auto [index, buffer] : llvm::enumerate(program.buffers))
      if (buffer.value == root)
        access.buffer = index;
    return access;
  }

  /// Of several accesses at one location, the buffer tells which this is.
  void spell(Access &access) const {
    const std::string &buffer = profile.buffers[access.buffer].name;
    const Spelling *best = nullptr;
    for (const auto &[key, spelling] : llvm::make_range(
             facts.accesses.equal_range({access.site.where, access.kind})))
      if (!best || (spelling.variable == buffer && best->variable != buffer))
        best = &spelling;
    if (best)
      static_cast<Spelling &>(access.site) = *best;
    if (access.site.variable.empty())
      access.site.variable = buffer;
  }

  Basis basisOf(const Dependence &dependence) const {
    Basis basis;
    const Launch &launch = profile.launch;
    for (unsigned number : dependence.arguments.set_bits())
      if (launch.assumed.count(program.arguments[number].name))
        basis.arguments.insert(program.arguments[number].name);
    basis.block = launch.blockAssumed() &&
                  dependence.has(Dependence::AnyLane | Dependence::Warp |
                                 Dependence::BlockSize);
    basis.grid = launch.gridAssumed && dependence.has(Dependence::GridSize);
    basis.data = dependence.has(Dependence::Data);
    return basis;
  }

  const Program &program;
  const LaneDataflow &dataflow;
  const SourceFacts &facts;
  KernelProfile &profile;
};

/// "4*n" if the stride is 4096 with n = 1024, and 4124 with n = 1031. Products
/// of two arguments are tried too.
std::string formulaFor(int64_t stride, int64_t otherStride,
                       const std::set<std::string> &names,
                       const Arguments &values, const Arguments &otherValues) {
  if (stride == otherStride)
    return "";
  auto attempt = [&](llvm::ArrayRef<std::string> factors) -> std::string {
    int64_t rest = std::abs(stride), otherRest = std::abs(otherStride);
    for (const std::string &name : factors) {
      const auto *value = std::get_if<int64_t>(&values.at(name)),
                 *other = std::get_if<int64_t>(&otherValues.at(name));
      if (!value || *value <= 0 || rest % *value || otherRest % *other)
        return "";
      rest /= *value;
      otherRest /= *other;
    }
    return rest != otherRest ? ""
                             : (rest == 1 ? "" : std::to_string(rest) + "*") +
                                   llvm::join(factors, "*");
  };
  for (const std::string &name : names)
    if (std::string formula = attempt({name}); !formula.empty())
      return formula;
  for (const std::string &first : names)
    for (const std::string &second : names)
      if (std::string formula = attempt({first, second}); !formula.empty())
        return formula;
  return "";
}

} // namespace

void describe(mlir::func::FuncOp kernel, const Program &program,
              const LaneDataflow &dataflow, const SourceFacts &facts,
              const Counts &counts, KernelProfile &profile) {
  profile.sampled = counts.sampled;
  profile.regions = counts.tally.regions;
  Describer describer(program, dataflow, facts, profile);
  describer.addBuffers(counts.tally);
  describer.addAccesses(counts.tally);
  describer.addBranches(counts.tally);
  describer.addGaps(kernel, counts);
}

void compareSizes(KernelProfile &profile, const KernelProfile &other) {
  std::map<AccessKey, const Access *> others;
  for (const Access &access : other.accesses)
    if (access.requests > 0)
      others[keyOf(access)] = &access;
  for (Access &access : profile.accesses) {
    auto found = others.find(keyOf(access));
    if (found == others.end() || access.basis.arguments.empty())
      continue;
    access.ratioWithOtherSizes = found->second->ratio();
    LanePattern here = findPattern(access.sample),
                there = findPattern(found->second->sample);
    auto formula = [&](int64_t stride, int64_t otherStride) {
      return formulaFor(stride, otherStride, access.basis.arguments,
                        profile.launch.assumed, other.launch.assumed);
    };
    access.strideFormula = formula(here.stride, there.stride);
    access.runStrideFormula = formula(here.runStride, there.runStride);
  }
  for (auto [branch, same] : llvm::zip(profile.branches, other.branches))
    if (same.executions > 0 && !branch.basis.arguments.empty())
      branch.ratioWithOtherSizes = same.ratio();
}

} // namespace warptidy
