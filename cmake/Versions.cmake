# Gives SOURCE a string macro that changes with the files that match the
# patterns, so that a stored format's version cannot be forgotten.
function(pooltidy_version_from_sources source macro)
  list(TRANSFORM ARGN PREPEND ${pooltidy_SOURCE_DIR}/)
  file(GLOB files CONFIGURE_DEPENDS ${ARGN})
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${files})
  set(version ${PROJECT_VERSION})
  foreach(file IN LISTS files)
    file(SHA1 ${file} contents)
    string(SHA1 version ${version}${contents})
  endforeach()
  set_property(SOURCE ${source} APPEND PROPERTY
    COMPILE_DEFINITIONS ${macro}="${version}")
endfunction()
