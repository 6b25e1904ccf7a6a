warp_library(Fixes
  HEADERS Clang
  SOURCES
    Editor.cpp Fixes.cpp KernelLaunches.cpp Premises.cpp SharedArray.cpp
    Ranges/BlockBounds.cpp Ranges/Inequalities.cpp Ranges/Paths.cpp
    Ranges/Polynomial.cpp Ranges/RowBounds.cpp Ranges/ValueArithmetic.cpp
    Ranges/Values.cpp Ranges/Variables.cpp
    Drafting/Changes.cpp Drafting/Draft.cpp Drafting/Guard.cpp
    Drafting/KeptElements.cpp Drafting/LaunchDraft.cpp Drafting/Passages.cpp
    Drafting/Substitution.cpp Drafting/Team.cpp
    Rewrites/Atomics.cpp Rewrites/Barriers.cpp Rewrites/BlockSize.cpp
    Rewrites/Divisor.cpp Rewrites/FloatSuffixes.cpp Rewrites/GridStride.cpp
    Rewrites/HostMemory.cpp Rewrites/LaunchBounds.cpp Rewrites/Layout.cpp
    Rewrites/LoopToGrid.cpp Rewrites/Pitch.cpp Rewrites/Registers.cpp
    Rewrites/Regroup.cpp Rewrites/SharedOptIn.cpp Rewrites/SplitSum.cpp
    Rewrites/Tables.cpp Rewrites/SwapAxes.cpp Rewrites/Tile.cpp
    Rewrites/Transpose.cpp Rewrites/Unroll.cpp Rewrites/Vectors.cpp
    Rewrites/WarpForRow.cpp Rewrites/WideOffset.cpp
    Syntax/Effects.cpp Syntax/FunctionSyntax.cpp Syntax/Patterns.cpp
    Syntax/SharedTrips.cpp
    Written/OtherBuilds.cpp Written/WrittenCode.cpp Written/WrittenFile.cpp
  USES WarpChecks WarpFrontend)
