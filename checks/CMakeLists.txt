# The analysis: a folder for each stage.
pooltidy_use_llvm()

add_subdirectory(facts)
add_subdirectory(extract)

# The built-in models go into the binary as string literals.
file(GLOB model_files CONFIGURE_DEPENDS models/library/*.yaml)
set(embedded_models ${CMAKE_CURRENT_BINARY_DIR}/BuiltInModels.inc)
add_custom_command(OUTPUT ${embedded_models}
  COMMAND ${CMAKE_COMMAND} "-DFILES=${model_files}" -DOUTPUT=${embedded_models}
    -P ${pooltidy_SOURCE_DIR}/cmake/Embed.cmake
  DEPENDS ${model_files} ${pooltidy_SOURCE_DIR}/cmake/Embed.cmake
  VERBATIM)

file(GLOB stage_sources CONFIGURE_DEPENDS
  link/*.cpp models/*.cpp survey/*.cpp solve/*.cpp graph/*.cpp rules/*.cpp)
add_library(pooltidyAnalysis STATIC
  Analysis.cpp ${stage_sources} ${embedded_models})
target_include_directories(pooltidyAnalysis PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
# A field that an initialiser leaves out is meant to take its default, and
# libstdc++ 12 calls a deprecated function of its own in stable_sort.
target_compile_options(pooltidyAnalysis PRIVATE
  -Wno-missing-field-initializers -Wno-deprecated-declarations)
target_link_libraries(pooltidyAnalysis PUBLIC pooltidyFacts)

add_subdirectory(settings)
add_subdirectory(store)
add_subdirectory(tidy)
