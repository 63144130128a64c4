# The clang-tidy plugin. It links no LLVM library: clang-tidy has them all.
add_library(pooltidyPlugin MODULE
  Module.cpp
  UnitFindings.cpp
)
target_link_libraries(pooltidyPlugin PRIVATE
  pooltidyExtract pooltidySettings pooltidyStore)
set_target_properties(pooltidyPlugin PROPERTIES
  OUTPUT_NAME pooltidy PREFIX "" SUFFIX .so
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/pooltidy)
