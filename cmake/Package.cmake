# What 'cmake --install' and 'cpack' deliver. The folders are fixed, because the
# command finds its files from its own path; see driver/Installation.h.

# LLVM may live where the dynamic loader does not look.
set_target_properties(pooltidy PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
install(TARGETS pooltidy DESTINATION bin COMPONENT shared)
install(TARGETS pooltidyPlugin pooltidyLoader DESTINATION lib/pooltidy)
install(DIRECTORY runtime/include DESTINATION lib/pooltidy)
install(DIRECTORY docs/ DESTINATION share/doc/pooltidy)
install(FILES CHANGELOG.md DESTINATION share/doc/pooltidy)
install(DIRECTORY editors/emacs editors/neovim DESTINATION share/doc/pooltidy/editors)
install(SCRIPT cmake/RelinkManual.cmake)
install(FILES LICENSE DESTINATION share/doc/pooltidy RENAME copyright)
install(FILES driver/share/pooltidy.1 DESTINATION share/man/man1)
install(FILES driver/share/pooltidy.bash
  DESTINATION share/bash-completion/completions RENAME pooltidy)

set(CPACK_GENERATOR DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The pooltidy project" CACHE STRING
  "The maintainer that the package names")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION
  "A whole-program analyser, a clang-tidy plugin and a header-only runtime.")
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# Clang's own headers, such as <stddef.h>, are read at run time. dpkg-shlibdeps
# misses LLVM, which the run path leads it to by a link in a -dev package.
set(CPACK_DEBIAN_PACKAGE_DEPENDS
  "libclang-common-${LLVM_VERSION_MAJOR}-dev, libllvm${LLVM_VERSION_MAJOR}")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "clang-tidy-${LLVM_VERSION_MAJOR}, git")
include(CPack)
