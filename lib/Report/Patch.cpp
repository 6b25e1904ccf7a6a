//===- Patch.cpp - A change to a file, as a unified diff ------------------===//

#include "warp-tidy/Report/Patch.h"

#include "warp-tidy/Support/LineDiff.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace warptidy {
namespace {

constexpr size_t ContextLines = 3;

/// As git quotes a name with unusual bytes.
std::string quotedName(const Twine &name) {
  std::string plain = name.str(), text;
  raw_string_ostream(text).write_escaped(plain);
  return text == plain && !StringRef(plain).contains(' ') ? plain
                                                          : '"' + text + '"';
}

} // namespace

void printPatch(raw_ostream &out, StringRef file, StringRef before,
                StringRef after) {
  std::vector<DiffLine> lines = diffLines(before, after);
  auto isChange = [](const DiffLine &line) { return line.mark != ' '; };
  auto count = [&](size_t first, size_t end, char without) {
    return count_if(ArrayRef(lines).slice(first, end - first),
                    [&](const DiffLine &line) { return line.mark != without; });
  };
  out << "--- " << quotedName("a/" + file) << "\n+++ "
      << quotedName("b/" + file) << '\n';
  for (size_t change = 0; change < lines.size(); ++change) {
    if (!isChange(lines[change]))
      continue;
    size_t first = change - std::min(change, ContextLines);
    while (any_of(
        ArrayRef(lines).drop_front(change + 1).take_front(2 * ContextLines + 1),
        isChange))
      ++change;
    size_t end = std::min(change + 1 + ContextLines, lines.size());
    out << formatv("@@ -{0},{1} +{2},{3} @@\n", count(0, first, '+') + 1,
                   count(first, end, '+'), count(0, first, '-') + 1,
                   count(first, end, '-'));
    for (const DiffLine &line : ArrayRef(lines).slice(first, end - first))
      out << line.mark << line.text
          << (line.text.ends_with("\n") ? ""
                                        : "\n\\ No newline at end of file\n");
  }
}

} // namespace warptidy
