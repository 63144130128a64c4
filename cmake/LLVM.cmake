# Finds LLVM and Clang, and says how to compile against them.

# LLVM's package probes its own dependencies with the C compiler.
enable_language(C)
find_package(Clang CONFIG QUIET
  HINTS /usr/lib/llvm-${POOLTIDY_LLVM_VERSION}/lib/cmake/clang)
if(Clang_FOUND AND NOT LLVM_VERSION_MAJOR EQUAL POOLTIDY_LLVM_VERSION)
  set(Clang_FOUND FALSE)
endif()

# Sets up the current directory, and those below it, for code that uses LLVM.
# Only executables link LLVM itself: the plugin uses clang-tidy's copy.
macro(pooltidy_use_llvm)
  set(CMAKE_POSITION_INDEPENDENT_CODE ON)
  set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)
  # Most of a file's time goes to LLVM's headers, in the linter too.
  set(CMAKE_UNITY_BUILD ${POOLTIDY_UNITY_BUILD})
  include_directories(${pooltidy_SOURCE_DIR}/checks
    ${pooltidy_SOURCE_DIR}/runtime/include)
  include_directories(SYSTEM ${LLVM_INCLUDE_DIRS} ${CLANG_INCLUDE_DIRS})
  add_compile_options(-fno-exceptions -fno-semantic-interposition)
  if(NOT LLVM_ENABLE_RTTI)
    add_compile_options(-fno-rtti)
  endif()
endmacro()
