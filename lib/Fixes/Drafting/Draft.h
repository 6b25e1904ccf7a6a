//===- Draft.h - New text for a function, in its own style ----------------===//

#ifndef WARP_TIDY_FIXES_DRAFTING_DRAFT_H
#define WARP_TIDY_FIXES_DRAFTING_DRAFT_H

#include "Syntax/FunctionSyntax.h"

#include "llvm/ADT/StringSet.h"

namespace warptidy {

/// A statement of a block that is being written anew. Its text has no
/// indentation of the block's, and no line end after it.
struct Passage {
  std::string text;
  /// Null for new text.
  const clang::Stmt *statement = nullptr;
  /// The comments, pragmas and empty lines above it, with their line ends.
  std::string lead;
  /// For new text: it declares variables, or it changes memory.
  bool declares = false, stores = false;
};
using Passages = std::vector<Passage>;

Passages::iterator passageOf(Passages &passages, const clang::Stmt *statement);
std::string joined(llvm::ArrayRef<Passage> passages);

/// How tightly an expression's text must hold together.
enum class Binding { Choice, Conjunct, Term, Factor, Operand };

/// Unlike an Editor's, its changes nest: the text that it gives for some code
/// has the changes that were made inside it. Text that lies in a macro voids
/// the whole draft.
class Draft {
public:
  Draft(const TranslationUnit &unit, const FunctionSyntax &syntax);

  std::string text(clang::SourceRange range);
  std::string text(const clang::Stmt &code);
  /// In parentheses, if it binds less tightly.
  std::string text(const clang::Expr &expression, Binding binding);
  /// As it would be with those parts replaced. The draft does not change.
  std::string textWith(const clang::Stmt &code,
                       const std::map<const clang::Expr *, std::string> &parts);
  /// A statement's text as a Passage has it.
  std::string lines(const clang::Stmt &statement);
  /// The user's own name for the type of a variable or an element.
  std::string typeOf(const clang::Expr &place);
  std::string typeOf(const clang::DeclaratorDecl &declared,
                     clang::QualType part);

  void replace(clang::SourceRange range, const llvm::Twine &text);
  void replace(const clang::Stmt &code, const llvm::Twine &text);
  /// The lines go above the declaration, and above its comment.
  void insertAbove(const clang::Decl &declaration, llvm::StringRef lines);

  /// A block's statements. `write` adds braces to a body that has none. It puts
  /// back each comment that is neither in `passages` nor `movedOut`.
  Passages read(const clang::Stmt &body);
  void write(const clang::Stmt &body, Passages passages,
             llvm::StringRef movedOut = "");

  /// `head { body }`, over several lines.
  std::string braced(const llvm::Twine &head, const llvm::Twine &body) const;
  std::string withElse(const llvm::Twine &head, const llvm::Twine &body,
                       const llvm::Twine &otherwise) const;
  std::string indented(llvm::StringRef text) const;

  /// One that the function does not have yet: `a_tile` or `aTile`.
  std::string freshName(llvm::ArrayRef<llvm::StringRef> words);
  bool isFree(llvm::StringRef name) const;

  /// Whether another build, or another instance, has other code there.
  bool hasOtherVersions(const clang::Stmt &code) const;

  void refuse() { isVoid = true; }
  bool isRefused() const { return isVoid; }
  /// Adds the edit to `proposal`, as one to review, unless it is void.
  Candidate *offer(Proposal &proposal, const llvm::Twine &description,
                   EditScope scope) const;

  const TranslationUnit &unit;
  const FunctionSyntax &syntax;

private:
  struct File {
    std::string text;
    /// By their ranges, which do not overlap.
    std::map<std::pair<size_t, size_t>, std::string> changes;
  };
  struct Extent {
    File *file = nullptr;
    size_t begin = 0, end = 0;
  };
  std::optional<Extent> find(clang::SourceRange range);
  /// With its semicolon.
  std::optional<Extent> findStatement(const clang::Stmt &statement);
  std::string text(const Extent &extent);
  void replace(const Extent &extent, llvm::StringRef text);
  std::string indentationIn(const clang::Stmt &body, const Extent &extent);
  void keepComments(const clang::Stmt &body, Passages &passages,
                    llvm::StringRef movedOut);
  void learnStyle();

  std::map<std::string, File> files;
  std::string indent = "    ";
  bool breaksBeforeBrace = false, usesCamelCase = false;
  llvm::StringSet<> names;
  bool isVoid = false;
};

} // namespace warptidy

#endif
