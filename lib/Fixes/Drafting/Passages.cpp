//===- Passages.cpp - Reads and writes the statements of a block ----------===//

#include "Draft.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/StmtCXX.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Lex/Lexer.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace warptidy {
namespace {

/// It starts a line that keeps its own indentation, as a directive does.
constexpr char Fixed = '\1';

size_t lineStart(StringRef text, size_t offset) {
  return text.take_front(offset).rfind('\n') + 1;
}

bool startsLine(StringRef text, size_t offset) {
  return text.slice(lineStart(text, offset), offset).trim().empty();
}

StringRef indentationAt(StringRef text, size_t offset) {
  return text.substr(lineStart(text, offset)).take_while([](char c) {
    return c == ' ' || c == '\t';
  });
}

/// Past the spaces and the comment that end the line, if nothing else does.
size_t withComment(StringRef text, size_t offset) {
  StringRef rest = text.slice(offset, text.find_first_of("\r\n", offset)),
            word = rest.trim();
  return word.empty() || (word.starts_with("//") && !word.ends_with("\\")) ||
                 (word.starts_with("/*") && word.find("*/") + 2 == word.size())
             ? offset + rest.size()
             : offset;
}

std::string mapLines(StringRef text,
                     llvm::function_ref<std::string(StringRef)> change) {
  return llvm::join(llvm::map_range(llvm::split(text, '\n'), change), "\n");
}

std::string withoutIndentation(StringRef text, StringRef indentation) {
  return mapLines(text, [&](StringRef line) {
    return line.empty() || (!line.trim().empty() && !line.starts_with("#") &&
                            line.consume_front(indentation))
               ? line.str()
               : Fixed + line.str();
  });
}

std::string withIndentation(StringRef text, StringRef indentation) {
  return mapLines(text, [&](StringRef line) {
    return line.empty() || line.consume_front(StringRef(&Fixed, 1))
               ? line.str()
               : (indentation + line).str();
  });
}

std::vector<std::string> commentsIn(const std::string &text,
                                    const LangOptions &language) {
  Lexer lexer(SourceLocation(), language, text.data(), text.data(),
              text.data() + text.size());
  lexer.SetCommentRetentionState(true);
  std::vector<std::string> comments;
  Token token;
  for (lexer.LexFromRawLexer(token); token.isNot(tok::eof);
       lexer.LexFromRawLexer(token))
    if (token.is(tok::comment))
      comments.emplace_back(lexer.getBufferLocation() - token.getLength(),
                            token.getLength());
  return comments;
}

bool needsSemicolon(const Stmt &statement) {
  if (const auto *branch = dyn_cast<IfStmt>(&statement))
    return needsSemicolon(*unattributed(branch->getElse() ? branch->getElse()
                                                          : branch->getThen()));
  if (const Stmt *body = bodyOfLoop(statement))
    return needsSemicolon(*unattributed(body));
  if (const auto *loop = dyn_cast<CXXForRangeStmt>(&statement))
    return needsSemicolon(*loop->getBody());
  return isa<Expr, ReturnStmt, BreakStmt, ContinueStmt, DoStmt, AsmStmt>(
      statement);
}

} // namespace

Passages::iterator passageOf(Passages &passages, const Stmt *statement) {
  return llvm::find_if(passages, [&](const Passage &passage) {
    return passage.statement == statement;
  });
}

std::string joined(ArrayRef<Passage> passages) {
  return llvm::join(llvm::map_range(passages,
                                    [](const Passage &passage) {
                                      return passage.lead + passage.text;
                                    }),
                    "\n");
}

void Draft::learnStyle() {
  llvm::SaveAndRestore kept(isVoid);
  std::optional<Extent> body = find(syntax.body.getSourceRange()),
                        first = syntax.body.body_empty()
                                    ? std::nullopt
                                    : findStatement(
                                          *statementsOf(syntax.body).front());
  if (!body || !first)
    return;
  StringRef text = body->file->text, inner = indentationAt(text, first->begin);
  if (inner.consume_front(indentationAt(text, body->end - 1)) && !inner.empty())
    indent = inner;
  int breaks = 0;
  forEachPart(syntax.body, [&](const Stmt &part) {
    if (std::optional<Extent> brace =
            isa<CompoundStmt>(part) && &part != &syntax.body
                ? find(part.getBeginLoc())
                : std::nullopt)
      breaks += startsLine(brace->file->text, brace->begin) ? 1 : -1;
  });
  breaksBeforeBrace = breaks > 0;
}

std::optional<Draft::Extent> Draft::findStatement(const Stmt &statement) {
  std::optional<Extent> extent = find(statement.getSourceRange());
  if (!extent || !needsSemicolon(statement))
    return extent;
  StringRef rest = StringRef(extent->file->text).substr(extent->end).ltrim();
  if (!rest.starts_with(";"))
    refuse();
  extent->end =
      extent->file->text.size() - rest.drop_front(!rest.empty()).size();
  return extent;
}

std::string Draft::lines(const Stmt &statement) {
  std::optional<Extent> extent = findStatement(statement);
  if (!extent)
    return "";
  StringRef indentation = indentationAt(extent->file->text, extent->begin);
  return withoutIndentation(indentation.str() + text(*extent), indentation);
}

/// That of the body's statements.
std::string Draft::indentationIn(const Stmt &body, const Extent &extent) {
  StringRef source = extent.file->text;
  for (const Stmt *statement : statementsOf(body))
    if (std::optional<Extent> own = findStatement(*statement);
        own && startsLine(source, own->begin))
      return indentationAt(source, own->begin).str();
  return indentationAt(source, extent.begin).str() + indent;
}

Passages Draft::read(const Stmt &body) {
  std::optional<Extent> whole = findStatement(body);
  Passages passages;
  if (!whole)
    return passages;
  StringRef source = whole->file->text;
  std::string indentation = indentationIn(body, *whole);
  size_t done = isa<CompoundStmt>(body) ? withComment(source, whole->begin + 1)
                                        : whole->begin;
  for (const Stmt *statement : statementsOf(body)) {
    std::optional<Extent> own = findStatement(*statement);
    if (!own || own->file != whole->file || own->begin < done) {
      refuse();
      return {};
    }
    // All up to the statement's own line leads it.
    size_t line = std::max(lineStart(source, own->begin), done);
    std::string lead = text({own->file, done, line});
    own->end = withComment(source, own->end);
    std::string first = text({own->file, line, own->end});
    passages.push_back(
        {withoutIndentation(line == done
                                ? indentation + StringRef(first).ltrim().str()
                                : first,
                            indentation),
         statement,
         withoutIndentation(
             StringRef(lead).substr(StringRef(lead).starts_with("\n")),
             indentation)});
    done = own->end;
  }
  return passages;
}

/// A lost comment goes above its statement, or above the next that is left.
void Draft::keepComments(const Stmt &body, Passages &passages,
                         StringRef movedOut) {
  std::string kept = joined(passages) + movedOut.str(), lost;
  for (const Passage &old : read(body)) {
    for (StringRef comment :
         commentsIn(old.lead + old.text, syntax.ast.getLangOpts()))
      // The lines of a long comment may have moved sideways.
      if (!StringRef(kept).contains(comment.split('\n').first.rtrim()))
        lost += comment.str() + "\n";
    if (auto own = passageOf(passages, old.statement); own != passages.end()) {
      size_t place = std::min(own->lead.find('#'), own->lead.size());
      own->lead.insert(lineStart(own->lead, place), std::exchange(lost, ""));
    }
  }
  if (!passages.empty())
    passages.back().lead.insert(0, lost);
}

void Draft::write(const Stmt &body, Passages passages, StringRef movedOut) {
  keepComments(body, passages, movedOut);
  std::optional<Extent> whole = findStatement(body);
  std::vector<const Stmt *> statements = statementsOf(body);
  std::optional<Extent> last =
      statements.empty() ? std::nullopt : findStatement(*statements.back());
  if (!whole || !last)
    return refuse();
  StringRef source = whole->file->text;
  std::string inner =
      "\n" + withIndentation(joined(passages), indentationIn(body, *whole));
  size_t end = withComment(source, last->end);
  if (isa<CompoundStmt>(body)) {
    if (!source.slice(end, whole->end).contains('\n')) {
      inner += "\n" + indentationAt(source, whole->begin).str();
      end = whole->end - 1;
    }
    return replace({whole->file, withComment(source, whole->begin + 1), end},
                   inner);
  }
  size_t head = source.take_front(whole->begin).rtrim().size();
  StringRef above = source.slice(lineStart(source, head), head);
  const Stmt *owner = syntax.parentOf(body);
  std::optional<Extent> start =
      owner ? find(owner->getBeginLoc()) : std::nullopt;
  if (!start || above.contains("//") || above.contains('#'))
    return refuse();
  std::string outer = "\n" + indentationAt(source, start->begin).str();
  replace({whole->file, head, end},
          (breaksBeforeBrace ? outer : " ") + "{" + inner + outer + "}");
}

void Draft::insertAbove(const Decl &declaration, StringRef lines) {
  std::optional<Extent> extent = find(
      syntax.ast.getSourceManager().getExpansionLoc(declaration.getBeginLoc()));
  if (!extent || !startsLine(extent->file->text, extent->begin))
    return refuse();
  StringRef source = extent->file->text;
  size_t start = lineStart(source, extent->begin);
  while (start > 0) {
    size_t above = lineStart(source, start - 1);
    StringRef line = source.slice(above, start).trim();
    if (line.ends_with("*/"))
      above = lineStart(source, source.take_front(start).rfind("/*"));
    if (!source.substr(above).ltrim(" \t").starts_with("/"))
      break;
    start = above;
  }
  replace({extent->file, start, start},
          withIndentation(lines, indentationAt(source, extent->begin)) + "\n");
}

std::string Draft::indented(StringRef text) const {
  return mapLines(text, [&](StringRef line) {
    return line.empty() || line[0] == Fixed ? line.str() : indent + line.str();
  });
}

std::string Draft::braced(const Twine &head, const Twine &body) const {
  std::string lines = body.str();
  StringRef inside = lines;
  // No empty line follows the brace.
  while (inside.contains('\n') &&
         inside.split('\n').first.trim("\1 \t").empty())
    inside = inside.split('\n').second;
  return (head + (breaksBeforeBrace ? "\n{\n" : " {\n") + indented(inside) +
          "\n}")
      .str();
}

std::string Draft::withElse(const Twine &head, const Twine &body,
                            const Twine &otherwise) const {
  return braced(head, body) + (breaksBeforeBrace ? "\n" : " ") +
         braced("else", otherwise);
}

} // namespace warptidy
