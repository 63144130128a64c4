# What the command and the plugin share.
add_library(pooltidySettings STATIC
  Names.cpp
  NoLint.cpp
  Overlay.cpp
  Paths.cpp
  Settings.cpp
  SettingsFile.cpp
  Triage.cpp
  Yaml.cpp
)
target_link_libraries(pooltidySettings PUBLIC pooltidyAnalysis)
# libstdc++ 12 calls a deprecated function of its own in the stable algorithms.
target_compile_options(pooltidySettings PUBLIC -Wno-deprecated-declarations)
