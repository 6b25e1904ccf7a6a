//===- LowerLibrary.cpp - Replaces calls whose meaning we know ------------===//

#include "Library.h"
#include "Steps.h"

#include "llvm/IR/InstIterator.h"

using namespace llvm;

namespace warptidy {
namespace {

/// The device runtime's functions: they touch none of the kernel's arrays in a
/// way that its author could tune.
bool isRuntimeService(StringRef name) {
  return is_contained({"vprintf", "printf", "malloc", "free", "__assertfail",
                       "_Znwm", "_Znam", "_ZdlPv", "_ZdaPv"},
                      name) ||
         name.starts_with("cuda") || name.starts_with("__cuda");
}

Value *lower(IRBuilder<> &builder, CallInst &call) {
  if (call.isInlineAsm())
    return lowerInlinePtx(builder, call);
  const Function *callee = call.getCalledFunction();
  if (!callee || !callee->isDeclaration())
    return nullptr;
  StringRef name = callee->getName();
  if (name.consume_front("__nv_"))
    return lowerLibdevice(builder, call, name);
  if (name.consume_front("llvm.nvvm."))
    return lowerNvvm(builder, call, name);
  if (name == "__nvvm_reflect")
    return builder.getInt32(0);
  // Without its pointers, printf's argument block leaves no local array.
  if (isRuntimeService(name))
    return emitOpaque(builder,
                      {name.str(), Variation::ByLane, Pipe::Control, 20},
                      call.getType(), {});
  return nullptr;
}

} // namespace

void lowerLibraryCalls(Module &module, PassRunner &) {
  for (Function &function : module) {
    std::vector<CallInst *> calls;
    for (Instruction &instruction : instructions(function))
      if (auto *call = dyn_cast<CallInst>(&instruction))
        calls.push_back(call);
    for (CallInst *call : calls) {
      IRBuilder<> builder(call);
      Value *result = lower(builder, *call);
      if (!result)
        continue;
      if (!call->getType()->isVoidTy())
        call->replaceAllUsesWith(result);
      call->eraseFromParent();
    }
  }
}

} // namespace warptidy
