# Facts and reports in files. Knows nothing of Clang.
add_library(pooltidyStore STATIC
  Index.cpp
  Stored.cpp
)
target_link_libraries(pooltidyStore PUBLIC pooltidyFacts)
pooltidy_version_from_sources(Index.cpp POOLTIDY_INDEX_VERSION
  checks/Report.h checks/store/Archive.h checks/store/Index.h)
