//===- Edits.cpp - Applies edits to text ----------------------------------===//

#include "warp-tidy/Result/Edits.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace warptidy {

Error applyEdits(ArrayRef<Edit> edits, Overrides &overrides) {
  std::map<std::string, std::set<Edit>> byFile;
  for (Edit edit : edits) {
    edit.file = realPath(edit.file);
    byFile[edit.file].insert(edit);
  }
  Overrides edited;
  for (const auto &[file, own] : byFile) {
    std::string &text = edited[file];
    if (Error error = readSource(file, overrides).moveInto(text))
      return createFileError(file, std::move(error));

    std::string hash = hashOfSource(text);
    uint64_t end = text.size();
    for (const Edit &edit : reverse(own)) {
      if (edit.sourceHash != hash)
        return createStringError("'" + file +
                                 "' has changed since it was analysed");
      if (edit.offset + edit.length > end)
        return createStringError("two edits of '" + file + "' overlap");
      text.replace(edit.offset, edit.length, edit.text);
      end = edit.offset;
    }
  }
  for (auto &[file, text] : edited)
    overrides[file] = std::move(text);
  return Error::success();
}

std::string describeRun(const Fix &fix) {
  const EditRun &run = *fix.run;
  if (run.outcome == EditRun::Outcome::NotRun)
    return "the edit was not run, since " + run.reason +
           (fix.safety == Safety::Safe ? "; its form proves it" : "");
  return formatv(
      "run before and after the edit, {0} small launch{1} stored {2}",
      run.launches, run.launches == 1 ? "" : "es",
      run.outcome == EditRun::Outcome::SameBits
          ? "the same bits"
          : "the same values, within rounding");
}

unsigned lineAfter(ArrayRef<Edit> edits, const Location &place,
                   const Overrides &before) {
  int64_t line = place.line;
  std::optional<std::string> text;
  for (const Edit &edit : edits) {
    if (edit.file != place.file)
      continue;
    if (!text)
      text = expectedToOptional(readSource(edit.file, before)).value_or("");
    size_t offset = lineOffset(*text, place.line) + place.column;
    if (edit.offset < offset)
      line +=
          static_cast<int64_t>(StringRef(edit.text).count('\n')) -
          static_cast<int64_t>(
              StringRef(*text)
                  .slice(edit.offset,
                         std::min<size_t>(edit.offset + edit.length, offset))
                  .count('\n'));
  }
  return line;
}

} // namespace warptidy
