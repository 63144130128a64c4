# The readers are compiled again here, so that the fuzzer sees their branches.
pooltidy_use_llvm()

add_executable(StoredFuzzer StoredFuzzer.cpp
  ${PROJECT_SOURCE_DIR}/checks/facts/Validate.cpp
  ${PROJECT_SOURCE_DIR}/checks/store/Stored.cpp)
target_include_directories(StoredFuzzer PRIVATE ${PROJECT_SOURCE_DIR}/driver)
target_compile_options(StoredFuzzer PRIVATE -O1 -fsanitize=fuzzer,address)
target_link_options(StoredFuzzer PRIVATE -fsanitize=fuzzer,address)
target_link_libraries(StoredFuzzer PRIVATE pooltidyAnalysis pooltidyStore LLVM)
