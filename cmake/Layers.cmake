# Makes a library, pooltidy-FOLDER, for each argument FOLDER:BELOW,BELOW... It
# sees the headers of the folders below it and no others: each of the rest is
# shadowed by a header that stops the build.
function(pooltidy_layers)
  list(TRANSFORM ARGN REPLACE ":.*" "" OUTPUT_VARIABLE folders)
  foreach(layer IN LISTS ARGN)
    string(REGEX MATCHALL "[a-z]+" below ${layer})
    list(POP_FRONT below folder)
    file(GLOB headers CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} ${folder}/*.h)
    foreach(header IN LISTS headers)
      file(CONFIGURE OUTPUT hidden/${folder}/${header}
        CONTENT "#error ${folder}/ is not below this folder: see checks/CMakeLists.txt\n")
    endforeach()

    file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cpp)
    add_library(pooltidy-${folder} STATIC ${sources})
    target_link_libraries(pooltidy-${folder} PUBLIC pooltidyFacts)
    set_property(GLOBAL APPEND PROPERTY POOLTIDY_LAYER_SOURCES ${sources})
    set(seen_by_${folder} ${folder})
    foreach(lower IN LISTS below)
      target_link_libraries(pooltidy-${folder} PUBLIC pooltidy-${lower})
      list(APPEND seen_by_${folder} ${seen_by_${lower}})
    endforeach()

    set(hidden ${folders})
    list(REMOVE_ITEM hidden ${seen_by_${folder}})
    list(TRANSFORM hidden PREPEND ${CMAKE_CURRENT_BINARY_DIR}/hidden/)
    target_include_directories(pooltidy-${folder} BEFORE PRIVATE ${hidden})
  endforeach()
endfunction()
