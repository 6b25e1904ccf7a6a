//===- Summary.cpp - The table of kernels, and the closing line -----------===//

#include "warp-tidy/Profile/Names.h"
#include "warp-tidy/Report/Report.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Format.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace warptidy {
namespace {

using Row = std::vector<std::string>;

Row rowOf(const KernelRow &kernel) {
  const Launch &launch = kernel.launch;
  auto mark = [](const std::string &text, bool isAssumed) {
    return isAssumed ? "~" + text : text;
  };
  return {
      printable(kernel.name),
      formatv("{0}:{1}", printable(kernel.where.file), kernel.where.line),
      mark(toString(launch.grid), launch.gridAssumed),
      mark(toString(launch.block), launch.blockAssumed()),
      mark(std::to_string(kernel.resources.registers),
           kernel.resources.registersFrom == RegisterSource::Estimate),
      mark(std::to_string(kernel.resources.staticShared + launch.dynamicShared),
           launch.dynamicSharedAssumed),
      formatv("{0:F0}%", 100 * kernel.occupancy.fraction),
      !kernel.worstCheck.empty() ? kernel.worstCheck
      : kernel.gaps.empty()      ? "-"
                                 : "(partly analysed)"};
}

std::string counted(size_t count, StringRef noun) {
  return formatv("{0} {1}{2}", count, noun, count == 1 ? "" : "s");
}

} // namespace

void printSummary(raw_ostream &out, const Result &result) {
  std::vector<Row> rows = {{"kernel", "at", "grid", "block", "registers",
                            "shared", "occupancy", "worst finding"}};
  append_range(rows, map_range(result.kernels, rowOf));
  std::vector<size_t> widths(rows[0].size());
  for (const Row &row : rows)
    for (auto [width, cell] : zip(widths, row))
      width = std::max(width, cell.size());
  for (const Row &row : rows) {
    for (auto [width, cell] : zip(widths, drop_end(row)))
      out << left_justify(cell, width + 2);
    out << row.back() << '\n';
  }
  out << "~ marks a value that was assumed or estimated.\n";
}

void printTotals(raw_ostream &out, const Result &result, bool remarksAreShown) {
  std::set<std::pair<Location, std::string>> kernels, partial;
  for (const KernelRow &kernel : result.kernels) {
    kernels.emplace(kernel.where, kernel.name);
    if (!kernel.gaps.empty())
      partial.emplace(kernel.where, kernel.name);
  }
  size_t remarks = count_if(result.findings, [](const Finding &f) {
    return f.severity == Severity::Remark;
  });
  out << counted(result.files, "file") << ", "
      << counted(kernels.size(), "kernel") << " analysed";
  if (!partial.empty())
    out << " (" << partial.size() << " only partly)";
  out << ", "
      << count_if(result.skipped,
                  [](const Skipped &s) { return !s.kernel.empty(); })
      << " skipped: " << counted(result.findings.size() - remarks, "warning")
      << ", " << counted(remarks, "remark");
  if (remarks && !remarksAreShown)
    out << " (show with --remarks)";
  if (!result.errors.empty())
    out << ", " << counted(result.errors.size(), "error");
  out << '\n';
}

} // namespace warptidy
