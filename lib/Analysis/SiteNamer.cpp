//===- SiteNamer.cpp - An operation's place, names and guesses ------------===//

#include "SiteNamer.h"

#include "Places.h"
#include "Static/FromSimt.h"
#include "Static/Structure.h"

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

} // namespace

std::vector<Location> framesOf(mlir::Operation *op) {
  std::vector<Location> frames;
  addFrames(op->getLoc(), frames);
  return frames;
}

Site SiteNamer::siteOf(mlir::Operation *op, bool mayBeFaulty) const {
  Site site;
  site.callers = framesOf(op);
  site.where =
      site.callers.empty() ? profile.kernel.where : site.callers.front();
  if (!site.callers.empty())
    site.callers.erase(site.callers.begin());
  if (mayBeFaulty && mark)
    mark(op, site);
  return site;
}

Location SiteNamer::placeOf(mlir::Operation *op) const {
  auto site = llvm::dyn_cast<simt::AccessOp>(op);
  if (!site)
    return siteOf(op).where;
  Access access = unreached(site);
  access.kind = fromSimt(site.getKind());
  access.site = siteOf(op);
  spell(access);
  return access.site.where;
}

Access SiteNamer::accessOf(const AccessSite &site, unsigned buffer,
                           const Dependence &dependence) const {
  Access access;
  access.kind = site.kind;
  access.buffer = buffer;
  access.basis = basisOf(dependence);
  access.site = siteOf(site.op, true);
  spell(access);
  return access;
}

/// LLVM keeps a variable's name, with a number or dotted suffixes added.
void SiteNamer::nameLocal(const Site &use, Buffer &buffer) const {
  if (buffer.where.line)
    return;
  llvm::StringRef stem = llvm::StringRef(buffer.name).split('.').first;
  const LocalFact *best = nullptr;
  for (const LocalFact &local : facts.locals) {
    auto isInScope = [&](const Location &place) {
      return local.scope.contains(place);
    };
    llvm::StringRef rest = stem;
    if (rest.consume_front(local.name) && rest.ltrim("0123456789").empty() &&
        (isInScope(use.where) || llvm::any_of(use.callers, isInScope)) &&
        (!best || std::pair(best->name.size(), best->where) <
                      std::pair(local.name.size(), local.where)))
      best = &local;
  }
  if (best) {
    static_cast<VariableFact &>(buffer) = *best;
    buffer.isParameter = best->isParameter;
  }
}

Access SiteNamer::unreached(simt::AccessOp op) const {
  Access access;
  access.space = fromSimt(likelySpace(op));
  mlir::Value root = rootOf(op.getAddress());
  for (auto [index, buffer] : llvm::enumerate(program.buffers))
    if (buffer.value == root)
      access.buffer = index;
  return access;
}

void SiteNamer::spell(Access &access) const {
  placeAccess(facts, profile, access);
  // The user never sees what a library calls its arguments.
  if (access.site.variable.empty() && !profile.kernel.isInLibrary)
    access.site.variable = profile.buffers[access.buffer].name;
}

Basis SiteNamer::basisOf(const Dependence &dependence) const {
  Basis basis;
  const Launch &launch = profile.launch;
  for (unsigned number : dependence.arguments.set_bits())
    if (launch.assumed.count(program.arguments[number].name))
      basis.arguments.insert(program.arguments[number].name);
  basis.block = launch.blockAssumed() &&
                dependence.has(Dependence::AnyLane | Dependence::Warp |
                               Dependence::BlockSize);
  basis.grid = launch.gridAssumed && dependence.has(Dependence::GridSize);
  basis.data = dependence.has(madeUp);
  return basis;
}

} // namespace warptidy
