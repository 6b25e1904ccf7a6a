warp_library(Checks
  SOURCES
    BankConflict.cpp Checks.cpp DivergentBranch.cpp DivergentLoop.cpp Judge.cpp
    LowOccupancy.cpp Reporter.cpp UncoalescedAccess.cpp Wording.cpp
  USES WarpCost)
