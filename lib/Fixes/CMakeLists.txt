warp_library(Fixes
  SOURCES
    BlockSize.cpp Editor.cpp Edits.cpp Fixes.cpp FloatSuffixes.cpp
    LaunchBounds.cpp Layout.cpp SharedArray.cpp SharedOptIn.cpp SwapAxes.cpp
    Unroll.cpp
  USES WarpFrontend)
