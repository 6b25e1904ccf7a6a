warp_library(Analysis
  SOURCES
    Assumptions.cpp BlockGuess.cpp DataRoles.cpp Describe.cpp InstructionMix.cpp
    KernelAnalysis.cpp LaneDataflow.cpp Lanes.cpp LoopShape.cpp Memory.cpp
    Printers.cpp Program.cpp RegisterEstimate.cpp Sampling.cpp Structure.cpp
    Footprints.cpp Meetings.cpp OtherSizes.cpp SharedUse.cpp Sharing.cpp
    Tally.cpp WarpEvaluator.cpp WarpLoops.cpp
  USES WarpDialect WarpProfile)
