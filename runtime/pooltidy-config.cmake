# What find_package(pooltidy) reads. It defines pooltidy::annotations and
# pooltidy::runtime.
include(CMakeFindDependencyMacro)
find_dependency(Threads)
include(${CMAKE_CURRENT_LIST_DIR}/pooltidy-targets.cmake)
