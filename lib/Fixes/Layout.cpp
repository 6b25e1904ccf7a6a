//===- Layout.cpp - Pads or swizzles a shared array -----------------------===//

#include "SharedArray.h"

#include "clang/AST/TypeLoc.h"
#include "llvm/Support/FormatVariadic.h"

using namespace clang;

namespace warptidy {
namespace {

using llvm::formatv;

constexpr uint64_t BankSpan = Banks * BankBytes;

/// One access to the array, in one instance and launch.
struct Use {
  const Access *access;
  const Buffer *array;
};

/// Gives an element's new number, from its row and column and the row's length.
using Placement = llvm::function_ref<uint64_t(uint64_t row, uint64_t column,
                                              uint64_t columns)>;

/// The wavefronts of all uses, judged by their samples. A load that nvcc
/// widened falls apart if its elements no longer lie together and aligned.
double wavefronts(llvm::ArrayRef<Use> uses, Placement place) {
  double total = 0;
  for (auto [access, array] : uses) {
    uint64_t size = array->elementBytes, columns = array->extents.back();
    auto moved = [&, array = array](uint64_t address) {
      uint64_t element = (address - array->offset) / size;
      return array->offset +
             place(element / columns, element % columns, columns) * size +
             (address - array->offset) % size;
    };
    Request request = access->sample;
    bool staysWhole = true;
    for (unsigned lane = 0; lane < WarpSize; ++lane) {
      uint64_t first = request.addresses[lane];
      request.addresses[lane] = moved(first);
      for (uint64_t byte = 0;
           byte < access->bytes && isActive(request.mask, lane); byte += size)
        staysWhole &= moved(first) % access->bytes == 0 &&
                      moved(first + byte) == moved(first) + byte;
    }
    if (!staysWhole)
      request.bytes = std::min<uint64_t>(request.bytes, size & -size);
    total += access->requests * access->bytes / request.bytes *
             sharedWavefronts(request, access->kind == AccessKind::Load).count;
  }
  return total;
}

/// The expression in the declaration's last brackets.
const Expr *lastExtent(const VarDecl &variable) {
  const Expr *extent = nullptr;
  for (TypeLoc type =
           variable.getTypeSourceInfo()->getTypeLoc().getUnqualifiedLoc();
       ;) {
    auto array = type.getAsAdjusted<ArrayTypeLoc>();
    if (!array)
      return type.getType()->isArrayType() ? nullptr : extent;
    if (array.getLBracketLoc().isMacroID())
      return nullptr;
    extent = array.getSizeExpr();
    type = array.getElementLoc().getUnqualifiedLoc();
  }
}

Candidate *offerPadding(const Case &subject, const SharedArray &array,
                        const Buffer &buffer, uint64_t elements,
                        Proposal &proposal) {
  const Expr *extent = lastExtent(*array.declarations[0]);
  if (!extent)
    return nullptr;
  Editor editor(subject);
  const Expr *last = extent->IgnoreImplicit();
  const auto *binary = dyn_cast<BinaryOperator>(last);
  if (binary && binary->getOpcode() == BO_Add &&
      binary->getOperatorLoc().isFileID())
    last = binary->getRHS()->IgnoreImplicit();
  if (const auto *literal = dyn_cast<IntegerLiteral>(last);
      literal && literal->getLocation().isFileID())
    editor.replace(literal->getLocation(),
                   Twine(literal->getValue().getZExtValue() + elements));
  else if ((binary && binary->getOperatorLoc().isFileID() &&
            (binary->isAdditiveOp() || binary->isMultiplicativeOp())) ||
           editor.operand(*extent) == editor.textOf(extent->getSourceRange()))
    editor.wrap(extent->getSourceRange(), "", " + " + Twine(elements));
  else
    editor.wrap(extent->getSourceRange(), "(", ") + " + Twine(elements));
  Candidate *candidate = editor.offer(
      proposal, Safety::Safe,
      formatv("pad each row of '{0}' by {1} element{2}, from {3} to {4}",
              buffer.name, elements, elements == 1 ? "" : "s",
              buffer.extents.back(), buffer.extents.back() + elements));
  if (candidate) {
    candidate->padded = buffer.where;
    candidate->paddingElements = elements;
  }
  return candidate;
}

/// column ^ (row / rowsAlike & mask) * step
struct Swizzle {
  uint64_t rowsAlike = 1, mask = 0, step = 1;
};

/// It stays within a row if each row is a whole number of its groups.
std::optional<Swizzle> chooseSwizzle(const Case &subject,
                                     const SharedArray &array,
                                     llvm::ArrayRef<Use> uses, double now) {
  uint64_t group = BankSpan;
  for (const ArraySubscriptExpr *element : array.elements) {
    const ConstantArrayType *row = subject.ast.getAsConstantArrayType(
        element->getBase()->IgnoreParenImpCasts()->getType());
    group = row ? std::min(group, row->getZExtSize() & -row->getZExtSize()) : 0;
  }
  std::optional<Swizzle> best;
  for (uint64_t span = 2; span <= group; span *= 2)
    for (uint64_t step = 1; step < span; step *= 2)
      for (uint64_t rowsAlike = 1; rowsAlike <= 16; rowsAlike *= 2) {
        Swizzle swizzle = {rowsAlike, span / step - 1, step};
        double count = wavefronts(
            uses, [&](uint64_t row, uint64_t column, uint64_t columns) {
              return row * columns +
                     (column ^ (row / rowsAlike & swizzle.mask) * step);
            });
        if (count < now) {
          now = count;
          best = swizzle;
        }
      }
  return best;
}

bool isPlainInteger(const Expr &index, const ASTContext &ast) {
  bool readsArray = false;
  forEachStatement(const_cast<Expr *>(&index), [&](Stmt &part) {
    readsArray |= isa<ArraySubscriptExpr>(part);
  });
  return !readsArray && !index.HasSideEffects(ast) &&
         index.IgnoreImpCasts()->getType()->isIntegerType();
}

void offerSwizzle(const Case &subject, const SharedArray &array,
                  const Buffer &buffer, const Swizzle &swizzle,
                  Proposal &proposal) {
  Editor editor(subject);
  for (const ArraySubscriptExpr *element : array.elements) {
    const Expr &row = rowOf(*element), &column = *element->getIdx();
    // The row's index is evaluated twice.
    if (!isPlainInteger(row, subject.ast) ||
        !isPlainInteger(column, subject.ast) ||
        element->getRBracketLoc().isMacroID())
      editor.refuse();
    std::string key = editor.operand(row);
    if (swizzle.rowsAlike > 1)
      key += " / " + std::to_string(swizzle.rowsAlike);
    key = formatv("({0} & {1})", key, swizzle.mask);
    if (swizzle.step > 1)
      key = formatv("({0} * {1})", key, swizzle.step);
    bool isTight =
        editor.operand(column) == editor.textOf(column.getSourceRange());
    editor.wrap(column.getSourceRange(), isTight ? "" : "(",
                Twine(isTight ? "" : ")") + " ^ " + key);
  }
  editor.offer(proposal, Safety::Safe,
               formatv("XOR the column with the row in every use of '{0}', "
                       "which takes no memory",
                       buffer.name));
}

} // namespace

void changeLayout(const Case &subject, Proposal &proposal) {
  const auto *faulty = llvm::find_if(
      llvm::ArrayRef(subject.kernel.accesses), [&](const Access &access) {
        return access.site.where == subject.finding.where &&
               access.space == Space::Shared && access.excess() > 0;
      });
  if (faulty == llvm::ArrayRef(subject.kernel.accesses).end() ||
      faulty->isGather)
    return;
  const Buffer &buffer = subject.kernel.buffers[faulty->buffer];
  if (buffer.extents.size() < 2 || !buffer.where.line)
    return;
  SharedArray array = findSharedArray(subject, buffer.where);
  if (array.reliance)
    proposal.withheld = {array.reliance->where,
                         formatv("no edit is offered, since the code may rely "
                                 "on the layout of '{0}': {1}",
                                 buffer.name, array.reliance->message)};
  if (array.reliance || array.declarations.empty())
    return;

  std::vector<Use> uses;
  for (const KernelProfile &profile : subject.profiles)
    for (const Access &access : profile.accesses)
      if (const Buffer &own = profile.buffers[access.buffer];
          own.where == buffer.where && access.requests > 0 &&
          !access.isGather && own.elementBytes && own.extents.size() >= 2 &&
          own.extents.back())
        uses.push_back({&access, &own});
  auto padded = [&](uint64_t elements) {
    return wavefronts(uses,
                      [&](uint64_t row, uint64_t column, uint64_t columns) {
                        return row * (columns + elements) + column;
                      });
  };
  uint64_t best = 0;
  for (uint64_t elements = 1; elements * buffer.elementBytes < BankSpan;
       ++elements)
    if (padded(elements) < padded(best))
      best = elements;

  // A padding is tried even if it cannot help, since its proof shows whether
  // indices stay in their rows.
  Candidate *padding = offerPadding(subject, array, buffer,
                                    std::max<uint64_t>(best, 1), proposal);
  if (!padding)
    return;
  Candidate atAnyPrice = *padding;
  padding->mustKeepOccupancy = true;
  padding->isOnlyProbe = best == 0;
  if (std::optional<Swizzle> swizzle =
          chooseSwizzle(subject, array, uses, padded(0)))
    offerSwizzle(subject, array, buffer, *swizzle, proposal);
  if (best)
    proposal.candidates.push_back(atAnyPrice);
}

bool touchesPadding(const Candidate &candidate,
                    llvm::ArrayRef<KernelProfile> after) {
  for (const KernelProfile &profile : after)
    for (const Buffer &array : profile.buffers) {
      if (!candidate.paddingElements || !(array.where == candidate.padded) ||
          array.extents.empty())
        continue;
      uint64_t columns = array.extents.back();
      for (size_t byte = 0; byte < array.accessStarts.size(); ++byte)
        if (array.accessStarts[byte] && byte / array.elementBytes % columns >=
                                            columns - candidate.paddingElements)
          return true;
    }
  return false;
}

} // namespace warptidy
