//===- Generate.h - From a parsed file to IR and facts --------------------===//

#ifndef WARP_TIDY_FRONTEND_GENERATE_H
#define WARP_TIDY_FRONTEND_GENERATE_H

#include "Errors.h"

#include "warp-tidy/Frontend/Compile.h"

namespace warptidy {

/// The name given to the lines that instantiate templates at the user's wish.
constexpr const char *InstancesFile = "<instances>";

/// Generates code for the kernels that no error reaches, and accounts for the
/// other kernels and for each error. `declarations` are those that the parser
/// handed out, in order.
Compiled generate(clang::CompilerInstance &compiler,
                  llvm::ArrayRef<clang::Decl *> declarations,
                  llvm::ArrayRef<CompileError> errors, const Gpu &gpu,
                  llvm::LLVMContext &context);

} // namespace warptidy

#endif
