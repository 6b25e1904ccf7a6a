warp_library(Report
  SOURCES Patch.cpp Pictures.cpp Summary.cpp Text.cpp
  USES WarpProfile)
