warp_library(Hardware SOURCES Gpu.cpp Memory.cpp Occupancy.cpp)
