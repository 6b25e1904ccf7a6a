//===- Text.cpp - Findings in the form of Clang's diagnostics -------------===//

#include "warp-tidy/Profile/Names.h"
#include "warp-tidy/Report/Report.h"

#include "llvm/Support/ConvertUTF.h"
#include "llvm/Support/Format.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/Unicode.h"

using namespace llvm;

namespace warptidy {
namespace {

using Colour = raw_ostream::Colors;

size_t widthOf(StringRef text) {
  return std::max(sys::unicode::columnWidthUTF8(printable(text)), 0);
}

void printHeading(raw_ostream &out, const Location &where, StringRef level,
                  Colour colour, const Twine &message) {
  out.changeColor(Colour::SAVEDCOLOR, /*Bold=*/true)
      << (where.file.empty() ? "warp-tidy" : printable(where.file));
  if (where.line)
    out << ':' << where.line << ':' << where.column;
  out << ": ";
  out.changeColor(colour, /*Bold=*/true) << level << ": ";
  out.resetColor();
  if (level != "note")
    out.changeColor(Colour::SAVEDCOLOR, /*Bold=*/true);
  out << printable(message.str());
  out.resetColor() << '\n';
}

void printExcerpt(raw_ostream &out, const Location &where, StringRef line) {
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
  printNote(finding.fix.where, finding.fix.description, finding.fix.excerpt);
}

} // namespace

std::string printable(StringRef text) {
  std::string valid = json::isUTF8(text) ? text.str() : json::fixUTF8(text),
              shown;
  for (StringRef rest = valid; !rest.empty();) {
    StringRef character = rest.take_front(getNumBytesForUTF8(rest.front()));
    rest = rest.drop_front(character.size());
    shown += character == "\t"                              ? "  "
             : sys::unicode::columnWidthUTF8(character) < 0 ? "?"
                                                            : character;
  }
  return shown;
}

void printText(raw_ostream &out, const Result &result, bool showRemarks) {
  for (const Finding &finding : result.findings)
    if (showRemarks || finding.severity != Severity::Remark)
      printFinding(out, finding);

  std::set<std::pair<Location, std::string>> shown;
  for (const KernelRow &kernel : result.kernels)
    for (const Gap &gap : kernel.gaps)
      if (shown.emplace(gap.where, gap.reason).second)
        printHeading(out, gap.where, "note", Colour::CYAN,
                     "'" + kernel.name +
                         "' is only partly analysed: " + gap.reason);
  for (const Skipped &skipped : result.skipped)
    printHeading(out, skipped.where, "note", Colour::CYAN,
                 (skipped.kernel.empty()
                      ? ""
                      : "'" + skipped.kernel + "' was skipped: ") +
                     skipped.reason);
}

void printErrors(raw_ostream &out, const Result &result) {
  for (const Note &error : result.errors) {
    printHeading(out, error.where, "error", Colour::RED, error.message);
    printExcerpt(out, error.where, error.excerpt);
  }
}

} // namespace warptidy
