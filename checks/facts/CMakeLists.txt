# The facts of a translation unit. Knows nothing of Clang.
add_library(pooltidyFacts STATIC
  Dump.cpp
  Validate.cpp
)
