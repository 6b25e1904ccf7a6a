//===- SourceText.cpp - Source files in any encoding ----------------------===//

#include "warp-tidy/Support/SourceText.h"

#include "warp-tidy/Support/Assert.h"
#include "warp-tidy/Support/InputLimits.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/bit.h"
#include "llvm/Support/ConvertUTF.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;

namespace warptidy {
namespace {

/// U+FEFF in units of that size.
std::string markOf(unsigned unitBytes, bool isBigEndian) {
  std::string mark = "\xFF\xFE";
  mark.resize(unitBytes);
  return isBigEndian ? std::string(mark.rbegin(), mark.rend()) : mark;
}

Expected<std::string> readUpTo(StringRef path, InputLimit limit) {
  sys::fs::file_status status;
  if (std::error_code code = sys::fs::status(path, status))
    return errorCodeToError(code);
  // A pipe or a device might never end.
  if (!sys::fs::is_regular_file(status))
    return createStringError("not a regular file");
  if (status.getSize() > limit.bytes())
    return createStringError("it is larger than " + Twine(limit.mebibytes) +
                             " MiB, the limit for " + limit.kind);
  auto buffer = MemoryBuffer::getFile(path);
  if (!buffer)
    return errorCodeToError(buffer.getError());
  return (*buffer)->getBuffer().str();
}

} // namespace

Encoding::Encoding(StringRef bytes) {
  for (unsigned size : {4U, 2U})
    for (bool isBig : {false, true})
      if (mark.empty() && bytes.starts_with(markOf(size, isBig))) {
        mark = markOf(size, isBig);
        unitBytes = size;
        isBigEndian = isBig;
      }
  if (bytes.starts_with("\xEF\xBB\xBF"))
    mark = bytes.take_front(3);
}

Expected<std::string> Encoding::decode(StringRef bytes) const {
  if (unitBytes == 1)
    return bytes.drop_front(mark.size()).str();
  std::string marked = bytes.str(), text;
  ArrayRef<char> units(marked.data(), marked.size());
  if (marked.size() % unitBytes ||
      !(unitBytes == 2 ? convertUTF16ToUTF8String(units, text)
                       : convertUTF32ToUTF8String(units, text)))
    return createStringError("not a text file: not valid UTF-%u",
                             8 * unitBytes);
  return text;
}

std::string Encoding::encode(StringRef text) const {
  if (unitBytes == 1)
    return text.str();
  std::string bytes(unitBytes * (text.size() + 1), 0);
  char *end = bytes.data();
  const UTF8 *invalid = nullptr;
  ConvertUTF8toWide(unitBytes, text, end, invalid);
  bytes.resize(end - bytes.data());
  if (isBigEndian != (endianness::native == endianness::big))
    for (size_t unit = 0; unit < bytes.size(); unit += unitBytes)
      std::reverse(&bytes[unit], &bytes[unit] + unitBytes);
  return bytes;
}

Expected<std::string> decodeSource(StringRef bytes) {
  std::string text;
  if (Error error = Encoding(bytes).decode(bytes).moveInto(text))
    return error;
  if (StringRef(text).contains('\0'))
    return createStringError(
        "not a text file: it has zero bytes. If it is UTF-16 without a "
        "byte-order mark, which nvcc refuses too, save it as UTF-8");
  return text;
}

Expected<std::string> readBytes(StringRef path) {
  return readUpTo(path, SourceLimit);
}

Expected<std::string> readInput(StringRef path, InputLimit limit) {
  Expected<std::string> bytes = readUpTo(path, limit);
  return bytes ? decodeSource(*bytes) : bytes.takeError();
}

Expected<std::string> readSource(StringRef path, const Overrides &overrides) {
  if (auto found =
          overrides.empty() ? overrides.end() : overrides.find(realPath(path));
      found != overrides.end())
    return decodeSource(found->second);
  return readInput(path, SourceLimit);
}

std::string hashOfSource(StringRef text) {
  return utohexstr(xxh3_64bits(text), /*LowerCase=*/true);
}

size_t lineOffset(StringRef text, unsigned line) {
  size_t offset = line ? 0 : StringRef::npos;
  for (; line > 1 && offset != StringRef::npos; --line) {
    offset = text.find_first_of("\r\n", offset);
    if (offset != StringRef::npos)
      offset += text.substr(offset).starts_with("\r\n") ? 2 : 1;
  }
  return offset;
}

StringRef sourceLine(StringRef text, unsigned line) {
  text = text.substr(lineOffset(text, line));
  return text.substr(0, text.find_first_of("\r\n"));
}

LineTable::LineTable(StringRef text) {
  for (size_t start = 0, step = 0; step != StringRef::npos; start += step) {
    starts.push_back(start);
    step = lineOffset(text.substr(start), 2);
  }
}

unsigned LineTable::lineAt(size_t offset) const {
  return upper_bound(starts, offset) - starts.begin();
}

size_t LineTable::startOf(unsigned line) const {
  WARP_ASSERT(line >= 1 && line <= lines(), "the text has that line");
  return starts[line - 1];
}

} // namespace warptidy
