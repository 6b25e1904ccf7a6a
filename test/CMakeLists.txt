find_package(GTest CONFIG QUIET)
find_package(Python3 QUIET COMPONENTS Interpreter)
find_file(LIT NAMES lit
  HINTS ${LLVM_TOOLS_BINARY_DIR})
if(NOT GTest_FOUND OR NOT Python3_FOUND OR NOT LIT)
  message(STATUS "The tests are left out: they need GoogleTest, Python and lit")
  return()
endif()

# Tests that need a toolkit are reported as unsupported without one.
find_path(CUDA_HEADERS cuda_occupancy.h
  HINTS ENV CUDA_PATH ENV CUDA_HOME /usr/local/cuda /opt/cuda
  PATH_SUFFIXES include)

file(GLOB unit_sources CONFIGURE_DEPENDS Unit/*.cpp)
add_executable(warp-unit-tests EXCLUDE_FROM_ALL ${unit_sources})
target_link_libraries(warp-unit-tests PRIVATE WarpConfig WarpFixes WarpReport GTest::gtest_main)
warp_use_common_headers(warp-unit-tests "")
if(CUDA_HEADERS)
  target_include_directories(warp-unit-tests SYSTEM PRIVATE ${CUDA_HEADERS})
endif()
add_executable(warp-break-edits EXCLUDE_FROM_ALL Tools/BreakEdits.cpp)
target_include_directories(warp-break-edits PRIVATE ${PROJECT_SOURCE_DIR}/lib/Engine)
target_link_libraries(warp-break-edits PRIVATE WarpEngine)
add_custom_target(test-programs DEPENDS warp-tidy warp-opt warp-unit-tests warp-break-edits)

configure_file(lit.site.cfg.py.in lit.site.cfg.py @ONLY)
add_test(NAME unit COMMAND warp-unit-tests --gtest_brief=1)
add_test(NAME lit
  COMMAND Python3::Interpreter ${LIT} -sv --no-progress-bar ${CMAKE_CURRENT_BINARY_DIR})
