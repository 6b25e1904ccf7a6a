//===- HeldPlaces.cpp - From places in a string's text to the holder's ----===//

#include "HeldPlaces.h"

#include "Prover.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace warptidy {
namespace {

using Room = HeldChar::Room;

constexpr StringLiteral HoldersMark = "<holder>";

/// Whether `text` means itself when it stands between `before` and `after`, in
/// a literal like that of `at`.
bool canBeWritten(StringRef text, const HeldChar &at, StringRef before,
                  StringRef after) {
  // `)name"` may end a raw string of C++.
  StringRef word =
      after.take_until([](char c) { return isSpace(c) || c == ')'; });
  return text.find_first_of("\"'\\\r") == StringRef::npos && isASCII(text) &&
         (at.room == Room::Lines || !text.contains('\n')) &&
         (!at.isFormatted || text.find_first_of("{}%$") == StringRef::npos) &&
         !before.ends_with("\\") && !(text.contains(')') && word.contains('"'));
}

/// New lines end as the holder's do, and get the indent that `dedent` took.
std::string withLineEnds(StringRef text, StringRef before, StringRef after) {
  StringRef margin = before.substr(before.find_last_of("\r\n") + 1);
  std::string lineEnd =
      after.substr(after.find_first_of("\r\n")).starts_with("\r\n") ? "\r\n"
                                                                    : "\n";
  return join(split(text, '\n'),
              lineEnd + (margin.trim().empty() ? margin.str() : ""));
}

} // namespace

HeldPlaces::HeldPlaces(const Overrides &overrides, const std::string &file,
                       const HeldSource &source, ArrayRef<HeldSource> all)
    : overrides(overrides), source(&source), all(all),
      file(normalisedPath(file)), lines(toString(source.text)) {
  for (const std::string &name : source.files) {
    std::string text =
        expectedToOptional(readSource(name, overrides)).value_or("");
    files.push_back({text, LineTable(text)});
  }
}

Location HeldPlaces::asHolders(Location where) {
  where.file.insert(0, HoldersMark);
  return where;
}

Location HeldPlaces::of(const HeldChar &character) const {
  const LineTable &own = files[character.file].lines;
  unsigned line = own.lineAt(character.offset);
  return {source->files[character.file], line,
          static_cast<unsigned>(character.offset - own.startOf(line) + 1)};
}

Location HeldPlaces::of(size_t start, size_t size) const {
  auto at = [&](size_t index) {
    return of(source->text[std::min(index, source->text.size() - 1)]);
  };
  Location first = at(start);
  if (Location last = size ? at(start + size - 1) : Location();
      last.file == first.file && last.line == first.line &&
      last.column >= first.column)
    first.endColumn = last.column + 1;
  return first;
}

Location HeldPlaces::of(const Location &where) const {
  if (!source)
    return where;
  Location moved = where;
  if (StringRef(where.file).starts_with(HoldersMark)) {
    moved.file.erase(0, HoldersMark.size());
    return moved;
  }
  if (where.file == file && where.line) {
    moved =
        of(lines.startOf(std::min(where.line, lines.lines())) +
               std::max(where.column, 1U) - 1,
           where.endColumn > where.column ? where.endColumn - where.column : 0);
    moved.column = where.column ? moved.column : 0;
  }
  moved.macroLines.clear();
  for (const auto &[name, line] : where.macroLines) {
    Location place = of({name, line});
    moved.macroLines.emplace_back(place.file, place.line);
  }
  return moved;
}

void HeldPlaces::moveAllButFindings(Result &result) const {
  if (!source)
    return;
  auto moveAll = [&](auto &items) {
    for (auto &item : items)
      item.where = of(item.where);
  };
  moveAll(result.kernels);
  moveAll(result.skipped);
  moveAll(result.errors);
  moveAll(result.pictures);
  for (KernelRow &kernel : result.kernels) {
    moveAll(kernel.accesses);
    moveAll(kernel.branches);
    moveAll(kernel.gaps);
    for (Location &place : kernel.unreached)
      place = of(place);
    for (const Location &site : std::exchange(kernel.launch.sites, {}))
      kernel.launch.sites.insert(of(site));
  }
}

void HeldPlaces::move(Finding &finding) const {
  if (!source)
    return;
  moveEdits(finding);
  for (Location *place :
       {&finding.where, &finding.fix.where, &finding.origin.kernel})
    *place = of(*place);
  for (Note &note : concat<Note>(finding.notes, finding.origin.calls))
    note.where = of(note.where);
}

std::optional<Edit> HeldPlaces::inHolder(const Edit &edit) const {
  ArrayRef<HeldChar> text = source->text;
  if (edit.offset + edit.length > text.size())
    return std::nullopt;
  // Text goes in before a character, or else after the one before that.
  bool follows =
      edit.length == 0 && edit.offset > 0 &&
      (edit.offset == text.size() || text[edit.offset].room == Room::None);
  ArrayRef<HeldChar> own =
      text.slice(edit.offset - follows, std::max<size_t>(edit.length, 1));
  for (auto [index, character] : enumerate(own))
    if (character.room == Room::None || character.file != own[0].file ||
        character.offset != own[0].offset + index ||
        (character.value == '\n' && (follows || edit.length > 0)))
      return std::nullopt;
  StringRef holder = files[own[0].file].text;
  size_t offset = own[0].offset + follows;
  StringRef before = holder.take_front(offset),
            after = holder.substr(offset + edit.length);
  // The first of a doubled `{` or `%` stands for both.
  if (!canBeWritten(edit.text, own[0], before, after) ||
      (own[0].isFormatted && (follows || edit.length > 0) &&
       StringRef("{}%$").contains(own.back().value)))
    return std::nullopt;
  return Edit{source->files[own[0].file], offset, edit.length,
              withLineEnds(edit.text, before, after), hashOfSource(holder)};
}

std::string HeldPlaces::doubtAbout(const Edit &edit) const {
  if (!source->site.line)
    return "it is not known how this string is compiled";
  if (!source->hasAllOptions)
    return "some of this string's options are only known at run time";
  if (any_of(source->text, [](const HeldChar &c) { return c.isFormatted; }))
    return "it is proved only for the values that are put into this string";
  size_t uses = 0;
  for (const HeldSource &other : all)
    uses += count_if(other.text, [&](const HeldChar &c) {
      return c.offset == edit.offset && c.room != Room::None &&
             other.files[c.file] == edit.file;
    });
  return uses > 1 ? "this string is also compiled in another way" : "";
}

void HeldPlaces::moveEdits(Finding &finding) const {
  Fix &fix = finding.fix;
  std::string doubt;
  for (Edit &edit : fix.edits) {
    if (edit.file != file) {
      doubt = "it changes a header that other strings may include";
      continue;
    }
    std::optional<Edit> moved = inHolder(edit);
    if (!moved)
      return heed({true, {{}, "it cannot be written in this string as it is"}},
                  finding);
    edit = std::move(*moved);
    if (doubt.empty())
      doubt = doubtAbout(edit);
  }
  if (!doubt.empty())
    heed({false, {{}, doubt}}, finding);
  for (Hunk &hunk : fix.hunks)
    hunk.where = of(hunk.where);
  if (fix.premise) {
    fix.premise->array = of(fix.premise->array);
    fix.premise->kernel = of(fix.premise->kernel);
  }
}

} // namespace warptidy
