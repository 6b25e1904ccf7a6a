//===- DeviceText.cpp - The parts of a file that a kernel's code rests on -===//

#include "warp-tidy/Frontend/DeviceText.h"

#include "warp-tidy/Frontend/Spellings.h"

#include "clang/AST/ASTContext.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Lex/Lexer.h"
#include "llvm/ADT/BitVector.h"
#include "llvm/ADT/StableHashing.h"

using namespace clang;

namespace warptidy {

DeviceText::DeviceText(const ASTContext &ast, const UserCode &code,
                       std::string text)
    : source(std::move(text)) {
  const SourceManager &sources = ast.getSourceManager();
  FileID main = sources.getMainFileID();
  // After a repair, Clang's offsets are not those of this text.
  if (!sources.getBufferData(main).starts_with(source)) {
    common = llvm::xxh3_64bits(source);
    return;
  }
  llvm::BitVector isDeviceFunction(source.size());
  for (const FunctionDecl *function : code.functions) {
    const Stmt *body = function->getBody();
    if (!body || !isDeviceCode(*function))
      continue;
    bool isPlainKernel = isKernel(*function) &&
                         body->getBeginLoc().isFileID() &&
                         body->getEndLoc().isFileID();
    auto [file, begin] = sources.getDecomposedExpansionLoc(
        isPlainKernel ? body->getBeginLoc() : function->getBeginLoc());
    auto [lastFile, end] = sources.getDecomposedLoc(
        sources.getExpansionRange(body->getEndLoc()).getEnd());
    if (file != main || lastFile != main || begin >= end ||
        end >= source.size())
      continue;
    if (isPlainKernel)
      bodies.try_emplace(end, Body{begin + 1, end})
          .first->second.kernels.insert(locateName(*function));
    else
      isDeviceFunction.set(begin, end);
  }

  Lexer lexer({}, ast.getLangOpts(), source.data(), source.data(),
              source.data() + source.size());
  bool isDirective = false, isItsName = false;
  int depth = 0;
  // Of the tokens since the last brace or semicolon. Clang drops some of nvcc's
  // attributes, which lie before a body or in a prototype.
  uint64_t head = 0;
  bool headHasAttribute = false;
  Token token;
  for (lexer.LexFromRawLexer(token); token.isNot(tok::eof);
       lexer.LexFromRawLexer(token)) {
    unsigned offset = lexer.getCurrentBufferOffset() - token.getLength();
    StringRef word = StringRef(source).substr(offset, token.getLength());
    auto next = bodies.upper_bound(offset);
    Body *body = next != bodies.end() && next->second.begin <= offset
                     ? &next->second
                     : nullptr;
    if (token.isAtStartOfLine())
      isDirective = token.is(tok::hash);
    if (isItsName) {
      depth += word.starts_with("if") - (word == "endif");
      if (body && word != "pragma")
        body->mustStay = true;
    }
    isItsName = token.isAtStartOfLine() && isDirective;
    auto add = [&](uint64_t &hash) {
      hash = llvm::stable_hash_combine(hash, llvm::xxh3_64bits(word));
    };
    if (body)
      add(body->hash);
    if (body ? isDirective && body->mustStay
             : isDirective || depth > 0 || isDeviceFunction[offset])
      add(common);
    if (body || isDirective)
      continue;
    add(head);
    headHasAttribute |= word.starts_with("__");
    if (!token.isOneOf(tok::l_brace, tok::r_brace, tok::semi))
      continue;
    if (next != bodies.end() && next->second.begin == offset + 1)
      next->second.hash = head;
    else if (headHasAttribute)
      common = llvm::stable_hash_combine(common, head);
    head = 0;
    headHasAttribute = false;
  }
}

uint64_t DeviceText::hashFor(const Location &kernel) const {
  uint64_t hash = common;
  for (const Body &body : llvm::make_second_range(bodies))
    if (body.kernels.count(kernel))
      hash = llvm::stable_hash_combine(hash, body.hash);
  return hash;
}

std::string DeviceText::withOnly(const std::set<Location> &wanted) const {
  std::string text = source;
  for (const Body &body : llvm::make_second_range(bodies))
    if (!body.mustStay &&
        llvm::none_of(body.kernels, [&](const Location &kernel) {
          return wanted.count(kernel);
        }))
      std::replace_if(
          text.begin() + body.begin, text.begin() + body.end,
          [](char c) { return c != '\n'; }, ' ');
  return text;
}

} // namespace warptidy
