//===- Settings.cpp - The settings of a project ---------------------------===//

#include "settings/Settings.h"
#include "clang-tidy/GlobList.h"
#include "settings/Paths.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using sys::path::parent_path;

namespace pooltidy {

static std::string pathIn(StringRef Folder) {
  return (Folder.rtrim('/') + "/" + Settings::FileName).str();
}

Error Settings::readOnly(StringRef Path) {
  Expected<SettingsFile> File = SettingsFile::read(Path, Instead);
  if (!File)
    return File.takeError();
  File->IsForAll = File->IsNearest = IsFixed = true;
  Files = {{File->RealFolder, *File}};
  return Error::success();
}

Expected<bool> Settings::exists(StringRef Folder) {
  if (const auto Known = Folders.find(Folder); Known != Folders.end())
    return Known->second;
  const std::string Path = pathIn(Folder);
  // A link that leads nowhere is a file that cannot be read.
  bool Exists = sys::fs::exists(Path) || sys::fs::is_symlink_file(Path);
  if (!Instead.empty())
    if (const auto Other = Instead.find(realPath(Path)); Other != Instead.end())
      Exists = Other->second.has_value();
  if (const std::string Slip = Folder.str() + "/.pooltidy.yml";
      !Exists && sys::fs::exists(Slip))
    return createStringError("'" + displayPath(Slip) +
                             "' is not read; rename it to " + FileName);
  return Folders[Folder] = Exists;
}

Error Settings::findAbove(ArrayRef<std::string> Sources, bool AreForAll) {
  if (IsFixed)
    return Error::success();
  StringSet<> Starts;
  for (const std::string &Source : Sources)
    for (const std::string &Way : {Source, realPath(Source)})
      Starts.insert(parent_path(Way));

  // Each folder with a file, and whether that is the nearest to some source.
  std::map<std::string, bool> Found;
  for (StringRef Folder : Starts.keys())
    for (bool IsNearest = true; !Folder.empty(); Folder = parent_path(Folder)) {
      Expected<bool> HasOne = exists(Folder);
      if (!HasOne)
        return HasOne.takeError();
      if (*HasOne)
        Found[Folder.str()] |= std::exchange(IsNearest, false);
      if (!IsNearest && sys::fs::is_directory(Folder + "/.git"))
        break;
    }

  for (const auto &[Folder, IsNearest] : Found) {
    const std::string Real = realPath(Folder);
    if (!Files.contains(Real)) {
      if (isExcluded(pathIn(Folder))) {
        Ignored.insert(pathIn(Folder));
        continue;
      }
      Expected<SettingsFile> File = SettingsFile::read(pathIn(Folder), Instead);
      if (!File)
        return File.takeError();
      Files[Real] = std::move(*File);
    }
    Files[Real].IsForAll |= AreForAll;
    Files[Real].IsNearest |= IsNearest;
  }
  return Error::success();
}

Error Settings::findForAll(StringRef Database) {
  return findAbove(Database.str(), /*AreForAll=*/true);
}

Error Settings::find(ArrayRef<std::string> Sources) {
  return findAbove(Sources, /*AreForAll=*/false);
}

SmallVector<const SettingsFile *> Settings::all() const {
  SmallVector<const SettingsFile *> All(
      make_pointer_range(make_second_range(Files)));
  std::ranges::stable_partition(All, &SettingsFile::IsForAll);
  All.push_back(&Given);
  return All;
}

std::vector<std::string> Settings::sought() const {
  std::vector<std::string> Paths;
  for (const StringRef Folder : Folders.keys())
    Paths.push_back(pathIn(Folder));
  if (IsFixed)
    Paths.push_back(Files.begin()->second.Path);
  return Paths;
}

SmallVector<const SettingsFile *>
Settings::above(ArrayRef<std::string> Sources) const {
  SmallVector<const SettingsFile *> Above = all();
  erase_if(Above, [&](const SettingsFile *File) {
    return File != &Given && !File->IsForAll &&
           none_of(Sources, [&](const std::string &Source) {
             return !Source.empty() && File->isAbove(Source, realPath(Source));
           });
  });
  return Above;
}

Expected<AnalysisOptions>
Settings::analysis(const std::string &Main,
                   ArrayRef<std::string> Sources) const {
  const SmallVector<const SettingsFile *> Own = above(Main);
  SmallVector<const SettingsFile *> InOrder = above(Sources);
  erase_if(InOrder,
           [&](const SettingsFile *File) { return is_contained(Own, File); });
  append_range(InOrder, Own);

  AnalysisOptions Options;
  StringMap<const SettingsFile *> Givers;
  for (const SettingsFile *File : InOrder) {
    append_range(Options.Models, File->Models);
    for (const auto &[Name, Size] : File->Sizes) {
      const SettingsFile *Other = std::exchange(Givers[Name], File);
      const bool IsSettled = any_of(Own, [&](const SettingsFile *Each) {
        return Each->Sizes.contains(Name);
      });
      if (Other && !IsSettled && Options.Sizes[Name] != Size &&
          !isWithin(File->RealFolder, Other->RealFolder))
        return createStringError("'" + displayPath(Other->Path) + "' and '" +
                                 displayPath(File->Path) +
                                 "' give different sizes for '" + Name +
                                 "' in one program; choose one with --set");
      Options.Sizes[Name] = Size;
    }
  }
  return Options;
}

bool Settings::isEnabled(StringRef Check, ArrayRef<std::string> Sources) const {
  std::string Globs = "pool-*";
  for (const SettingsFile *File : above(Sources))
    Globs += File->Checks;
  return clang::tidy::GlobList(Globs).contains(Check);
}

bool Settings::isExcluded(StringRef File) const {
  return !File.empty() &&
         any_of(make_second_range(Files),
                [&](const SettingsFile &Each) { return Each.excludes(File); });
}

bool Settings::allowsNoPool(ArrayRef<std::string> Sources) const {
  return all_of(Sources, [&](const std::string &Source) {
    bool Allows = false;
    for (const SettingsFile *File : above(Source))
      Allows = File->AllowsNoPool.value_or(Allows);
    return Allows;
  });
}

} // namespace pooltidy
