# Lets SOURCE, of TARGET, include NAME: a string literal for each of the files
# that match the patterns.
function(pooltidy_embed target source name)
  file(GLOB files CONFIGURE_DEPENDS ${ARGN})
  set(script ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/Embed.cmake)
  set(output ${CMAKE_CURRENT_BINARY_DIR}/${name})
  add_custom_command(OUTPUT ${output}
    COMMAND ${CMAKE_COMMAND} "-DFILES=${files}" -DOUTPUT=${output} -P ${script}
    DEPENDS ${files} ${script}
    VERBATIM)
  target_sources(${target} PRIVATE ${output})
  set_property(SOURCE ${source} APPEND PROPERTY
    INCLUDE_DIRECTORIES ${CMAKE_CURRENT_BINARY_DIR})
endfunction()
