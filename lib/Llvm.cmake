# Finds LLVM, Clang and MLIR, and sets LLVM_LIBRARY, CLANG_LIBRARY and MLIR_LIBRARY.
# The libraries are found by name: Clang's and MLIR's CMake packages demand tools that we
# never use.
find_package(LLVM 22.1 REQUIRED CONFIG HINTS /usr/lib/llvm-22/lib/cmake/llvm)
find_program(MLIR_TABLEGEN mlir-tblgen HINTS ${LLVM_TOOLS_BINARY_DIR} REQUIRED)
find_path(CLANG_RESOURCE_DIR include/__clang_cuda_runtime_wrapper.h
  HINTS ${LLVM_LIBRARY_DIR}/clang/${LLVM_VERSION_MAJOR} REQUIRED)
find_package(ZLIB REQUIRED)
find_library(ZSTD_LIBRARY zstd HINTS ${LLVM_LIBRARY_DIR})

# The cache tells one program from another by this.
add_link_options(LINKER:--build-id=sha1)

set(prefix ${LLVM_LIBRARY_DIR}/lib)
if(WARP_TIDY_STATIC AND ZSTD_LIBRARY AND EXISTS ${prefix}LLVMCore.a
   AND EXISTS ${prefix}clangSema.a AND EXISTS ${prefix}MLIRIR.a)
  # Loading the shared libraries takes longer than a whole run on an unchanged file.
  file(GLOB archives ${prefix}clang[A-Z]*.a ${prefix}MLIR*.a ${prefix}LLVM*.a)
  list(FILTER archives EXCLUDE REGEX "(Main|Test|Tidy|Fuzzer|TableGen|Tblgen)[^/]*$")
  list(JOIN archives "\"\n\"" archives)
  file(CONFIGURE OUTPUT llvm-archives.ld CONTENT "GROUP(\"@archives@\")\n" @ONLY)
  add_library(StaticLlvm INTERFACE)
  target_link_libraries(StaticLlvm INTERFACE
    ${PROJECT_BINARY_DIR}/llvm-archives.ld ZLIB::ZLIB ${ZSTD_LIBRARY} ${CMAKE_DL_LIBS} pthread rt)
  target_link_options(StaticLlvm INTERFACE -no-pie LINKER:--gc-sections,--as-needed)
  set(LLVM_LIBRARY StaticLlvm)
  set(CLANG_LIBRARY StaticLlvm)
  set(MLIR_LIBRARY StaticLlvm)
else()
  set(LLVM_LIBRARY LLVM)
  find_library(CLANG_LIBRARY clang-cpp HINTS ${LLVM_LIBRARY_DIR} REQUIRED)
  find_library(MLIR_LIBRARY MLIR HINTS ${LLVM_LIBRARY_DIR} REQUIRED)
endif()
