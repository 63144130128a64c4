//===- Linker.cpp - The programs that targets make ------------------------===//

#include "programs/Linker.h"
#include "settings/Paths.h"
#include "llvm/ADT/SmallPtrSet.h"
#include "llvm/ADT/StringExtras.h"
#include <set>

using namespace llvm;

namespace pooltidy {
namespace {

/// One way to link one target.
struct Link {
  const Target *Of;
  /// Where a source is compiled in several ways that fit alike, which to take.
  unsigned Variant = 0;
  LinkedProgram Result = {};
  /// How many such ways were met.
  size_t Variants = 1;

  bool has(UnitId Unit) const { return Result.Members.contains(Unit); }
};

class Linker {
public:
  Linker(const Targets &Built, const Symbols &Table)
      : Built(Built), Table(Table), Homes(Table.size()) {
    for (const Target &Each : Built.All)
      for (const UnitId Unit : Each.Units)
        Homes[Unit].push_back(&Each);
  }

  std::vector<Link> linkExecutables() const {
    std::vector<Link> Links;
    for (const Target &Each : Built.All)
      for (unsigned Variant = 0, Count = Each.IsExecutable; Variant < Count;
           ++Variant)
        Count = Links.emplace_back(link(Each, Variant)).Variants;
    adoptOrphans(Links);
    return Links;
  }

  Link link(const Target &Each, unsigned Variant = 0) const {
    Link Made{&Each, Variant};
    for (const UnitId Unit : Each.Units) {
      Made.Result.Members.insert({Unit, 0});
      if (Each.IsExecutable && (Table[Unit].HasMain || Homes[Unit].size() == 1))
        Made.Result.Own.push_back(Unit);
    }
    if (Each.Libraries)
      for (const auto [Rank, Library] : enumerate(*Each.Libraries))
        for (const UnitId Unit : Built.All[Library].Units)
          Made.Result.Members.insert({Unit, Rank + 1});
    // An archive does not say what it needs.
    if (!Each.Libraries || !Each.IsExecutable)
      resolve(Made);
    return Made;
  }

  bool fits(const LinkedProgram &Into, UnitId Unit) const {
    return !Table.clashes(
        Unit, [&](UnitId Other) { return Into.Members.contains(Other); });
  }

private:
  static constexpr unsigned Guessed = UINT_MAX;

  /// How well \p Unit suits \p Made as a provider; nothing if it cannot be one.
  std::optional<std::tuple<bool, bool, bool, size_t>> merit(const Link &Made,
                                                            UnitId Unit) const {
    const bool ForTest = Built.isTest(*Made.Of), IsTest = Built.IsTest[Unit];
    std::optional<std::tuple<bool, bool, bool, size_t>> Best;
    for (const Target *Home : Homes[Unit]) {
      const bool IsClosed = Home->Libraries ||
                            targetFolder(Home->Folder + "/.") == Home->Folder ||
                            (Built.isTest(*Home) && !ForTest);
      if (!Table[Unit].HasMain && !(Home->IsExecutable && IsClosed))
        Best =
            std::max(Best, std::optional(std::tuple(
                               ForTest || !IsTest, !Home->IsExecutable,
                               ForTest == IsTest,
                               sharedFolders(Made.Of->Folder, Home->Folder))));
    }
    return Best;
  }

  /// Adds the best providers of \p Name. If they differ, its uses are
  /// ambiguous.
  void provide(Link &Made, Symbol Name) const {
    const ArrayRef<Definition> All = Table.definitions(Name);
    if (any_of(All,
               [&](const Definition &Each) { return Made.has(Each.Unit); }))
      return;
    SmallVector<Definition, 2> Best;
    decltype(merit(Made, 0)) Most;
    for (const Definition &Each : All) {
      const auto Merit = merit(Made, Each.Unit);
      if (Merit > Most)
        Best = {Each};
      else if (Merit && Merit == Most &&
               (!Each.IsWeak || Table.differ(Each, Best.front())))
        Best.push_back(Each);
      Most = std::max(Most, Merit);
    }
    const auto SourceOf = [&](const Definition &Each) {
      return Table[Each.Unit].source();
    };
    if (Best.size() > 1 && all_equal(map_range(Best, SourceOf))) {
      Made.Variants = std::max(Made.Variants, Best.size());
      Best = {Definition(Best[Made.Variant % Best.size()])};
    }
    for (const Definition &Each : Best)
      Made.Result.Members.insert({Each.Unit, Guessed});
  }

  /// Links what the members from the \p Next on need, and the rest of each
  /// library that this takes from.
  void resolve(Link &Made, size_t Next = 0) const {
    auto &Members = Made.Result.Members;
    SmallPtrSet<const Target *, 8> Libraries{Made.Of};
    for (size_t Whole = Next; Whole != Members.size(); ++Whole) {
      for (; Next != Members.size(); ++Next)
        for (const Symbol Name : Table[Members.begin()[Next].first].Needs)
          provide(Made, Name);
      const auto [Unit, Rank] = Members.begin()[Whole];
      const Target *Home = Homes[Unit].front();
      if (Rank == Guessed && Made.Of->IsExecutable && !Home->IsExecutable &&
          !Home->IsBesideMain && Libraries.insert(Home).second)
        for (const UnitId Other : Home->Units)
          if ((!Built.IsTest[Other] || Built.isTest(*Made.Of)) &&
              !Table[Other].HasMain && fits(Made.Result, Other))
            Members.insert({Other, Guessed});
    }
  }

  /// A unit that nothing names may register itself, in the nearest programs.
  void adoptOrphans(std::vector<Link> &Links) const {
    std::vector<bool> IsLinked(Table.size());
    for (const Link &Each : Links)
      for (const UnitId Unit : make_first_range(Each.Result.Members))
        IsLinked[Unit] = true;
    for (const auto [Unit, Own] : enumerate(Homes)) {
      if (IsLinked[Unit] || Own.empty() || Own.front()->Libraries)
        continue;
      using Distance = std::pair<size_t, size_t>;
      const auto Nearness = [&](const Link &Each) {
        if (Each.Of->Libraries || Built.isTest(*Each.Of) != Built.IsTest[Unit])
          return Distance();
        return Distance(sharedFolders(Each.Of->Folder, Own.front()->Folder),
                        sharedFolders(Table[Each.Result.first()].source(),
                                      Table[Unit].source()));
      };
      Distance Nearest(1, 0);
      for (const Link &Each : Links)
        Nearest = std::max(Nearest, Nearness(Each));
      for (Link &Each : Links)
        if (Nearness(Each) == Nearest && fits(Each.Result, Unit) &&
            Each.Result.Members.insert({Unit, Guessed}).second)
          resolve(Each, Each.Result.Members.size() - 1);
    }
  }

  const Targets &Built;
  const Symbols &Table;
  /// The targets that each unit is compiled for.
  std::vector<SmallVector<const Target *, 1>> Homes;
};

} // namespace

static Expected<std::vector<LinkedProgram>>
linkWanted(const Targets &Built, const Linker &Links,
           ArrayRef<Link> Executables, ArrayRef<std::string> Wanted) {
  std::vector<LinkedProgram> Programs;
  for (const std::string &Name : Wanted) {
    const size_t Before = Programs.size();
    for (const Link &Each : Executables)
      if (is_contained(Each.Of->Names, Name))
        Programs.push_back(Each.Result);
    std::set<StringRef> Names;
    for (const Target &Each : Built.All) {
      Names.insert(Each.Names.front());
      if (Programs.size() == Before && is_contained(Each.Names, Name) &&
          !Each.Units.empty())
        Programs.emplace_back(Links.link(Each).Result).Hosted = Each.Units;
    }
    if (Programs.size() == Before)
      return createStringError("no target that parsed is named '" + Name +
                               "'; the targets are " + join(Names, ", "));
  }
  return Programs;
}

/// Gives a library's unit to the one executable, tests aside, that links it.
/// Tells which units have a place by then.
static std::vector<bool> hostInExecutables(const Targets &Built,
                                           MutableArrayRef<Link> Executables) {
  std::vector<bool> HasPlace(Built.IsTest.size());
  std::vector<SmallVector<Link *, 1>> Users(HasPlace.size());
  for (Link &Each : Executables) {
    for (const UnitId Unit : Each.Result.Own)
      HasPlace[Unit] = true;
    for (const UnitId Unit : make_first_range(Each.Result.Members))
      if (Built.IsTest[Unit] || !Built.isTest(*Each.Of))
        Users[Unit].push_back(&Each);
  }
  for (const auto [Unit, Own] : enumerate(Users))
    if (!HasPlace[Unit] && !Own.empty() &&
        all_equal(map_range(Own, std::mem_fn(&Link::Of)))) {
      Own.front()->Result.Hosted.push_back(Unit);
      HasPlace[Unit] = true;
    }
  return HasPlace;
}

Expected<std::vector<LinkedProgram>>
linkPrograms(const Targets &Built, const Symbols &Table,
             ArrayRef<uint64_t> Settings, ArrayRef<std::string> Wanted) {
  const Linker Links(Built, Table);
  std::vector<Link> Executables = Links.linkExecutables();
  if (!Wanted.empty())
    return linkWanted(Built, Links, Executables, Wanted);

  std::vector<bool> HasPlace = hostInExecutables(Built, Executables);
  std::vector<LinkedProgram> Programs;
  for (const Target &Each : Built.All) {
    Target Rest = Each;
    Rest.IsExecutable = false;
    erase_if(Rest.Units, [&](UnitId Unit) { return HasPlace[Unit]; });
    if (Rest.Units.empty())
      continue;
    const LinkedProgram Alone = Links.link(Rest).Result;
    const UnitId First = Rest.Units.front();
    auto Shared = find_if(Programs, [&](const LinkedProgram &Other) {
      return Settings[Other.first()] == Settings[First] &&
             Built.IsTest[Other.first()] == Built.IsTest[First] &&
             all_of(make_first_range(Alone.Members), [&](UnitId Unit) {
               return Other.Members.contains(Unit) || Links.fits(Other, Unit);
             });
    });
    LinkedProgram &Into =
        Shared == Programs.end() ? Programs.emplace_back() : *Shared;
    for (const auto &Member : Alone.Members)
      Into.Members.insert(Member);
    for (const UnitId Unit : Rest.Units) {
      Into.Hosted.push_back(Unit);
      HasPlace[Unit] = true;
    }
  }
  for (Link &Each : Executables)
    Programs.push_back(std::move(Each.Result));
  return Programs;
}

} // namespace pooltidy
