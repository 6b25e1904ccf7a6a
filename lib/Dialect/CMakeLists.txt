set(definition ${PROJECT_SOURCE_DIR}/include/warp-tidy/Dialect/Simt.td)
list(TRANSFORM LLVM_INCLUDE_DIRS PREPEND -I OUTPUT_VARIABLE includes)
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/generated)

function(generate name action)
  set(output ${PROJECT_BINARY_DIR}/generated/${name})
  add_custom_command(OUTPUT ${output} DEPENDS ${definition}
    COMMAND ${MLIR_TABLEGEN} ${action} ${includes} ${definition} -o ${output})
  set(generated ${generated} ${output} PARENT_SCOPE)
endfunction()

generate(SimtDialect.h.inc -gen-dialect-decls)
generate(SimtDialect.cpp.inc -gen-dialect-defs)
generate(SimtEnums.h.inc -gen-enum-decls)
generate(SimtEnums.cpp.inc -gen-enum-defs)
generate(SimtOps.h.inc -gen-op-decls)
generate(SimtOps.cpp.inc -gen-op-defs)

warp_library(Dialect
  HEADERS Mlir
  SOURCES IntegerFunctions.cpp RealFunctions.cpp Simt.cpp ${generated}
  USES ${MLIR_LIBRARY})
