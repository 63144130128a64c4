# What the command and the plugin share.
add_library(pooltidySettings STATIC
  Paths.cpp
  Settings.cpp
  Yaml.cpp
)
target_link_libraries(pooltidySettings PUBLIC pooltidyAnalysis)
