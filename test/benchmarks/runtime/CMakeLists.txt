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

add_runtime_benchmark(runtime-benchmarks pools.cpp
  benchmark::benchmark_main Boost::boost TBB::tbb)
add_runtime_benchmark(thread-sweep thread_sweep.cpp)
