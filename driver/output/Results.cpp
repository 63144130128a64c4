//===- Results.cpp - What a run of 'check' has to tell --------------------===//

#include "output/Results.h"
#include "settings/Paths.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include <map>

using namespace llvm;

namespace pooltidy {

std::vector<Site> undecidedSites(const Report &Result) {
  std::vector<Site> Open;
  copy_if(Result.Sites, std::back_inserter(Open),
          [](const Site &Place) { return Place.Result == Site::Undecided; });
  return Open;
}

StringRef noun(const Site &Open) {
  return Open.What == Site::Task ? "task" : "wait";
}

Finding asFinding(const Site &Open) {
  Finding Shown{
      {Open.Where, ("undecided " + noun(Open) + ": " + Open.Reason).str()},
      UndecidedName.str(),
      Open.Steps};
  if (!Open.Remedy.empty())
    Shown.Notes.push_back({Open.Where, Open.Remedy});
  return Shown;
}

std::string repositoryOf(ArrayRef<std::string> Files,
                         StringRef BuildDirectory) {
  // A submodule's files count for the checkout around it too.
  std::map<std::string, size_t> FilesBelow;
  for (const std::string &File : Files) {
    const std::string Real = realPath(File);
    for (StringRef Folder = sys::path::parent_path(Real); !Folder.empty();
         Folder = sys::path::parent_path(Folder))
      ++FilesBelow[Folder.str()];
  }
  std::erase_if(FilesBelow, [](const auto &Entry) {
    return !sys::fs::exists(Entry.first + "/.git");
  });
  if (FilesBelow.empty())
    return realPath(".");

  const auto Merit = [&](const auto &Entry) {
    const auto &[Top, Count] = Entry;
    const bool IsFetched = !BuildDirectory.empty() && Top != BuildDirectory &&
                           isWithin(Top, BuildDirectory);
    return std::tuple(!IsFetched, Count, Top.size());
  };
  return std::ranges::max_element(FilesBelow, {}, Merit)->first;
}

std::string pathFrom(StringRef Root, StringRef File) {
  return isWithin(realPath(File), realPath(Root)) ? relativePath(File, Root)
                                                  : absolutePath(File);
}

} // namespace pooltidy
