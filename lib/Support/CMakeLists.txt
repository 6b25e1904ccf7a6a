warp_library(Support
  SOURCES
    Deadline.cpp JsonText.cpp LineDiff.cpp Paths.cpp ProtectedFiles.cpp SourceText.cpp Stages.cpp Text.cpp
    WriteFile.cpp)
