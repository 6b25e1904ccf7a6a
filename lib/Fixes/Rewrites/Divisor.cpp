//===- Divisor.cpp - Has the host prepare each divisor --------------------===//

#include "Drafting/LaunchDraft.h"

#include "warp-tidy/Checks/Checks.h"
#include "warp-tidy/Checks/Phrases.h"

#include "clang/AST/DeclTemplate.h"
#include "clang/Basic/SourceManager.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace clang;
using llvm::formatv;

namespace warptidy {
namespace {

constexpr llvm::StringLiteral TypeName = "FastDivisor";

/// Granlund and Montgomery's method. The sum is made in 64 bits, so it holds
/// for every unsigned dividend.
std::string defineType(const Draft &draft) {
  std::string prepare = draft.braced(
      "explicit FastDivisor(unsigned divisor) : value(divisor)",
      draft.braced("while ((1ull << shift) < divisor)", "shift++;") + "\n" +
          draft.braced("if (divisor != 0)",
                       "multiplier = (((1ull << shift) - divisor) << 32) / "
                       "divisor + 1;"));
  std::string quotient = draft.braced(
      "template <typename T>\n__device__ T quotient(T n) const",
      "return (__umulhi(n, multiplier) + (unsigned long long)n) >> shift;");
  std::string remainder =
      draft.braced("template <typename T>\n__device__ T remainder(T n) const",
                   "return n - quotient(n) * value;");
  return "// Divides numbers that are not negative, by a product and a "
         "shift.\n" +
         draft.braced("struct FastDivisor",
                      "unsigned value, multiplier = 0, shift = 0;\n\n" +
                          prepare + "\n" + quotient + "\n" + remainder) +
         ";\n";
}

/// Above the first of the file's kernels, so that the others can use it too.
void addType(const Case &subject, Draft &draft) {
  if (subject.unit.written().hasWord(TypeName))
    return;
  const SourceManager &sources = subject.ast.getSourceManager();
  auto written = [](const FunctionDecl *function) -> const Decl * {
    if (const FunctionTemplateDecl *pattern = function->getPrimaryTemplate())
      return pattern;
    return function;
  };
  const Decl *first = written(&draft.syntax.function);
  for (const FunctionDecl *function : subject.code.functions)
    if (const Decl *other = written(function);
        isKernel(*function) &&
        other->getLexicalDeclContext() == first->getLexicalDeclContext() &&
        sources.isWrittenInSameFile(other->getLocation(),
                                    first->getLocation()) &&
        other->getLocation() < first->getLocation())
      first = other;
  if (isa<LinkageSpecDecl>(first->getLexicalDeclContext()))
    draft.refuse();
  draft.insertAbove(*first, defineType(draft));
}

/// Arguments are taken to be sizes.
bool mayBeNegative(const FunctionSyntax &syntax, const BinaryOperator &site) {
  Sources sources = syntax.sourcesOf(*site.getLHS());
  return site.getType()->isSignedIntegerType() &&
         (sources.subtracts || sources.hasLoads);
}

/// `x % s`, where `s` is a power of two that a loop doubles or halves.
void useMasks(const Case &subject, const FunctionSyntax &syntax,
              ArrayRef<const BinaryOperator *> sites, Proposal &proposal) {
  Draft draft(subject.unit, syntax);
  for (const BinaryOperator *site : sites) {
    if (site->getOpcode() != BO_Rem)
      return;
    draft.replace(*site, formatv("({0} & ({1} - 1))",
                                 draft.text(*site->getLHS(), Binding::Operand),
                                 draft.text(*site->getRHS(), Binding::Term)));
  }
  draft.offer(proposal, "take the remainder with a mask", {.needsRun = true});
}

} // namespace

void prepareDivisors(const Case &subject, Proposal &proposal) {
  const FunctionDecl *kernel = definitionOf(subject);
  if (!kernel)
    return;
  FunctionSyntax syntax(*kernel);
  std::vector<const BinaryOperator *> sites, masks;
  forEachPart(syntax.body, [&](const Stmt &part) {
    const auto *site = dyn_cast<BinaryOperator>(&part);
    if (!site || !llvm::is_contained({BO_Div, BO_Rem}, site->getOpcode()) ||
        mayBeNegative(syntax, *site))
      return;
    Location where =
        locate(subject.ast.getSourceManager(), site->getOperatorLoc());
    Span span =
        locateSpan(subject.ast.getSourceManager(), site->getSourceRange());
    auto division =
        llvm::find_if(subject.kernel.divisions, [&](const Division &one) {
          return one.site.where == where || one.site.where == span.first;
        });
    // The compiler works `x / d` and `x % d` out together, so only one is
    // known.
    if (division != subject.kernel.divisions.end() && division->isPowerOfTwo)
      masks.push_back(site);
    else if (Sources sources = syntax.sourcesOf(*site->getRHS());
             site->getType()->isIntegerType() && sources.indices.empty() &&
             !sources.hasLoads && !sources.variables.empty() &&
             !site->getRHS()->isIntegerConstantExpr(subject.ast) &&
             !syntax.sourcesOf(*site->getLHS()).indices.empty())
      sites.push_back(site);
  });
  if (!masks.empty() && StringRef(subject.finding.cause).starts_with(MaskCause))
    return useMasks(subject, syntax, masks, proposal);

  Draft draft(subject.unit, syntax);
  std::vector<std::pair<const Expr *, std::string>> divisors;
  std::vector<std::string> parameters, names;
  for (const BinaryOperator *site : sites) {
    const Expr *divisor = site->getRHS();
    if (subject.ast.getTypeSize(site->getType()) != 32 ||
        !subject.ast.hasSameUnqualifiedType(bare(site->getLHS())->getType(),
                                            site->getType()))
      return;
    auto known = llvm::find_if(divisors, [&](const auto &other) {
      return isSame(subject.ast, *other.first, *divisor);
    });
    if (known == divisors.end()) {
      SmallVector<StringRef> words = {"by"};
      forEachPart(*divisor, [&](const Stmt &part) {
        if (const auto *name = dyn_cast<DeclRefExpr>(&part))
          words.push_back(name->getDecl()->getName());
      });
      known = divisors.insert(known, {divisor, draft.freshName(words)});
      parameters.push_back((TypeName + " " + known->second).str());
    }
    names.push_back(known->second);
  }
  if (sites.empty() || draft.hasOtherVersions(syntax.body))
    return;
  changeLaunches(subject, draft, [&](LaunchText &launch) {
    for (const Expr *divisor : llvm::make_first_range(divisors))
      launch.addedArguments.push_back(
          formatv("{0}({1})", TypeName,
                  atLaunch(draft, launch, *divisor, Binding::Choice)));
  });
  // The inner ones first, since an outer one's text holds theirs.
  for (auto [site, name] :
       llvm::zip(llvm::reverse(sites), llvm::reverse(names)))
    draft.replace(
        *site, formatv("{0}.{1}({2})", name,
                       site->getOpcode() == BO_Div ? "quotient" : "remainder",
                       draft.text(*bare(site->getLHS()))));
  addParameters(draft, parameters);
  addType(subject, draft);
  offerWithLaunches(subject, draft, proposal,
                    "have the host prepare a multiplier and a shift for each "
                    "divisor, which holds for dividends that are not negative",
                    {.needsRun = true});
}

} // namespace warptidy
