//===- Targets.cpp - Which units are built together -----------------------===//

#include "programs/Targets.h"
#include "settings/Paths.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/Path.h"
#include <map>

using namespace llvm;
using sys::path::filename;
using sys::path::parent_path;

namespace pooltidy {

static bool namesATest(StringRef Path) {
  static constexpr StringLiteral Words[] = {
      "test",    "testing", "unittest",  "mock", "stub",  "fake",
      "fixture", "bench",   "benchmark", "fuzz", "fuzzer"};
  const std::string Snake = convertToSnakeFromCamelCase(Path);
  SmallVector<StringRef> Parts;
  SplitString(Snake, Parts, "/_-.0123456789");
  return any_of(Parts, [](StringRef Part) {
    Part.consume_back("s");
    return is_contained(Words, Part);
  });
}

/// The folder that holds the \p Path of every one of \p Objects.
static StringRef commonFolder(ArrayRef<Placement> Objects,
                              StringRef Placement::*Path) {
  StringRef Folder = Objects.empty() ? "" : parent_path(Objects.front().*Path);
  for (const Placement &Each : Objects)
    while (!Folder.empty() && !isWithin(Each.*Path, Folder))
      Folder = parent_path(Folder);
  return Folder;
}

static void addOnce(std::vector<UnitId> &Units, UnitId Unit,
                    const Symbols &Table) {
  if (!is_contained(Units, Unit))
    Units.insert(Table[Unit].HasMain ? Units.begin() : Units.end(), Unit);
}

Targets::Targets(ArrayRef<Placement> Objects, ArrayRef<LinkStep> Steps,
                 const Symbols &Table, bool AreListed)
    : IsTest(Table.size(), !AreListed) {
  const size_t Sources = commonFolder(Objects, &Placement::Source).size();
  const size_t Built = commonFolder(Objects, &Placement::Object).size();
  std::multimap<StringRef, UnitId> ByObject;
  for (const auto &[Unit, Source, Object] : Objects) {
    ByObject.emplace(Object, Unit);
    if (!namesATest(Source.drop_front(Sources)) &&
        !namesATest(Object.drop_front(Built)))
      IsTest[Unit] = false;
  }

  StringSet<> Linked;
  for (const LinkStep &Step : Steps) {
    Target &Made = All.emplace_back(
        Target{.Names = {Step.Name, filename(Step.Output).str()},
               .Folder = parent_path(Step.Output).str(),
               .Units = {},
               .Libraries = Step.Libraries});
    for (const StringRef Object : Step.Objects) {
      Linked.insert(Object);
      for (const UnitId Unit :
           make_second_range(make_range(ByObject.equal_range(Object))))
        addOnce(Made.Units, Unit, Table);
    }
    Made.IsExecutable = Step.IsExecutable && !Made.Units.empty();
  }

  std::map<StringRef, std::vector<Placement>> Folders;
  for (const Placement &Each : Objects) {
    const StringRef Own = targetFolder(Each.Object);
    if (!Linked.contains(Each.Object))
      Folders[Own.empty() ? parent_path(Each.Object) : Own].push_back(Each);
  }
  for (const auto &[Folder, Within] : Folders)
    addFolder(Folder, Within, Table);
}

void Targets::addFolder(StringRef Folder, ArrayRef<Placement> Objects,
                        const Symbols &Table) {
  std::vector<Placement> Mains;
  // One source can give several units, which then cannot be linked together.
  std::map<StringRef, std::vector<UnitId>> Variants;
  for (const Placement &Each : Objects)
    if (!Table[Each.Unit].HasMain)
      addOnce(Variants[Each.Source], Each.Unit, Table);
    else if (none_of(Mains, [&](const Placement &Known) {
               return Known.Unit == Each.Unit;
             }))
      Mains.push_back(Each);

  const std::string Name = targetName(Folder).str();
  for (const Placement &Main : Mains) {
    std::vector<std::string> Names{
        sys::path::stem(Main.Source).str(),
        filename(Main.Object).split('.').first.str()};
    if (Mains.size() == 1)
      Names.insert(Names.begin(), Name);
    All.push_back({.Names = Names,
                   .Folder = Folder.str(),
                   .Units = {Main.Unit},
                   .Libraries = std::nullopt,
                   .IsExecutable = true});
  }

  const size_t First = All.size();
  const bool IsOneTarget = targetFolder(Objects.front().Object) == Folder;
  for (const std::vector<UnitId> &Units : make_second_range(Variants))
    for (const auto [Nth, Unit] : enumerate(Units)) {
      if (Mains.size() == 1 && Units.size() == 1 &&
          (IsOneTarget || !IsTest[Unit] || IsTest[Mains.front().Unit])) {
        All[First - 1].Units.push_back(Unit);
        continue;
      }
      if (All.size() == First + Nth)
        All.push_back({.Names = {Name},
                       .Folder = Folder.str(),
                       .Units = {},
                       .Libraries = std::nullopt,
                       .IsBesideMain = !Mains.empty()});
      All[First + Nth].Units.push_back(Unit);
    }
}

} // namespace pooltidy
