warp_embed(Page.inc ${CMAKE_CURRENT_SOURCE_DIR}/Page)

warp_library(Report
  SOURCES
    Changes.cpp Comparison.cpp Ranking.cpp Table.cpp
    GitHub.cpp GitLab.cpp Html.cpp Issues.cpp Json.cpp LaunchFigures.cpp
    Omissions.cpp PageData.cpp Patch.cpp Pictures.cpp Project.cpp
    Replacements.cpp Sarif.cpp ShortNames.cpp Summary.cpp Text.cpp TimeNotes.cpp
    Traces.cpp ${embedded}
  USES WarpChecks)
target_compile_definitions(WarpReport PRIVATE WARP_TIDY_VERSION="${PROJECT_VERSION}")
