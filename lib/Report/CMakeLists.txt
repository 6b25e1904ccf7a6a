warp_library(Report SOURCES Summary.cpp Text.cpp USES WarpProfile)
