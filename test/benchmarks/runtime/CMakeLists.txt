# The runtime's benchmarks. They are built only on request:
#   cmake --build build --target runtime-benchmarks thread-sweep
find_package(benchmark QUIET)
find_package(Boost QUIET)
find_package(TBB QUIET)
if(NOT (benchmark_FOUND AND Boost_FOUND AND TBB_FOUND))
  message(STATUS "The runtime's benchmarks need Google Benchmark, Boost and oneTBB")
  return()
endif()

function(add_runtime_benchmark name source)
  add_executable(${name} EXCLUDE_FROM_ALL ${source})
  target_compile_options(${name} PRIVATE -O2 -DNDEBUG -fexceptions -frtti -Wall -Wextra)
  target_link_libraries(${name} PRIVATE pooltidy::runtime ${ARGN})
endfunction()

add_runtime_benchmark(thread-sweep thread_sweep.cpp)
add_runtime_benchmark(runtime-benchmarks main.cpp
  benchmark::benchmark Boost::boost TBB::tbb)
target_sources(runtime-benchmarks PRIVATE asio.cpp pooltidy.cpp tbb.cpp waits.cpp)

# Debian has neither of these. They join in when CMAKE_PREFIX_PATH leads to them.
function(add_optional_peer source header)
  string(MAKE_C_IDENTIFIER "${header}_DIR" folder)
  find_path(${folder} ${header})
  if(${folder})
    target_sources(runtime-benchmarks PRIVATE ${source})
    target_include_directories(runtime-benchmarks SYSTEM PRIVATE ${${folder}})
  endif()
endfunction()

add_optional_peer(taskflow.cpp taskflow/core/task_group.hpp)
add_optional_peer(bs_thread_pool.cpp BS_thread_pool.hpp)
