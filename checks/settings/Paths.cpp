//===- Paths.cpp - File names as they are compared and shown --------------===//

#include "settings/Paths.h"
#include <filesystem>

namespace fs = std::filesystem;
using llvm::StringRef;

namespace pooltidy {

std::string absolutePath(StringRef Path, StringRef Base) {
  std::error_code Ignored;
  const fs::path Full = fs::current_path(Ignored) / Base.str() / Path.str();
  const fs::path Normal = Full.lexically_normal();
  // Dropping "link/.." would name another file.
  const bool Changed =
      fs::exists(Full, Ignored) && !fs::equivalent(Full, Normal, Ignored);
  const fs::path Result = Changed ? fs::canonical(Full, Ignored) : Normal;
  return Result.has_filename() ? Result : Result.parent_path();
}

std::string realPath(StringRef Path) {
  const std::string Absolute = absolutePath(Path);
  std::error_code Failed;
  const std::string Real = fs::weakly_canonical(Absolute, Failed);
  return Failed ? Absolute : Real;
}

bool isWithin(StringRef Path, StringRef Directory) {
  return Path.consume_front(Directory.rtrim('/')) &&
         (Path.empty() || Path.starts_with("/"));
}

std::string relativePath(StringRef Path, StringRef Directory) {
  return fs::path(realPath(Path)).lexically_relative(realPath(Directory));
}

std::string displayPath(StringRef Path) {
  const std::string Here = realPath(".");
  return Here != "/" && isWithin(realPath(Path), Here) ? relativePath(Path, ".")
                                                       : Path.str();
}

} // namespace pooltidy
