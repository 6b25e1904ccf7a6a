//===- Changes.cpp - From a file's new text to its edits ------------------===//

#include "Changes.h"

#include "warp-tidy/Support/LineDiff.h"
#include "warp-tidy/Support/SourceText.h"

#include "clang/Format/Format.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace warptidy {
namespace {

/// Changes that are no further apart make one hunk.
constexpr size_t MostLinesBetween = 4;

bool startsCharacter(StringRef text, size_t offset) {
  return offset >= text.size() ||
         ((text[offset] & 0xc0) != 0x80 &&
          !(offset && text.substr(offset - 1, 2) == "\r\n"));
}

/// Leaves out what the old lines and the new begin and end with.
Edit smallest(Edit edit, StringRef old) {
  StringRef now = edit.text;
  size_t common = std::min(old.size(), now.size()), head = 0, tail = 0;
  while (head < common && old[head] == now[head])
    ++head;
  while (!startsCharacter(old, head) || !startsCharacter(now, head))
    --head;
  while (head + tail < common &&
         old[old.size() - tail - 1] == now[now.size() - tail - 1])
    ++tail;
  while (!startsCharacter(old, old.size() - tail) ||
         !startsCharacter(now, now.size() - tail))
    --tail;
  edit.offset += head;
  edit.length = old.size() - head - tail;
  edit.text = now.slice(head, now.size() - tail).str();
  return edit;
}

} // namespace

std::string formatChanges(const std::string &file, StringRef before,
                          StringRef after, FileLog &log) {
  std::string path = realPath(file);
  bool hasStyle = false;
  for (StringRef folder = sys::path::parent_path(path); !folder.empty();
       folder = sys::path::parent_path(folder))
    for (const char *name : {"/.clang-format", "/_clang-format"})
      hasStyle |= log.note(folder.rtrim('/').str() + name);
  if (!hasStyle)
    return after.str();
  std::optional<clang::format::FormatStyle> style =
      expectedToOptional(clang::format::getStyle(
          "file", path, "none", after, nullptr, /*AllowUnknownOptions=*/true,
          [](const SMDiagnostic &, void *) {}));
  if (!style)
    return after.str();
  style->ReflowComments = clang::format::FormatStyle::RCS_Never;
  std::vector<clang::tooling::Range> ranges;
  unsigned offset = 0;
  for (const DiffLine &line : diffLines(before, after)) {
    if (StringRef code = line.text.trim(); line.mark == '+' && !code.empty())
      ranges.emplace_back(offset + (code.begin() - line.text.begin()),
                          code.size());
    offset += line.mark == '-' ? 0 : line.text.size();
  }
  return expectedToOptional(
             clang::tooling::applyAllReplacements(
                 after, clang::format::reformat(*style, after, ranges, path)))
      .value_or(after.str());
}

void addChanges(const std::string &file, StringRef before, StringRef after,
                Fix &fix) {
  std::vector<DiffLine> lines = diffLines(before, after);
  std::string hash = hashOfSource(before);
  size_t offset = 0;
  unsigned number = 1;
  std::optional<size_t> shown;
  for (size_t first = 0, end = 0; first < lines.size(); first = end) {
    Edit edit = {file, offset, 0, "", hash};
    unsigned line = number;
    for (; end < lines.size() &&
           (lines[end].mark == ' ') == (lines[first].mark == ' ');
         ++end)
      if (lines[end].mark == '+') {
        edit.text += lines[end].text;
      } else {
        offset += lines[end].text.size();
        ++number;
      }
    if (lines[first].mark == ' ')
      continue;
    fix.edits.push_back(smallest(edit, before.slice(edit.offset, offset)));
    if (!shown || first - *shown > MostLinesBetween) {
      fix.hunks.push_back({{file, line}});
      shown = first;
    }
    for (; *shown < end; ++*shown)
      fix.hunks.back().lines.push_back(lines[*shown].mark +
                                       lines[*shown].text.rtrim("\r\n").str());
    if (fix.where.file.empty())
      fix.where = {file, line, 1};
  }
}

} // namespace warptidy
