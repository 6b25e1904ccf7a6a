//===- ResultPaths.cpp - Every file name in a result ----------------------===//

#include "warp-tidy/Result/ResultPaths.h"

#include "llvm/ADT/STLExtras.h"

namespace warptidy {

void forEachPath(Result &result,
                 llvm::function_ref<void(std::string &)> visit) {
  auto visitAll = [&](auto &items) {
    for (auto &item : items)
      visit(item.where.file);
  };
  auto visitOrigin = [&](FaultOrigin &origin) {
    visit(origin.kernel.file);
    visitAll(origin.calls);
  };
  llvm::for_each(result.inputs, visit);
  visitAll(result.kernels);
  visitAll(result.findings);
  visitAll(result.skipped);
  visitAll(result.errors);
  visitAll(result.pictures);
  for (KernelRow &kernel : result.kernels) {
    visitAll(kernel.accesses);
    visitAll(kernel.branches);
    visitAll(kernel.gaps);
    for (Location &place : kernel.unreached)
      visit(place.file);
    llvm::for_each(kernel.inputs, visit);
  }
  for (Finding &finding : result.findings) {
    visitAll(finding.notes);
    visitOrigin(finding.origin);
    for (Occurrence &occurrence : finding.folded) {
      visitOrigin(occurrence.origin);
      visitAll(occurrence.notes);
      if (occurrence.advice)
        visit(occurrence.advice->where.file);
    }
    visit(finding.fix.where.file);
    for (Edit &edit : finding.fix.edits)
      visit(edit.file);
    visitAll(finding.fix.hunks);
  }
  visitAll(result.traces);
  for (Trace &trace : result.traces) {
    visitAll(trace.steps);
    visit(trace.stop.file);
  }
}

} // namespace warptidy
