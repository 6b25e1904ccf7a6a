include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

# The bundle is a private copy of LLVM, which Parse/Installation.cpp looks
# for too. LLVM's libraries seek theirs in ../lib, hence the second `lib`.
set(bundle_from_program ../lib/warp-tidy/lib)
cmake_path(SET bundle NORMALIZE ${CMAKE_INSTALL_BINDIR}/${bundle_from_program})

set_target_properties(warp-tidy PROPERTIES
  INSTALL_RPATH "$ORIGIN/${bundle_from_program};${LLVM_LIBRARY_DIR}")
# Unlike RUNPATH, RPATH also serves the libraries that libraries need.
target_link_options(warp-tidy PRIVATE LINKER:--disable-new-dtags)

install(TARGETS warp-tidy EXPORT WarpTidy)
install(FILES ${PROJECT_SOURCE_DIR}/README.md TYPE DOC)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/docs TYPE DOC)
install(DIRECTORY ../action DESTINATION ${CMAKE_INSTALL_DATADIR}/warp-tidy
  USE_SOURCE_PERMISSIONS)

set(package ${CMAKE_INSTALL_DATADIR}/cmake/WarpTidy)
set(version_file ${CMAKE_CURRENT_BINARY_DIR}/WarpTidyConfigVersion.cmake)
write_basic_package_version_file(${version_file}
  COMPATIBILITY AnyNewerVersion ARCH_INDEPENDENT)
install(EXPORT WarpTidy NAMESPACE WarpTidy:: FILE WarpTidyTargets.cmake
  DESTINATION ${package})
install(DIRECTORY cmake/ DESTINATION ${package})
install(FILES ${version_file} DESTINATION ${package})

file(REAL_PATH ${CLANG_RESOURCE_DIR}/include clang_headers)
install(DIRECTORY ${clang_headers}/ DESTINATION ${bundle}/clang/include
  COMPONENT bundle EXCLUDE_FROM_ALL)

# In a bundle, the launcher takes the program's place. The program moves sideways,
# so that its way to ../lib stays the same.
add_executable(warp-tidy-launcher Launcher.cpp)
set_target_properties(warp-tidy-launcher PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
target_link_options(warp-tidy-launcher PRIVATE LINKER:--as-needed)
if(CMAKE_SYSTEM_PROCESSOR STREQUAL "x86_64")
  set(first_glibc 2.2.5)
elseif(CMAKE_SYSTEM_PROCESSOR MATCHES "^(aarch64|ppc64le)$")
  set(first_glibc 2.17)
endif()
if(first_glibc)
  target_compile_definitions(warp-tidy-launcher PRIVATE FIRST_GLIBC="${first_glibc}")
  target_link_options(warp-tidy-launcher PRIVATE LINKER:--wrap=__libc_start_main)
endif()
add_dependencies(warp-tidy warp-tidy-launcher)

set(oldest_glibc 2.28)
cmake_path(SET libexec NORMALIZE ${CMAKE_INSTALL_BINDIR}/../libexec)
install(TARGETS warp-tidy DESTINATION ${libexec} COMPONENT bundle EXCLUDE_FROM_ALL)
install(CODE "set(program [[$<TARGET_FILE:warp-tidy>]])
              set(launcher [[$<TARGET_FILE:warp-tidy-launcher>]])
              set(llvm_libraries [[${LLVM_LIBRARY_DIR}]])
              set(programs [[${CMAKE_INSTALL_BINDIR}]])
              set(oldest_glibc ${oldest_glibc})"
  COMPONENT bundle EXCLUDE_FROM_ALL)
install(SCRIPT Bundle.cmake COMPONENT bundle EXCLUDE_FROM_ALL)

set(CPACK_GENERATOR TGZ)
if(EXISTS /etc/debian_version)
  list(APPEND CPACK_GENERATOR DEB)
endif()
set(CPACK_SOURCE_GENERATOR "")
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_PROJECT_CONFIG_FILE ${CMAKE_CURRENT_SOURCE_DIR}/PackageKinds.cmake)
set(CPACK_PACKAGE_DIRECTORY ${PROJECT_BINARY_DIR})
set(CPACK_PACKAGE_FILE_NAME warp-tidy-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_PACKAGE_CONTACT "The warp-tidy project" CACHE STRING "The .deb's Maintainer field")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "linter for the performance of CUDA kernels")
set(CPACK_PACKAGE_DESCRIPTION
  "Finds warp divergence, uncoalesced access, bank conflicts and low occupancy
from source alone, with no GPU, and says what each costs and how to fix it.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# dpkg-shlibdeps cannot know of the headers that Clang reads at run time, and on
# some runs it misses libLLVM, which Debian has under two paths.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "libclang-common-${LLVM_VERSION_MAJOR}-dev, g++ | libstdc++-dev")
if(NOT TARGET StaticLlvm)
  string(APPEND CPACK_DEBIAN_PACKAGE_DEPENDS ", libllvm${LLVM_VERSION_MAJOR}")
endif()
include(CPack)

# For make_wheel.py.
file(CONFIGURE OUTPUT wheel.json @ONLY CONTENT [[{
  "cmake": "@CMAKE_COMMAND@",
  "version": "@PROJECT_VERSION@",
  "summary": "A @CPACK_PACKAGE_DESCRIPTION_SUMMARY@",
  "glibc": "@oldest_glibc@",
  "processor": "@CMAKE_SYSTEM_PROCESSOR@"
}
]])
