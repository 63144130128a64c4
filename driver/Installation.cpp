//===- Installation.cpp - The files that come with the command ------------===//

#include "Installation.h"
#include "settings/Paths.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace pooltidy {

std::string executablePath() {
  return sys::fs::getMainExecutable("pooltidy",
                                    reinterpret_cast<void *>(&executablePath));
}

static std::string installed(const Twine &Path) {
  return absolutePath(("../" + Path).str(),
                      sys::path::parent_path(executablePath()));
}

std::string pluginPath() { return installed("lib/pooltidy/pooltidy.so"); }

std::string includeDirectory() {
  static const std::string Found = installed("lib/pooltidy/include");
  return Found;
}

std::string pagePath(StringRef Check) {
  return installed("share/doc/pooltidy/checks/" + Check + ".md");
}

} // namespace pooltidy
