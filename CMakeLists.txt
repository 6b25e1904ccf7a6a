cmake_minimum_required(VERSION 3.20)
project(warp-tidy VERSION 0.1.0 LANGUAGES C CXX)

set(CMAKE_CXX_STANDARD 17)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

option(WARP_TIDY_WERROR "Treat compiler warnings as errors" OFF)
option(WARP_TIDY_STATIC "Link LLVM into the program, where its static libraries are found" ON)
option(WARP_TIDY_TESTS "Build the tests, where GoogleTest and lit are found" ON)

include(lib/Llvm.cmake)

include_directories(include)
include_directories(SYSTEM ${LLVM_INCLUDE_DIRS} ${PROJECT_BINARY_DIR}/generated)
# libstdc++ 12 trips -Wdeprecated-declarations in its own stable_sort.
add_compile_options(-Wall -Wextra -Wno-unused-parameter
  -Wno-missing-field-initializers -Wno-deprecated-declarations -fno-exceptions)
if(NOT LLVM_ENABLE_RTTI)
  add_compile_options(-fno-rtti)
endif()
if(WARP_TIDY_WERROR)
  add_compile_options(-Werror)
endif()

include(lib/CommonHeaders.cmake)

# warp_library(NAME [HEADERS Clang|Mlir] SOURCES file... USES library...)
function(warp_library name)
  cmake_parse_arguments(ARG "" "HEADERS" "SOURCES;USES" ${ARGN})
  add_library(Warp${name} STATIC ${ARG_SOURCES})
  target_include_directories(Warp${name} PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
  target_link_libraries(Warp${name} PUBLIC ${ARG_USES} ${LLVM_LIBRARY})
  warp_use_common_headers(Warp${name} "${ARG_HEADERS}")
endfunction()

# warp_embed(NAME FOLDER): generated/NAME holds the folder's files as C++ strings.
function(warp_embed name folder)
  file(GLOB_RECURSE files CONFIGURE_DEPENDS ${folder}/*)
  set(output ${PROJECT_BINARY_DIR}/generated/${name})
  set(script ${PROJECT_SOURCE_DIR}/lib/Embed.cmake)
  add_custom_command(OUTPUT ${output} DEPENDS ${files} ${script}
    COMMAND ${CMAKE_COMMAND} -DFOLDER=${folder} -DOUTPUT=${output} -P ${script}
    VERBATIM)
  set(embedded ${output} PARENT_SCOPE)
endfunction()

add_subdirectory(lib)
add_subdirectory(tools)
if(WARP_TIDY_TESTS)
  enable_testing()
  add_subdirectory(test)
endif()
