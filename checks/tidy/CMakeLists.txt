# The clang-tidy plugin. It links no LLVM library: clang-tidy has them all.
add_library(pooltidyPlugin MODULE
  Module.cpp
  UnitFindings.cpp
)
target_link_libraries(pooltidyPlugin PRIVATE
  pooltidyExtract pooltidySettings pooltidyStore)
set_target_properties(pooltidyPlugin PROPERTIES OUTPUT_NAME checks)

# What users name to --load. It loads the checks if clang-tidy's version fits.
add_library(pooltidyLoader MODULE Loader.cpp)
target_compile_definitions(pooltidyLoader PRIVATE
  POOLTIDY_CHECKS_LIBRARY="checks.so")
target_link_libraries(pooltidyLoader PRIVATE ${CMAKE_DL_LIBS})
set_target_properties(pooltidyLoader PROPERTIES OUTPUT_NAME pooltidy)
add_dependencies(pooltidyPlugin pooltidyLoader)

set_target_properties(pooltidyPlugin pooltidyLoader PROPERTIES
  PREFIX "" SUFFIX .so
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/pooltidy)
