# The header-only runtime. This folder is a project of its own: it needs no LLVM.
cmake_minimum_required(VERSION 3.20)
project(pooltidy-runtime LANGUAGES CXX)

find_package(Threads REQUIRED)

add_library(pooltidy-runtime INTERFACE)
add_library(pooltidy::runtime ALIAS pooltidy-runtime)
target_include_directories(pooltidy-runtime INTERFACE
  $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
target_compile_features(pooltidy-runtime INTERFACE cxx_std_20)
target_link_libraries(pooltidy-runtime INTERFACE Threads::Threads)

include(GNUInstallDirs)
set_target_properties(pooltidy-runtime PROPERTIES EXPORT_NAME runtime)
install(DIRECTORY include/ TYPE INCLUDE)
install(TARGETS pooltidy-runtime EXPORT pooltidy
  INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(EXPORT pooltidy NAMESPACE pooltidy:: FILE pooltidy-targets.cmake
  DESTINATION ${CMAKE_INSTALL_DATADIR}/cmake/pooltidy)
install(FILES pooltidy-config.cmake
  DESTINATION ${CMAKE_INSTALL_DATADIR}/cmake/pooltidy)
