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

include(${pooltidy_SOURCE_DIR}/cmake/Layers.cmake)
# A field that an initialiser leaves out is meant to take its default, and
# libstdc++ 12 calls a deprecated function of its own in stable_sort.
add_compile_options(-Wno-missing-field-initializers -Wno-deprecated-declarations)
pooltidy_layers(
  models:
  link:models
  survey:link
  symbolic:link
  interpret:symbolic,survey
  solution:symbolic,survey
  threads:interpret,solution
  solve:threads
  graph:solution
  explain:graph
  rules:explain)
target_sources(pooltidy-models PRIVATE ${embedded_models})
target_include_directories(pooltidy-models PRIVATE ${CMAKE_CURRENT_BINARY_DIR})

add_library(pooltidyAnalysis STATIC Analysis.cpp)
target_link_libraries(pooltidyAnalysis PUBLIC pooltidy-solve pooltidy-rules)

add_subdirectory(settings)
add_subdirectory(store)
add_subdirectory(tidy)
