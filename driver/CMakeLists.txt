# The pooltidy command.
pooltidy_use_llvm()

add_library(pooltidyDriver STATIC
  Baseline.cpp
  Change.cpp
  Check.cpp
  Commands.cpp
  Coverage.cpp
  Database.cpp
  Dump.cpp
  Explain.cpp
  Filters.cpp
  Flags.cpp
  Index.cpp
  Installation.cpp
  Manual.cpp
  Parse.cpp
  Pools.cpp
  Project.cpp
  Run.cpp
  Selection.cpp
  Size.cpp
  Sources.cpp
  Why.cpp
  output/File.cpp
  output/Formats.cpp
  output/Html.cpp
  output/PoolPicture.cpp
  output/PoolViews.cpp
  output/Reports.cpp
  output/Results.cpp
  output/Sarif.cpp
  output/Text.cpp
  parse/Cache.cpp
  parse/Doubts.cpp
  parse/Drafts.cpp
  parse/Fit.cpp
  parse/Frontend.cpp
  parse/Influence.cpp
  parse/Lookups.cpp
  parse/Plan.cpp
  parse/Scan.cpp
  parse/SharedHeader.cpp
  parse/Sharing.cpp
  parse/Shelf.cpp
  parse/Snapshot.cpp
  parse/Templates.cpp
  parse/Trace.cpp
  parse/Watcher.cpp
  parse/Workers.cpp
  programs/Batches.cpp
  programs/Linker.cpp
  programs/LinkSteps.cpp
  programs/Reach.cpp
  programs/Solve.cpp
  programs/Symbols.cpp
  programs/Targets.cpp
)
pooltidy_version_from_sources(parse/Cache.cpp POOLTIDY_FACTS_VERSION
  checks/extract/*.cpp checks/extract/*.h checks/facts/Facts.h
  checks/store/Archive.h driver/Flags.cpp driver/parse/Cache.h
  driver/parse/Frontend.cpp)
pooltidy_version_from_sources(parse/Sharing.cpp POOLTIDY_SHARING_VERSION
  driver/parse/*.cpp driver/parse/*.h)
pooltidy_embed(pooltidyDriver Manual.cpp CheckPages.inc ../docs/checks/pool*.md)
pooltidy_embed(pooltidyDriver output/Html.cpp ReportStyle.inc output/report.css)
if(TARGET LLVMSupportLSP)
  target_sources(pooltidyDriver PRIVATE
    lsp/Analyser.cpp
    lsp/Diagnostics.cpp
    lsp/Disk.cpp
    lsp/Server.cpp
    lsp/Workspace.cpp
  )
else()
  target_sources(pooltidyDriver PRIVATE lsp/Unavailable.cpp)
endif()
target_include_directories(pooltidyDriver PUBLIC .)
target_compile_definitions(pooltidyDriver PUBLIC
  POOLTIDY_VERSION="${PROJECT_VERSION}"
  POOLTIDY_LLVM_TOOLS="${LLVM_TOOLS_BINARY_DIR}"
  POOLTIDY_CLANG_RESOURCES="${LLVM_LIBRARY_DIR}/clang/${LLVM_VERSION_MAJOR}")
# Of clang-tidy's library only the globs and NOLINT are used. Its CMake target
# would bring in a second, static copy of Clang. The self-contained command
# has only a static one; see cmake/Standalone.cmake.
target_link_libraries(pooltidyDriver PUBLIC pooltidyExtract pooltidySettings
  pooltidyStore
  INTERFACE $<TARGET_FILE:clangTidy>
  "$<$<NOT:$<BOOL:$<TARGET_PROPERTY:POOLTIDY_STANDALONE>>>:clang-cpp;LLVM>")

add_executable(pooltidy Main.cpp)
target_link_libraries(pooltidy PRIVATE pooltidyDriver)
set_target_properties(pooltidy PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
include(${PROJECT_SOURCE_DIR}/cmake/Standalone.cmake)

# Give the build tree the layout of an installed one; see Installation.h.
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/lib/pooltidy ${PROJECT_BINARY_DIR}/share/doc)
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/runtime/include
  ${PROJECT_BINARY_DIR}/lib/pooltidy/include SYMBOLIC)
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/docs
  ${PROJECT_BINARY_DIR}/share/doc/pooltidy SYMBOLIC)
