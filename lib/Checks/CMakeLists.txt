warp_library(Checks
  SOURCES
    BankConflict.cpp Checks.cpp DivergentBranch.cpp DivergentLoop.cpp
    LowOccupancy.cpp Reporter.cpp UncoalescedAccess.cpp Wording.cpp Workload.cpp
  USES WarpProfile)
