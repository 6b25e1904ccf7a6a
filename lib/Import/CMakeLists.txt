warp_library(Import
  SOURCES
    FoldArithmetic.cpp HoistAccesses.cpp InlineCalls.cpp InlinePtx.cpp
    Libdevice.cpp LowerLibrary.cpp MarkBranches.cpp Nvvm.cpp Placeholders.cpp
    Prepare.cpp PromoteVariables.cpp PtxParser.cpp SharedLayout.cpp Structure.cpp
    Translate.cpp TranslateArithmetic.cpp TranslateCalls.cpp
    TranslateMemory.cpp UnrollLoops.cpp WidenAccesses.cpp Wmma.cpp
  USES WarpDialect WarpProfile)
