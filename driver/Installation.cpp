//===- Installation.cpp - The files that come with the command ------------===//

#include "Installation.h"
#include "settings/Paths.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include <cerrno>

using namespace llvm;

namespace pooltidy {

std::string executablePath() {
  // The name counts only where /proc is not mounted, as in a plain chroot.
  return sys::fs::getMainExecutable(program_invocation_name,
                                    reinterpret_cast<void *>(&executablePath));
}

static std::string installed(const Twine &Path) {
  return absolutePath(("../" + Path).str(),
                      sys::path::parent_path(executablePath()));
}

std::string libraryDirectory() {
  static const std::string Found = installed("lib/pooltidy");
  return Found;
}

std::string pluginPath() { return libraryDirectory() + "/pooltidy.so"; }

std::string includeDirectory() { return libraryDirectory() + "/include"; }

std::string clangResourceDirectory() {
  static const std::string Own = libraryDirectory() + "/clang";
  static const bool IsSelfContained = sys::fs::is_directory(Own);
  return IsSelfContained ? Own : POOLTIDY_CLANG_RESOURCES;
}

std::string pagePath(StringRef Check) {
  return installed("share/doc/pooltidy/checks/" + Check + ".md");
}

} // namespace pooltidy
