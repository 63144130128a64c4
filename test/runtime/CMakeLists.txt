# The runtime's tests, built plainly, with ThreadSanitizer, and with
# AddressSanitizer and UBSan.
find_package(GTest REQUIRED)
find_package(SQLite3 REQUIRED)
find_package(Boost REQUIRED)

function(add_runtime_tests name)
  add_library(${name}-module MODULE module.cpp)
  set_target_properties(${name}-module PROPERTIES CXX_VISIBILITY_PRESET hidden)
  add_executable(${name}
    asio_test.cpp
    composition_stress_test.cpp
    composition_test.cpp
    coroutine_test.cpp
    errors_test.cpp
    full_queue_test.cpp
    future_test.cpp
    guest_test.cpp
    measurement_test.cpp
    process_test.cpp
    resource_pool_test.cpp
    shutdown_test.cpp
    sizing_test.cpp
    standstill_test.cpp
    starvation_test.cpp
    stress_test.cpp
    task_group_test.cpp
    task_local_test.cpp
    thread_pool_test.cpp
    timer_test.cpp)
  add_dependencies(${name} ${name}-module)
  target_compile_definitions(${name} PRIVATE
    TEST_MODULE="$<TARGET_FILE:${name}-module>")
  # One translation unit parses GoogleTest once, and not for each file.
  set_target_properties(${name} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
  foreach(target ${name} ${name}-module)
    target_compile_options(${target} PRIVATE
      -O0 -g1 -fexceptions -frtti -Wall -Wextra -Wpedantic -Wshadow -Wconversion ${ARGN})
    target_link_options(${target} PRIVATE ${ARGN})
    target_link_libraries(${target} PRIVATE pooltidy::runtime)
  endforeach()
  target_link_libraries(${name} PRIVATE
    GTest::gtest_main SQLite::SQLite3 Boost::boost ${CMAKE_DL_LIBS})
  add_test(NAME ${name} COMMAND ${name} --gtest_brief=1)
  # A missed deadlock shows as a hang.
  set_tests_properties(${name} PROPERTIES TIMEOUT 300 LABELS runtime)
endfunction()

add_runtime_tests(runtime-tests)
add_runtime_tests(runtime-tests-tsan -DSANITIZED -DTHREAD_SANITIZED
  -fsanitize=thread)
add_runtime_tests(runtime-tests-asan -DSANITIZED
  -fsanitize=address,undefined -fno-sanitize-recover=all)

# The annotations must be C++11, as the compiler and as the analyser see them.
add_test(NAME runtime-annotations
  COMMAND ${CMAKE_CXX_COMPILER} -std=c++11 -pedantic-errors -fsyntax-only
    -I$<TARGET_PROPERTY:pooltidy::runtime,SOURCE_DIR>/include
    ${CMAKE_CURRENT_SOURCE_DIR}/annotations.cpp)
add_test(NAME runtime-annotations-analysed
  COMMAND ${CMAKE_CXX_COMPILER} -std=c++11 -pedantic-errors -fsyntax-only
    -I$<TARGET_PROPERTY:pooltidy::runtime,SOURCE_DIR>/include
    -D__clang_analyzer__ ${CMAKE_CURRENT_SOURCE_DIR}/annotations.cpp)
