//===- SourceText.h - Source files in any encoding ------------------------===//

#ifndef WARP_TIDY_FRONTEND_SOURCETEXT_H
#define WARP_TIDY_FRONTEND_SOURCETEXT_H

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"

#include <string>

namespace warptidy {

/// Turns a file's bytes into text that Clang reads as the author meant it:
/// UTF-16 and UTF-32 become UTF-8, and a byte-order mark goes. Other encodings
/// pass through. Fails if the bytes are not text.
llvm::Expected<std::string> decodeSource(llvm::StringRef bytes);

/// Reads and decodes a file. The error does not repeat the path.
llvm::Expected<std::string> readSource(llvm::StringRef path);

/// One line of `text`, counted from 1, without its line end.
llvm::StringRef sourceLine(llvm::StringRef text, unsigned line);

} // namespace warptidy

#endif
