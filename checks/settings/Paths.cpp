//===- Paths.cpp - File names as they are compared and shown --------------===//

#include "settings/Paths.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include <filesystem>

namespace fs = std::filesystem;
namespace path = llvm::sys::path;
using llvm::StringRef;

namespace pooltidy {

std::string absolutePath(StringRef Path, StringRef Base) {
  llvm::SmallString<256> Full(Path);
  if (!Base.empty() && !path::is_absolute(Full))
    Full = Base.str() + "/" + Path.str();
  std::ignore = llvm::sys::fs::make_absolute(Full);
  llvm::SmallString<256> Normal = Full;
  path::remove_dots(Normal, /*remove_dot_dot=*/true);
  // Dropping "link/.." would name another file.
  if (Full.str().contains("..") && llvm::sys::fs::exists(Full) &&
      !llvm::sys::fs::equivalent(Full, Normal))
    std::ignore = llvm::sys::fs::real_path(Full, Normal);
  return Normal.str().str();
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

size_t sharedFolders(StringRef Left, StringRef Right) {
  const auto From = path::begin(Left);
  return std::distance(From, std::mismatch(From, path::end(Left),
                                           path::begin(Right), path::end(Right))
                                 .first);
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
