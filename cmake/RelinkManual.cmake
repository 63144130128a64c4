# Run on installing. The manual's links are written for a checkout: each is
# pointed at the installed copy of its file, or made plain text if there is none.
set(manual "$ENV{DESTDIR}${CMAKE_INSTALL_PREFIX}/share/doc/pooltidy")
cmake_path(ABSOLUTE_PATH manual)

# TOP is a pattern for the way from the pages to the top of the checkout.
function(relink folder top)
  file(GLOB pages "${manual}/${folder}/*.md")
  foreach(page IN LISTS pages)
    file(READ "${page}" text)
    string(REPLACE "](docs/" "](" text "${text}")
    string(REGEX REPLACE "]\\(\\.\\./(editors/(emacs|neovim)/|CHANGELOG)" "](\\1" text "${text}")
    string(REGEX REPLACE "\\[([^][]*)]\\(${top}[^)]*\\)" "\\1" text "${text}")
    file(WRITE "${page}" "${text}")
  endforeach()
endfunction()

relink(. "\\.\\./")
relink(checks "\\.\\./\\.\\./")
