# Precompiles the large headers that many of our files include, to shorten a build with Clang.
set(common_headers
  <algorithm> <chrono> <cmath> <deque> <functional> <map> <memory> <numeric> <optional> <set>
  <string> <variant> <vector>
  <llvm/ADT/DenseSet.h> <llvm/ADT/MapVector.h> <llvm/ADT/STLExtras.h> <llvm/ADT/SetVector.h>
  <llvm/ADT/StringExtras.h> <llvm/ADT/StringSet.h> <llvm/Support/Error.h>
  <llvm/Support/FileSystem.h> <llvm/Support/FormatVariadic.h> <llvm/Support/JSON.h>
  <llvm/Support/MemoryBuffer.h> <llvm/Support/Path.h>)
set(common_headersClang ${common_headers}
  <clang/AST/ASTContext.h> <clang/AST/Attr.h> <clang/AST/DeclTemplate.h> <clang/AST/ExprCXX.h>
  <clang/AST/StmtCXX.h> <clang/Basic/SourceManager.h> <clang/Frontend/CompilerInstance.h>
  <clang/Lex/Lexer.h> <clang/Sema/Sema.h>)
set(common_headersMlir ${common_headers}
  <llvm/IR/IRBuilder.h> <llvm/IR/IntrinsicInst.h> <llvm/IR/Module.h>
  <mlir/Dialect/Arith/IR/Arith.h> <mlir/Dialect/Func/IR/FuncOps.h> <mlir/Dialect/SCF/IR/SCF.h>)

# `kind` is Clang, Mlir or empty.
function(warp_use_common_headers target kind)
  if(NOT CMAKE_CXX_COMPILER_ID STREQUAL "Clang")
    return()
  endif()
  if(NOT TARGET CommonHeaders${kind})
    file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/generated/Empty.cpp CONTENT "")
    add_library(CommonHeaders${kind} OBJECT ${PROJECT_BINARY_DIR}/generated/Empty.cpp)
    target_precompile_headers(CommonHeaders${kind} PRIVATE ${common_headers${kind}})
  endif()
  target_precompile_headers(${target} REUSE_FROM CommonHeaders${kind})
endfunction()
