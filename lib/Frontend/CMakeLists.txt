file(GLOB_RECURSE headers CONFIGURE_DEPENDS Headers/*)
set(embedded ${PROJECT_BINARY_DIR}/generated/EmbeddedHeaders.inc)
add_custom_command(OUTPUT ${embedded} DEPENDS ${headers} EmbedHeaders.cmake
  COMMAND ${CMAKE_COMMAND} -DFOLDER=${CMAKE_CURRENT_SOURCE_DIR}/Headers
    -DOUTPUT=${embedded} -P ${CMAKE_CURRENT_SOURCE_DIR}/EmbedHeaders.cmake)

warp_library(Frontend
  SOURCES
    AccessFacts.cpp BranchMarks.cpp ClangArguments.cpp Compile.cpp
    CompileDatabase.cpp Errors.cpp Includes.cpp Repairs.cpp
    Flags.cpp Generate.cpp HostExpressions.cpp HostStatements.cpp HostValue.cpp
    KernelFacts.cpp LaunchSites.cpp Nvcc.cpp SharedAttribute.cpp
    SourceFiles.cpp SourceText.cpp Spellings.cpp Toolkit.cpp UserCode.cpp
    ${embedded}
  USES WarpProfile ${CLANG_LIBRARY})

# Clang's driver finds the host's standard library from its own path.
set_source_files_properties(ClangArguments.cpp PROPERTIES COMPILE_DEFINITIONS
  "WARP_TIDY_CLANG=\"${LLVM_TOOLS_BINARY_DIR}/clang++\";WARP_TIDY_CLANG_RESOURCE_DIR=\"${CLANG_RESOURCE_DIR}\"")
