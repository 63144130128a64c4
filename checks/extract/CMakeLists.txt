# From Clang's AST to facts. Whoever uses it supplies Clang's libraries.
add_library(pooltidyExtract STATIC
  Extract.cpp
  Forwarding.cpp
  LowerCalls.cpp
  LowerCoroutines.cpp
  LowerObjects.cpp
  LowerOpenMP.cpp
  LowerOperators.cpp
  LowerStatements.cpp
  LowerValues.cpp
  Names.cpp
  Pruning.cpp
  Sealing.cpp
  Symbols.cpp
  Types.cpp
)
target_link_libraries(pooltidyExtract PUBLIC pooltidyFacts pooltidyAnalysis)
