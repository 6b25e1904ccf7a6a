//===- BankConflict.cpp - warp-bank-conflict ------------------------------===//

#include "BankAdvice.h"
#include "Reporter.h"
#include "Wording.h"

#include <cmath>

using llvm::formatv;

namespace warptidy {
namespace {

std::string withArticle(const std::string &number) {
  return (number == "8" || number == "11" || number == "18" ? "an " : "a ") +
         number;
}

void describe(const Architecture &sm, const Access &access,
              Diagnosis &diagnosis) {
  diagnosis.share = access.excess();
  Transactions worst =
      sharedWavefronts(sm, access.sample, access.kind == AccessKind::Load);
  double ways = static_cast<double>(worst.count) / worst.ideal;
  diagnosis.message =
      formatv("{0} is {1}{2}-way bank conflict", accessName(access),
              ways > 1.02 * access.ratio() ? "up to " : "",
              withArticle(figure(std::ceil(ways))));
  diagnosis.reasons = {
      formatv("{0}, so {1} words fall in one of the {2} banks: {3} a request "
              "where {4} would do",
              describeLanes(access), figure(std::ceil(ways)), sm.banks,
              counted(access.transactions / access.requests, "wavefront"),
              figure(access.ideal / access.requests))};
}

std::string doubtOf(const Access &access, const Buffer &array) {
  std::string doubt = doubtOf(access);
  return doubt.empty() && access.bytes == 16 && access.ratio() <= 2 &&
                 array.elementBytes < access.bytes
             ? "it moves several elements at once, which the usual fixes "
               "would undo"
             : doubt;
}

/// A helper may know a static array by another name than its declaration's.
std::string namesOf(const KernelProfile &kernel, const SiteGroup &fault) {
  std::vector<std::string> names;
  for (unsigned index : fault.sites) {
    const Buffer &array = kernel.buffers[kernel.accesses[index].buffer];
    if (!array.bytes || !array.where.line)
      return arrayNames(kernel, fault.sites);
    if (!llvm::is_contained(names, quoted(array.name)))
      names.push_back(quoted(array.name));
  }
  return listOf(names);
}

void checkBankConflicts(const KernelProfile &kernel, Reporter &report) {
  std::map<std::tuple<unsigned, std::string, bool>, std::vector<const Access *>>
      arrays;
  for (const Access &access : kernel.accesses)
    if (access.space == Space::Shared && report.judge.isFaulty(access))
      arrays[{access.buffer,
              kernel.buffers[access.buffer].bytes ? "" : access.site.variable,
              access.isGather}]
          .push_back(&access);
  SiteGroups faults;
  std::map<unsigned, BankAdvice> advice;
  for (const auto &[array, conflicts] : arrays) {
    BankAdvice own = adviseOnBanks(kernel, conflicts);
    for (const Access *access : conflicts) {
      unsigned index = access - kernel.accesses.data();
      advice[index] = own;
      faults.add(access->site, {Remedy::Kind::Access, index}, own.cause,
                 doubtOf(*access, kernel.buffers[access->buffer]));
    }
  }
  for (const SiteGroup &fault : faults) {
    const BankAdvice &own = advice.at(fault.sites.front());
    Diagnosis diagnosis;
    diagnosis.advice = formatv(own.text.c_str(), namesOf(kernel, fault));
    report.addAccesses(fault, fault.judgeBy(report.judge), diagnosis,
                       [&](const Access &access, Diagnosis &site) {
                         describe(kernel.gpu.architecture, access, site);
                         if (own.isAtArray)
                           site.adviceAt = kernel.buffers[access.buffer].where;
                       });
  }
}

} // namespace

Check declareBankConflict() {
  return {.name = "warp-bank-conflict",
          .revision = 3,
          .run = checkBankConflicts,
          .measure = Measure::Accesses,
          .rewrites = {Rewrite::SharedLayout, Rewrite::Pitch}};
}

} // namespace warptidy
