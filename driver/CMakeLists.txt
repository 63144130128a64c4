# The pooltidy command.
pooltidy_use_llvm()

add_executable(pooltidy
  Main.cpp
)
target_link_libraries(pooltidy PRIVATE pooltidyAnalysis clang-cpp LLVM)
set_target_properties(pooltidy PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
