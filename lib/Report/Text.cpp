//===- Text.cpp - Findings in the form of Clang's diagnostics -------------===//

#include "Places.h"
#include "Traces.h"

#include "warp-tidy/Report/Omissions.h"
#include "warp-tidy/Report/Pictures.h"
#include "warp-tidy/Report/Report.h"
#include "warp-tidy/Report/ShortNames.h"
#include "warp-tidy/Result/Edits.h"
#include "warp-tidy/Result/Figures.h"
#include "warp-tidy/Result/Names.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Format.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Unicode.h"

#include <cmath>

using namespace llvm;

namespace warptidy {
namespace {

using Colour = raw_ostream::Colors;

/// How many kernels with unreached code are listed.
constexpr size_t MostUnreached = 10;

size_t widthOf(StringRef text) {
  return std::max(sys::unicode::columnWidthUTF8(printable(text)), 0);
}

void printHeading(raw_ostream &out, const Location &where, StringRef level,
                  Colour colour, const Twine &message) {
  // GitHub's runner takes a line that starts with two colons for a command.
  out.changeColor(Colour::SAVEDCOLOR, /*Bold=*/true)
      << (StringRef(where.file).ltrim().starts_with("::") ? "./" : "")
      << (where.file.empty() ? "warp-tidy" : printable(where.file));
  if (where.line)
    out << ':' << where.line;
  if (where.column)
    out << ':' << where.column;
  out << ": ";
  out.changeColor(colour, /*Bold=*/true) << level << ": ";
  out.resetColor();
  if (level != "note")
    out.changeColor(Colour::SAVEDCOLOR, /*Bold=*/true);
  out << printable(message.str());
  out.resetColor() << '\n';
}

void printExcerpt(raw_ostream &out, const Location &where, StringRef line,
                  StringRef replacement = "") {
  if (line.empty() || where.column == 0)
    return;
  size_t begin = widthOf(line.take_front(where.column - 1));
  size_t end =
      where.endColumn ? widthOf(line.take_front(where.endColumn - 1)) : 0;
  std::string number = std::to_string(where.line);
  size_t margin = std::max<size_t>(number.size(), 5);
  out << right_justify(number, margin) << " | " << printable(line) << '\n';
  out.indent(margin) << " | ";
  out.indent(begin).changeColor(Colour::GREEN, /*Bold=*/true)
      << '^' << std::string(end > begin ? end - begin - 1 : 0, '~');
  out.resetColor() << '\n';
  if (replacement.empty() || replacement.contains('\n'))
    return;
  out.indent(margin) << " | ";
  out.indent(begin).changeColor(Colour::GREEN) << printable(replacement);
  out.resetColor() << '\n';
}

/// "the same fault is at 3 more places, on lines 12, 14"
std::string otherPlaces(const Finding &finding) {
  std::vector<std::string> lines;
  lines.reserve(finding.alsoAt.size());
  for (const Finding &site : finding.alsoAt)
    lines.push_back(lineName(site.where, finding.where));
  lines.erase(llvm::unique(lines), lines.end());
  return formatv("the same fault is at {0} more place{1}, on line{2} {3}",
                 finding.alsoAt.size(), finding.alsoAt.size() == 1 ? "" : "s",
                 lines.size() == 1 ? "" : "s", listBriefly(lines));
}

void printHunks(raw_ostream &out, const Fix &fix) {
  const Location *last = &fix.where;
  for (const Hunk &hunk : fix.hunks) {
    if (hunk.where.file != last->file)
      out << "      | " << printable(hunk.where.file) << ":\n";
    else if (last != &fix.where)
      out << "      | ...\n";
    last = &hunk.where;
    unsigned number = hunk.where.line;
    for (StringRef line : hunk.lines) {
      bool isNew = line.starts_with("+");
      out << right_justify(isNew ? "" : std::to_string(number++), 5) << " | ";
      if (!line.starts_with(" "))
        out.changeColor(isNew ? Colour::GREEN : Colour::RED);
      out << line.take_front()
          << StringRef(printable(line.drop_front())).rtrim();
      out.resetColor() << '\n';
    }
  }
}

void printFinding(raw_ostream &out, const Finding &finding) {
  Colour colour = finding.severity == Severity::Remark    ? Colour::BLUE
                  : finding.severity == Severity::Warning ? Colour::MAGENTA
                                                          : Colour::RED;
  printHeading(out, finding.where, nameOf(finding.severity), colour,
               finding.message + " [" + finding.check + "]");
  printExcerpt(out, finding.where, finding.excerpt);
  auto printNote = [&](const Location &where, const Twine &message,
                       StringRef excerpt) {
    printHeading(out, where, "note", Colour::CYAN, message);
    if (!(where == finding.where))
      printExcerpt(out, where, excerpt);
  };
  for (const Note &note : finding.notes)
    printNote(note.where, note.message, note.excerpt);
  if (!finding.alsoAt.empty())
    printNote(finding.where, otherPlaces(finding), "");
  const Fix &fix = finding.fix;
  if (fix.edits.empty())
    return printNote(fix.where, fix.description, fix.excerpt);
  printHeading(out, fix.where, "note", Colour::CYAN,
               fix.description + (fix.safety == Safety::Safe
                                      ? " (--fix)"
                                      : " (--fix --unsafe-fixes)"));
  if (fix.hunks.empty())
    printExcerpt(out, fix.where, fix.excerpt, fix.replacement);
  printHunks(out, fix);
  if (fix.run)
    printHeading(out, fix.where, "note", Colour::CYAN, describeRun(fix));
}

/// ", here and at lines 12 and 14"
std::string otherLines(const Unreached &code) {
  const Location &first = *code.places.begin();
  std::vector<std::string> lines;
  std::set<std::pair<StringRef, unsigned>> seen = {{first.file, first.line}};
  for (const Location &place : code.places)
    if (seen.emplace(place.file, place.line).second)
      lines.push_back(lineName(place, first));
  if (lines.empty())
    return "";
  return (lines.size() == 1 ? ", here and at line " : ", here and at lines ") +
         listBriefly(lines);
}

void printUnreached(raw_ostream &out, const Result &result, bool showsAll) {
  std::vector<Unreached> all = unreachedOf(result);
  // A line that counts one more would be no shorter.
  size_t shown =
      showsAll || all.size() <= MostUnreached + 1 ? all.size() : MostUnreached;
  for (const Unreached &code : ArrayRef(all).take_front(shown))
    printHeading(out, *code.places.begin(), "note", Colour::CYAN,
                 code.message() + otherLines(code));
  if (shown < all.size())
    printHeading(out, {}, "note", Colour::CYAN,
                 Twine(all.size() - shown) +
                     " more kernels have code that no evaluation reached (show "
                     "with --remarks)");
}

void printSkipped(raw_ostream &out, const SkippedNote &note) {
  bool isError = note.skipped->isError;
  printHeading(out, note.skipped->where, isError ? "error" : "note",
               isError ? Colour::RED : Colour::CYAN, note.message);
}

/// Of the launches that are drawn. With none, a kernel that did no work may be
/// the reason.
void printOmissionsOfPictures(raw_ostream &out, const Result &result) {
  Result drawn;
  for (const Picture &picture : result.pictures)
    if (picture.launch)
      drawn.kernels.push_back(result.kernels[*picture.launch]);
  printUnreached(out, drawn, /*showsAll=*/false);
  for (const SkippedNote &note : skippedNotesOf(result))
    if (result.pictures.empty() &&
        note.skipped->kind == Skipped::Kind::DidNoWork)
      printSkipped(out, note);
}

/// For each kernel whose name is on the line.
void printTimeParts(raw_ostream &out, const Result &result) {
  constexpr double BarLength = 40;
  for (auto [launch, kernel] : enumerate(result.kernels)) {
    if (!kernel.cost ||
        none_of(result.pictures, [&, launch = launch,
                                  &kernel = kernel](const Picture &picture) {
          return picture.launch == launch && picture.where == kernel.where;
        }))
      continue;
    Cost cost = *kernel.cost;
    printHeading(out, kernel.where, "note", Colour::CYAN,
                 formatv("'{0}' takes {1} on {2}{3}; its parts overlap, and "
                         "each alone would take:",
                         kernel.name,
                         (cost.friendlyMicroseconds
                              ? duration(*cost.friendlyMicroseconds) + " to "
                              : "") +
                             duration(cost.modelMicroseconds),
                         kernel.gpu,
                         cost.microseconds ? "" : " at a made-up size")
                     .str());
    stable_sort(cost.parts, [](const TimePart &a, const TimePart &b) {
      return a.microseconds > b.microseconds;
    });
    for (const auto &[name, microseconds] : cost.parts)
      if (long length =
              std::lround(BarLength * microseconds / cost.modelMicroseconds))
        out << formatv("  {0,-16}{1,8}  {2}\n", printable(name),
                       duration(microseconds), std::string(length, '#'));
  }
}

} // namespace

void printText(raw_ostream &out, const Result &result, bool showRemarks) {
  Result brief = withShortNames(result);
  for (const Finding &finding : brief.findings)
    if (showRemarks || finding.severity != Severity::Remark)
      printFinding(out, finding);

  std::set<std::pair<Location, std::string>> shown;
  for (const KernelRow &kernel : brief.kernels)
    for (const Gap &gap : kernel.gaps)
      if (shown.emplace(gap.where, gap.reason).second)
        printHeading(out, gap.where, "note", Colour::CYAN,
                     "'" + kernel.name +
                         "' is only partly analysed: " + gap.reason);
  printUnreached(out, brief, showRemarks);
  for (const SkippedNote &note : skippedNotesOf(brief))
    printSkipped(out, note);
}

void printExplanation(raw_ostream &out, const Result &result) {
  Result brief = withShortNames(result);
  for (const Trace &trace : brief.traces) {
    if (trace.end == Trace::End::NotRunnable)
      continue;
    printHeading(out, trace.where, "note", Colour::CYAN, headingOf(trace));
    printTrace(out, trace);
    if (trace.end != Trace::End::Finished)
      printHeading(out, trace.stop.line ? trace.stop : trace.where, "error",
                   Colour::RED, trace.reason);
  }
  std::vector<std::pair<const Picture *, Drawing>> drawings;
  drawings.reserve(brief.pictures.size());
  for (const Picture &picture : brief.pictures)
    drawings.emplace_back(&picture, drawAsText(picture));
  stable_sort(drawings, [](const auto &a, const auto &b) {
    return std::tie(a.first->where, a.second.heading, a.second.body) <
           std::tie(b.first->where, b.second.heading, b.second.body);
  });
  std::set<StringRef> before;
  for (bool isAfter : {false, true}) {
    // Instances of a template often look the same.
    std::set<std::pair<Location, StringRef>> shown;
    for (const auto &[picture, drawing] : drawings) {
      if (picture->isAfterFix != isAfter ||
          !shown.emplace(picture->where, drawing.body).second ||
          (isAfter && before.count(drawing.body)))
        continue;
      before.insert(drawing.body);
      printHeading(out, picture->where, "note", Colour::CYAN, drawing.heading);
      printExcerpt(out, picture->where, picture->excerpt);
      for (StringRef line : split(drawing.body, '\n'))
        out << printable(line) << '\n';
    }
    if (!isAfter)
      printTimeParts(out, brief);
    for (const Finding &finding : brief.findings)
      if (!isAfter)
        printFinding(out, finding);
  }
  printOmissionsOfPictures(out, brief);
}

void printErrors(raw_ostream &out, const Result &result) {
  for (const Note &error : result.errors) {
    printHeading(out, error.where, "error", Colour::RED, error.message);
    printExcerpt(out, error.where, error.excerpt);
  }
}

} // namespace warptidy
