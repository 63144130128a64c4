# lit runs the files below this folder and the GoogleTest program in unit/.
# CTest runs lit and the runtime's tests.
find_package(GTest REQUIRED)

add_subdirectory(benchmarks/runtime)
add_subdirectory(runtime)
add_subdirectory(unit)
if(CMAKE_CXX_COMPILER_ID STREQUAL Clang)
  add_subdirectory(fuzz)
endif()

configure_file(lit.site.cfg.py.in lit.site.cfg.py @ONLY)
configure_file(unit/lit.site.cfg.py unit/lit.site.cfg.py COPYONLY)
find_program(POOLTIDY_LIT NAMES lit lit.py REQUIRED NO_DEFAULT_PATH
  PATHS ${LLVM_TOOLS_BINARY_DIR} ${LLVM_INSTALL_PREFIX}/build/utils/lit)
file(CREATE_LINK ${POOLTIDY_LIT} ${PROJECT_BINARY_DIR}/lit SYMBOLIC)
add_test(NAME lit COMMAND ${POOLTIDY_LIT} -sv ${CMAKE_CURRENT_BINARY_DIR}
  ${CMAKE_CURRENT_BINARY_DIR}/unit)
