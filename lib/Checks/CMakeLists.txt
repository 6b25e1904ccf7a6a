warp_embed(CheckPages.inc ${PROJECT_SOURCE_DIR}/docs/checks)

warp_library(Checks
  SOURCES
    AllocationInLoop.cpp BankConflict.cpp Checks.cpp DivergentBarrier.cpp
    DivergentBranch.cpp DivergentLoop.cpp DoublePrecision.cpp Judge.cpp
    LaunchShape.cpp LocalMemory.cpp LowOccupancy.cpp ManagedWithoutPrefetch.cpp
    Reporter.cpp UncoalescedAccess.cpp UnneededShared.cpp Wording.cpp
    ${embedded}
  USES WarpCost)
