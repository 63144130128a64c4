# The readers are compiled again here, so that the fuzzer sees their branches.
pooltidy_use_llvm()

option(POOLTIDY_FUZZ_ANALYSIS
  "Compile the linker, solver and rules again too, for a long fuzzing run" OFF)

add_executable(StoredFuzzer StoredFuzzer.cpp
  ${PROJECT_SOURCE_DIR}/checks/facts/Dump.cpp
  ${PROJECT_SOURCE_DIR}/checks/facts/Validate.cpp
  ${PROJECT_SOURCE_DIR}/checks/store/Stored.cpp)
target_include_directories(StoredFuzzer PRIVATE ${PROJECT_SOURCE_DIR}/driver)
target_compile_options(StoredFuzzer PRIVATE -O1 -fsanitize=fuzzer,address)
target_link_options(StoredFuzzer PRIVATE -fsanitize=fuzzer,address)
target_link_libraries(StoredFuzzer PRIVATE pooltidyAnalysis pooltidyStore LLVM)

if(POOLTIDY_FUZZ_ANALYSIS)
  get_property(sources GLOBAL PROPERTY POOLTIDY_LAYER_SOURCES)
  target_sources(StoredFuzzer PRIVATE ${sources} ${PROJECT_SOURCE_DIR}/checks/Analysis.cpp)
  target_include_directories(StoredFuzzer PRIVATE ${PROJECT_BINARY_DIR}/checks)
  target_compile_options(StoredFuzzer PRIVATE -gline-tables-only -UNDEBUG
    -D_GLIBCXX_ASSERTIONS $<TARGET_PROPERTY:pooltidyAnalysis,COMPILE_OPTIONS>)
endif()
