# The analysis: a folder for each stage.
pooltidy_use_llvm()

foreach(stage facts extract)
  if(EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/${stage}/CMakeLists.txt)
    add_subdirectory(${stage})
  endif()
endforeach()

add_library(pooltidyAnalysis STATIC
  Analysis.cpp
)
target_link_libraries(pooltidyAnalysis PUBLIC
  $<TARGET_NAME_IF_EXISTS:pooltidyFacts>)

add_subdirectory(settings)
add_subdirectory(store)
add_subdirectory(tidy)
