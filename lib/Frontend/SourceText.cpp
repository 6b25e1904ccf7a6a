//===- SourceText.cpp - Source files in any encoding ----------------------===//

#include "warp-tidy/Frontend/SourceText.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/ConvertUTF.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/MemoryBuffer.h"

using namespace llvm;

namespace warptidy {
namespace {

/// The byte-order mark that UTF-16 text without one should have had. Source is
/// mostly ASCII, so every other byte of it is zero.
StringRef missingUtf16Mark(StringRef bytes) {
  size_t zeros[2] = {};
  for (size_t i = 0; i < bytes.size(); ++i)
    zeros[i % 2] += bytes[i] == 0;
  if (zeros[1] > bytes.size() / 4 && zeros[0] < zeros[1] / 8 + 1)
    return "\xFF\xFE";
  if (zeros[0] > bytes.size() / 4 && zeros[1] < zeros[0] / 8 + 1)
    return "\xFE\xFF";
  return "";
}

/// In GBK, Big5 and Shift JIS a character's second byte can be a backslash. At
/// the end of a comment it would swallow the next line of code.
void blankTrailBackslashes(std::string &text) {
  for (size_t i = 0; i + 2 < text.size(); ++i) {
    if (isASCII(text[i]))
      continue;
    if (text[i + 1] == '\\' && (text[i + 2] == '\n' || text[i + 2] == '\r'))
      text[i + 1] = ' ';
    ++i;
  }
}

} // namespace

Expected<std::string> decodeSource(StringRef bytes) {
  auto chars = [](StringRef text) {
    return ArrayRef(text.data(), text.size());
  };
  std::string text;
  if (bytes.starts_with(StringRef("\xFF\xFE\0\0", 4)) ||
      bytes.starts_with(StringRef("\0\0\xFE\xFF", 4))) {
    if (!convertUTF32ToUTF8String(chars(bytes), text))
      return createStringError("not valid UTF-32");
  } else if (hasUTF16ByteOrderMark(chars(bytes))) {
    if (!convertUTF16ToUTF8String(chars(bytes), text))
      return createStringError("not valid UTF-16");
  } else if (!bytes.contains('\0') || missingUtf16Mark(bytes).empty() ||
             !convertUTF16ToUTF8String(
                 chars((missingUtf16Mark(bytes) + bytes).str()), text)) {
    bytes.consume_front("\xEF\xBB\xBF");
    text = bytes;
  }
  if (StringRef(text).contains('\0'))
    return createStringError("not a text file");
  if (!json::isUTF8(text))
    blankTrailBackslashes(text);
  return text;
}

Expected<std::string> readSource(StringRef path) {
  sys::fs::file_status status;
  if (std::error_code code = sys::fs::status(path, status))
    return errorCodeToError(code);
  // A pipe or a device might never end.
  if (!sys::fs::is_regular_file(status))
    return createStringError("not a regular file");
  auto buffer = MemoryBuffer::getFile(path);
  if (!buffer)
    return errorCodeToError(buffer.getError());
  return decodeSource((*buffer)->getBuffer());
}

StringRef sourceLine(StringRef text, unsigned line) {
  for (; line > 1 && !text.empty(); --line) {
    text = text.substr(text.find_first_of("\r\n"));
    if (!text.consume_front("\r\n"))
      text = text.substr(1);
  }
  return line == 1 ? text.substr(0, text.find_first_of("\r\n")) : "";
}

} // namespace warptidy
