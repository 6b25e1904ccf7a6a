warp_library(Driver
  SOURCES AnalyseFile.cpp Driver.cpp Fixing.cpp GpuFile.cpp Inputs.cpp
    Options.cpp Pipeline.cpp Prover.cpp Registers.cpp Workers.cpp
  USES WarpAnalysis WarpChecks WarpFixes WarpFrontend WarpImport WarpReport)
set_source_files_properties(Options.cpp PROPERTIES
  COMPILE_DEFINITIONS WARP_TIDY_VERSION="${PROJECT_VERSION}")
