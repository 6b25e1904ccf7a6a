# At install time, puts `launcher` in the folder `programs`, and the libraries that
# `program` loads in ../lib/warp-tidy. The loader and the C and C++ libraries go in a
# folder of their own, which the launcher uses only on a system older than this one.
cmake_policy(VERSION 3.20...3.25)
file(GET_RUNTIME_DEPENDENCIES
  EXECUTABLES "${program}"
  DIRECTORIES "${llvm_libraries}"
  RESOLVED_DEPENDENCIES_VAR libraries
  # Debian reaches libLLVM by two paths, which CMake takes for a conflict.
  CONFLICTING_DEPENDENCIES_PREFIX twice)
foreach(name IN LISTS twice_FILENAMES)
  list(GET twice_${name} 0 library)
  list(APPEND libraries "${library}")
endforeach()

# An old system's name services and preloaded libraries ask for these, and its own
# would not work with another libc.
set(libc "${libraries}")
list(FILTER libc INCLUDE REGEX "/libc\\.so[^/]*$")
cmake_path(GET libc PARENT_PATH folder)
file(GLOB companions "${folder}/libdl.so.?" "${folder}/libpthread.so.?"
  "${folder}/libresolv.so.?" "${folder}/librt.so.?" "${folder}/libutil.so.?")
list(APPEND libraries ${companions})
list(REMOVE_DUPLICATES libraries)

cmake_path(ABSOLUTE_PATH programs BASE_DIRECTORY "${CMAKE_INSTALL_PREFIX}/")
cmake_path(GET programs PARENT_PATH prefix)
set(bundle "${prefix}/lib/warp-tidy")

# CMake would keep the program here if the two were made in the same second.
file(REMOVE "$ENV{DESTDIR}${programs}/warp-tidy")
file(INSTALL DESTINATION "${programs}" TYPE PROGRAM RENAME warp-tidy FILES "${launcher}")

set(origins "${llvm_libraries}/libLLVMCore.a")
foreach(library IN LISTS libraries)
  # Each goes under the name that is asked for, in place of a chain of links.
  cmake_path(GET library FILENAME name)
  file(REAL_PATH "${library}" file)
  list(APPEND origins "${library}" "${file}")
  if(name MATCHES "^ld(-linux|64)")
    file(INSTALL DESTINATION "${bundle}/runtime" TYPE PROGRAM RENAME warp-tidy-ld.so
      FILES "${file}")
  elseif(name MATCHES "^lib(c|m|dl|rt|pthread|resolv|util|gcc_s|stdc\\+\\+)\\.so")
    file(INSTALL DESTINATION "${bundle}/runtime" TYPE FILE RENAME "${name}" FILES "${file}")
  else()
    file(INSTALL DESTINATION "${bundle}/lib" TYPE FILE RENAME "${name}" FILES "${file}")
  endif()
endforeach()

# Debian says whose each file is, and on what terms.
find_program(dpkg_query dpkg-query)
if(dpkg_query)
  execute_process(COMMAND "${dpkg_query}" --search ${origins} OUTPUT_VARIABLE owners ERROR_QUIET)
  string(REGEX MATCHALL "\n[^ \n]+: " packages "\n${owners}")
  list(TRANSFORM packages REPLACE "^\n|: $" "")
  list(REMOVE_DUPLICATES packages)
  foreach(package IN LISTS packages)
    execute_process(COMMAND "${dpkg_query}" --show
      "--showformat=\${source:Package}_\${source:Version}" "${package}" OUTPUT_VARIABLE source)
    string(REGEX REPLACE "_[0-9]+:" "_" source "${source}")
    string(REGEX REPLACE ":.*" "" package "${package}")
    if(EXISTS "/usr/share/doc/${package}/copyright")
      file(REAL_PATH "/usr/share/doc/${package}/copyright" file)
      file(INSTALL DESTINATION "${bundle}/licences" TYPE FILE RENAME "${source}" FILES "${file}")
    endif()
  endforeach()
  file(GLOB texts /usr/share/common-licenses/Apache-2.0 /usr/share/common-licenses/*GPL-[23]*)
  file(INSTALL DESTINATION "${bundle}/licences" TYPE FILE FILES ${texts})
endif()

set(prefix "$ENV{DESTDIR}${prefix}")
set(launcher "$ENV{DESTDIR}${programs}/warp-tidy")
include("${CMAKE_CURRENT_LIST_DIR}/CheckVersions.cmake")
