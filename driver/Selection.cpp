//===- Selection.cpp - The files whose findings the user asked for --------===//

#include "Selection.h"
#include "settings/Paths.h"

using namespace llvm;

namespace pooltidy {

Selection::Selection(ArrayRef<std::string> Paths) {
  for (const std::string &Path : Paths)
    RealPaths.push_back(realPath(Path));
}

bool Selection::has(StringRef File) const {
  const std::string Real = realPath(File);
  return !File.empty() && any_of(RealPaths, [&](StringRef Path) {
    return isWithin(Real, Path);
  });
}

bool Selection::touches(const Finding &Found) const {
  auto IsSelected = [&](const Remark &Said) { return has(Said.Where.File); };
  return IsSelected(Found.Warning) || any_of(Found.Notes, IsSelected);
}

std::vector<std::string> Selection::unread(ArrayRef<std::string> Read) const {
  std::vector<std::string> Result = RealPaths;
  for (const std::string &File : Read)
    if (!Result.empty())
      erase_if(Result, [Real = realPath(File)](StringRef Path) {
        return isWithin(Real, Path);
      });
  return Result;
}

} // namespace pooltidy
