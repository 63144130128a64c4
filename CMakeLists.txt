cmake_minimum_required(VERSION 3.25)
file(STRINGS runtime/version.txt version)
project(pooltidy VERSION ${version} LANGUAGES CXX
  DESCRIPTION "Finds thread-pool misuse in C++")

add_subdirectory(runtime)

# A project that fetches pooltidy wants the runtime, which needs no LLVM.
option(POOLTIDY_BUILD_TOOLS "Build the command and the clang-tidy plugin"
  ${PROJECT_IS_TOP_LEVEL})
option(POOLTIDY_BUILD_TESTS "Build the tests" OFF)
option(POOLTIDY_WERROR "Treat compiler warnings as errors" OFF)
option(POOLTIDY_UNITY_BUILD "Compile several sources at a time" ON)
set(POOLTIDY_LLVM_VERSION 22 CACHE STRING "The major version of LLVM to use")

if(NOT POOLTIDY_BUILD_TOOLS)
  return()
endif()

include(cmake/LLVM.cmake)
if(NOT Clang_FOUND)
  message(WARNING "Clang ${POOLTIDY_LLVM_VERSION} was not found, so only the "
    "runtime is configured. './dev build' installs it; or set Clang_DIR.")
  return()
endif()

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "The kind of build" FORCE)
endif()
string(REPLACE -O3 -O2 CMAKE_CXX_FLAGS_RELEASE "${CMAKE_CXX_FLAGS_RELEASE}")
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_COMPILE_WARNING_AS_ERROR ${POOLTIDY_WERROR})
add_compile_options(-Wall -Wextra)

include(cmake/Embedding.cmake)
include(cmake/Versions.cmake)
add_subdirectory(checks)
add_subdirectory(driver)
include(cmake/Package.cmake)

if(POOLTIDY_BUILD_TESTS)
  enable_testing()
  add_subdirectory(test)
endif()
