//===- LineDiff.cpp - The fewest lines that turn one text to another ------===//

#include "warp-tidy/Support/LineDiff.h"

#include <algorithm>

using namespace llvm;

namespace warptidy {
namespace {

std::vector<StringRef> linesOf(StringRef text) {
  std::vector<StringRef> lines;
  for (; !text.empty(); text = text.drop_front(lines.back().size()))
    lines.push_back(
        text.take_front(std::min(text.find('\n'), text.size() - 1) + 1));
  return lines;
}

/// After `changes` changes, `added` of which add a line: how many old lines the
/// path that gets furthest has passed.
using Reach = std::vector<std::vector<size_t>>;

/// Whether that path's last change adds a line.
bool adds(const Reach &reach, size_t changes, size_t added) {
  return added == changes || (added > 0 && reach[changes - 1][added - 1] >
                                               reach[changes - 1][added]);
}

} // namespace

/// Myers' method, whose time grows with the number of changes.
std::vector<DiffLine> diffLines(StringRef before, StringRef after) {
  std::vector<StringRef> old = linesOf(before), now = linesOf(after);
  Reach reach;
  size_t changes = 0, added = 0;
  auto startOf = [&] {
    return changes == 0                  ? 0
           : adds(reach, changes, added) ? reach[changes - 1][added - 1]
                                         : reach[changes - 1][added] + 1;
  };
  while (true) {
    size_t x = startOf(), y = x + 2 * added - changes;
    for (; x < old.size() && y < now.size() && old[x] == now[y]; ++y)
      ++x;
    reach.resize(changes + 1);
    reach[changes].push_back(x);
    if (x == old.size() && y == now.size())
      break;
    if (added++ == changes) {
      ++changes;
      added = 0;
    }
  }
  std::vector<DiffLine> lines;
  while (true) {
    size_t start = startOf();
    for (size_t x = reach[changes][added]; x > start; --x)
      lines.push_back({' ', old[x - 1]});
    if (changes == 0)
      break;
    bool isNew = adds(reach, changes, added);
    lines.push_back(isNew ? DiffLine{'+', now[start + 2 * added - changes - 1]}
                          : DiffLine{'-', old[start - 1]});
    --changes;
    added -= isNew;
  }
  std::reverse(lines.begin(), lines.end());
  for (auto first = lines.begin(); first != lines.end();) {
    auto end = std::find_if(first, lines.end(), [](const DiffLine &line) {
      return line.mark == ' ';
    });
    std::stable_partition(
        first, end, [](const DiffLine &line) { return line.mark == '-'; });
    first = end + (end != lines.end());
  }
  return lines;
}

} // namespace warptidy
