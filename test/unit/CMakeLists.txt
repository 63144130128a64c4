# One GoogleTest program for the parts of the analysis and of the command.
pooltidy_use_llvm()

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(PooltidyTests ${sources})
target_link_libraries(PooltidyTests PRIVATE
  pooltidyDriver
  GTest::gtest_main)
# Tests are run once and compiled often.
target_compile_options(PooltidyTests PRIVATE -O0)
