//===- KeptElements.h - Keeps elements in variables through a loop --------===//

#ifndef WARP_TIDY_FIXES_DRAFTING_KEPTELEMENTS_H
#define WARP_TIDY_FIXES_DRAFTING_KEPTELEMENTS_H

#include "Draft.h"

namespace warptidy {

/// An element that each trip of a loop uses at one address.
struct KeptElement {
  const clang::Expr *element = nullptr;
  const clang::ValueDecl *base = nullptr;
  bool isStored = false;
  /// The assignment just before the loop, which gives the variable its start.
  const clang::BinaryOperator *start = nullptr;
  std::string name;
};

/// The statements after the loop use the variable too, for as long as nothing
/// else can reach the element.
class KeptElements {
public:
  /// Those that the loop stores and, `withLoads`, those that it only loads.
  /// Nothing if it stores one that cannot be kept.
  static std::optional<KeptElements> in(const FunctionSyntax &syntax,
                                        const KernelProfile &kernel,
                                        const clang::Stmt &loop,
                                        bool withLoads);

  /// Puts the variables in place of the elements. It comes before the loop's
  /// block is read.
  void substitute(Draft &draft);
  /// Adds the declarations and the stores to that block. Where `condition` does
  /// not hold, a variable starts at 0.
  void declare(Draft &draft, Passages &block,
               const std::string &condition = "") const;

  /// The kept element that this use has become; null if it still goes to
  /// memory.
  const KeptElement *replacing(const clang::Expr &use) const;
  /// "'a[i]' and 'b[i]'"
  std::string list() const;

  std::vector<KeptElement> elements;

private:
  /// One for each element.
  struct Plan {
    std::vector<const clang::Expr *> uses;
    /// The store goes after this. Null if there is none, or if `last` is it.
    const clang::Stmt *storeAfter = nullptr;
    const clang::BinaryOperator *last = nullptr;
    std::string text, type, startText;
  };
  KeptElements(const FunctionSyntax &syntax, const clang::Stmt &loop)
      : syntax(&syntax), loop(&loop) {}
  void findStart(KeptElement &kept) const;
  void extend(const KeptElement &kept, Plan &plan) const;

  const FunctionSyntax *syntax;
  const clang::Stmt *loop;
  std::vector<Plan> plans;
};

} // namespace warptidy

#endif
