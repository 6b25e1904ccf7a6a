warp_library(Driver
  SOURCES AnalyseFile.cpp Driver.cpp GpuFile.cpp Inputs.cpp Options.cpp
    Registers.cpp Workers.cpp
  USES WarpAnalysis WarpChecks WarpFrontend WarpImport WarpReport)
set_source_files_properties(Options.cpp PROPERTIES
  COMPILE_DEFINITIONS WARP_TIDY_VERSION="${PROJECT_VERSION}")
