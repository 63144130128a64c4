# The header-only runtime and annotations. This folder is a project of its own:
# it needs no LLVM.
cmake_minimum_required(VERSION 3.20)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS version.txt)
file(STRINGS version.txt version)
project(pooltidy-runtime VERSION ${version} LANGUAGES CXX)

find_package(Threads REQUIRED)
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

foreach(name annotations runtime)
  add_library(pooltidy-${name} INTERFACE)
  add_library(pooltidy::${name} ALIAS pooltidy-${name})
  set_target_properties(pooltidy-${name} PROPERTIES EXPORT_NAME ${name})
  target_include_directories(pooltidy-${name} INTERFACE
    $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
  install(TARGETS pooltidy-${name} EXPORT pooltidy
    INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
endforeach()
# The annotations ask nothing of a target.
target_compile_features(pooltidy-runtime INTERFACE cxx_std_20)
target_link_libraries(pooltidy-runtime INTERFACE Threads::Threads)

set(package ${CMAKE_INSTALL_DATADIR}/cmake/pooltidy)
set(version_file ${CMAKE_CURRENT_BINARY_DIR}/pooltidy-config-version.cmake)
# Before 1.0, a minor version may break what the last one offered.
write_basic_package_version_file(${version_file}
  COMPATIBILITY SameMinorVersion ARCH_INDEPENDENT)
install(DIRECTORY include/ TYPE INCLUDE)
install(EXPORT pooltidy NAMESPACE pooltidy:: FILE pooltidy-targets.cmake
  DESTINATION ${package})
install(FILES pooltidy-config.cmake ${version_file} DESTINATION ${package})
