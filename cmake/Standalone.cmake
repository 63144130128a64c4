# The command again, from the same objects, for a machine with no LLVM. It is
# built only on request, and packaging/build.sh installs it.

find_library(POOLTIDY_STATIC_ZLIB libz.a)
find_library(POOLTIDY_STATIC_ZSTD libzstd.a)
if(NOT POOLTIDY_STATIC_ZLIB OR NOT POOLTIDY_STATIC_ZSTD)
  message(STATUS "No static zlib or zstd, so no self-contained command")
  return()
endif()

# Where LLVM has a shared library, its targets for these archives link that too.
file(GLOB archives ${LLVM_LIBRARY_DIR}/libclang[A-Z]*.a ${LLVM_LIBRARY_DIR}/libLLVM*.a)

add_executable(pooltidyStandalone EXCLUDE_FROM_ALL
  Main.cpp ${PROJECT_SOURCE_DIR}/packaging/OlderGlibc.cpp)
target_link_libraries(pooltidyStandalone PRIVATE pooltidyDriver
  "$<LINK_GROUP:RESCAN,${archives}>"
  ${POOLTIDY_STATIC_ZLIB} ${POOLTIDY_STATIC_ZSTD} ${CMAKE_DL_LIBS})
target_link_options(pooltidyStandalone PRIVATE
  -pthread -static-libstdc++ LINKER:--gc-sections)
set_target_properties(pooltidyStandalone PROPERTIES
  POOLTIDY_STANDALONE ON
  OUTPUT_NAME pooltidy
  RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/standalone)

set(only_there COMPONENT standalone EXCLUDE_FROM_ALL)
install(TARGETS pooltidyStandalone DESTINATION bin ${only_there})
install(DIRECTORY ${LLVM_LIBRARY_DIR}/clang/${LLVM_VERSION_MAJOR}/include/
  DESTINATION lib/pooltidy/clang/include ${only_there})
install(FILES ${PROJECT_SOURCE_DIR}/packaging/NOTICE
  DESTINATION share/doc/pooltidy ${only_there})
