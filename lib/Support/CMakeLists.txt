warp_library(Support
  SOURCES
    JsonText.cpp LineDiff.cpp Paths.cpp ProtectedFiles.cpp SourceText.cpp Stages.cpp Text.cpp
    WriteFile.cpp)
