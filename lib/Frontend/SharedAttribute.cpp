//===- SharedAttribute.cpp - __shared__ as nvcc accepts it ----------------===//

#include "SharedAttribute.h"

#include "clang/AST/Attr.h"
#include "clang/Sema/ParsedAttr.h"
#include "clang/Sema/Sema.h"

using namespace clang;

namespace warptidy {
namespace {

struct SharedAttribute : ParsedAttrInfo {
  SharedAttribute() {
    static constexpr Spelling Names[] = {
        {ParsedAttr::AS_GNU, "warp_tidy_shared"}};
    Spellings = Names;
  }

  AttrHandling handleDeclAttribute(Sema &sema, Decl *declaration,
                                   const ParsedAttr &parsed) const override {
    auto *variable = dyn_cast<VarDecl>(declaration);
    if (!variable || isa<ParmVarDecl>(variable))
      return AttributeNotApplied;
    variable->addAttr(CUDASharedAttr::Create(sema.Context, parsed.getRange()));
    return AttributeApplied;
  }
};

} // namespace

void registerSharedAttribute() {
  static const ParsedAttrInfoRegistry::Add<SharedAttribute> Entry(
      "warp-tidy-shared", "");
}

} // namespace warptidy
