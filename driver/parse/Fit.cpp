//===- Fit.cpp - Whether a file reads the same with a header --------------===//

#include "parse/Fit.h"
#include "parse/Scan.h"

using namespace llvm;

namespace pooltidy::parse {

std::string Misfit::describe() const {
  static constexpr std::pair<StringLiteral, StringLiteral> Around[] = {
      {"macros would change '", "'"},
      {"it has '", "' by another path, or a copy of it"},
      {"'", "' would include another file"}};
  return (Around[Why].first + File->Name + Around[Why].second).str();
}

static bool gave(const TracedFile *File, Hash Text) {
  return File && is_contained(File->Texts, Text);
}

/// Whether \p File gives other texts if it is read \p Before and \p After.
static bool changes(const TracedFile &File, const TracedFile *Before,
                    const TracedFile *After) {
  const bool Lost = !all_of(File.Texts, [&](Hash Text) {
    return gave(Before, Text) || gave(After, Text);
  });
  const bool IsSkipped = Before && Before->How == TracedFile::Guarded;
  const TracedFile *Source = IsSkipped ? Before : After;
  if (Lost || !Source || File.IsSystem)
    return Lost;
  const bool Repeats = File.How == TracedFile::Other && !File.Texts.empty();
  return (IsSkipped && Repeats) ||
         !all_of(Source->Texts, [&](Hash Text) { return gave(&File, Text); });
}

static bool findsOthers(const TracedFile &File, const TracedFile &Before) {
  return File.Includes != Before.Includes &&
         any_of(File.Includes, [&](const Inclusion &Own) {
           const auto IsAsked = [&](const Inclusion &Other) {
             return Other.Asked == Own.Asked;
           };
           return any_of(Before.Includes, IsAsked) &&
                  none_of(Before.Includes, [&](const Inclusion &Other) {
                    return IsAsked(Other) && Other.Found == Own.Found;
                  });
         });
}

/// The file in \p Shared that \p File is a link to, or a copy of, or holds a
/// copy of.
static const TracedFile *findTwin(const TracedFile &File,
                                  const TraceIndex &Plain,
                                  const TraceIndex &Shared) {
  if (Shared.guards(File.Identity))
    return nullptr;
  const ArrayRef<Hash> Held =
      File.IsSystem ? ArrayRef<Hash>() : ArrayRef(File.Defines);
  for (const Hash Guard : concat<const Hash>(ArrayRef(File.Guard), Held))
    if (const TracedFile *Twin = Shared.findByGuard(Guard);
        Twin && !Plain.guards(Twin->Identity))
      return Twin;
  return nullptr;
}

/// The files that are read after \p Shared.
static DenseSet<Hash> readAgain(const TraceIndex &Plain,
                                const TraceIndex &Shared) {
  DenseSet<Hash> Read;
  SmallVector<const TracedFile *> Unseen{&Plain.Files.front()};
  while (!Unseen.empty())
    if (const TracedFile *File = Unseen.pop_back_val();
        File && !Shared.guards(File->Identity) &&
        Read.insert(File->Identity).second)
      for (const Inclusion &Each : File->Includes)
        Unseen.push_back(Plain.find(Each.File));
  return Read;
}

/// Whether the main file expands a macro that \p Shared defines otherwise, and
/// that none of the files which are read \p Again defines.
static bool expandsOthers(const TraceIndex &Plain, const TraceIndex &Shared,
                          const DenseSet<Hash> &Again) {
  return any_of(Plain.Whole.Definitions, [&](std::pair<Hash, Hash> Macro) {
    return !binary_search(Shared.Whole.Definitions, Macro) &&
           none_of(Again, [&](Hash File) {
             return is_contained(Plain.find(File)->Defines, Macro.first);
           });
  });
}

std::vector<Misfit> findMisfits(const TraceIndex &Plain,
                                const TraceIndex &Shared) {
  const DenseSet<Hash> Again = readAgain(Plain, Shared);
  std::vector<Misfit> Found;
  for (const TracedFile &File : Plain.Files) {
    if (const TracedFile *Twin = findTwin(File, Plain, Shared)) {
      Found.push_back({Twin, Misfit::Path});
      Found.push_back({&File, Misfit::Path});
      continue;
    }
    const TracedFile *Before = Shared.find(File.Identity);
    if (Before && Before->Flags != File.Flags) {
      Found.push_back({&File, Misfit::Macros});
      continue;
    }
    if (!Before || Again.contains(File.Identity))
      continue;
    // How often an unguarded one is read depends on the system headers' order.
    const bool MayVary =
        File.IsSystem && !Shared.guards(File.Identity) &&
        any_of(File.Texts, [&](Hash Text) { return gave(Before, Text); });
    if (!MayVary && changes(File, Before, nullptr))
      Found.push_back({&File, Misfit::Macros});
    else if (findsOthers(File, *Before))
      Found.push_back({&File, Misfit::Search});
  }
  if (expandsOthers(Plain, Shared, Again))
    Found.push_back({&Plain.Files.front(), Misfit::Macros});
  return Found;
}

std::string confirmFit(const TraceIndex &Plain, const TraceIndex &Shared,
                       const TraceIndex &Rest) {
  for (const TracedFile &File : Plain.Files) {
    const TracedFile *Before = Shared.find(File.Identity);
    const TracedFile *After = Rest.find(File.Identity);
    // Which of them reads a helper header depends on the system headers' order.
    if ((!File.IsSystem || Before || After) && changes(File, Before, After))
      return Misfit{&File, Misfit::Macros}.describe();
  }
  for (const TracedFile &File : Rest.Files)
    if (!File.IsSystem && !Plain.find(File.Identity))
      return Misfit{&File, Misfit::Macros}.describe();
  return "";
}

std::string confirmFit(const TraceIndex &Plain, const TraceIndex &Shared,
                       const TracedFile &Read) {
  const TracedFile *File = Plain.find(Read.Identity);
  return File && changes(*File, Shared.find(Read.Identity), &Read)
             ? Misfit{File, Misfit::Macros}.describe()
             : "";
}

uint64_t weightSpared(const TraceIndex &Plain, const TraceIndex &Shared) {
  const DenseSet<Hash> Again = readAgain(Plain, Shared);
  uint64_t Sum = 0;
  for (const TracedFile &File : Plain.Files)
    if (Shared.find(File.Identity) && !Again.contains(File.Identity))
      Sum += File.Weight;
  return Sum;
}

std::vector<std::string> leakedMacros(const TraceIndex &Plain,
                                      const TraceIndex &Shared,
                                      Frontend &Clang) {
  DenseMap<Hash, StringRef> Named;
  const auto Add = [&](StringRef Name) { Named[store::hash(Name)] = Name; };
  for (const Hash Identity : readAgain(Plain, Shared))
    if (const TracedFile &File = *Plain.find(Identity); !File.IsSystem)
      forEachName(Clang.textOf(File.Name), Add);
  for_each(make_first_range(Shared.Whole.Given), Add);

  for (const StringRef Name : make_first_range(Plain.Whole.Given))
    Named.erase(store::hash(Name));
  for (const TracedFile &File : Plain.Files)
    if (File.IsSystem || Shared.find(File.Identity))
      for (const Hash Name : File.Defines)
        Named.erase(Name);

  std::vector<std::string> Leaked;
  const auto Hide = [&](Hash Name) {
    if (const auto Found = Named.find(Name); Found != Named.end())
      Leaked.push_back(Found->second.str());
  };
  for (const StringRef Name : make_first_range(Shared.Whole.Given))
    Hide(store::hash(Name));
  for (const TracedFile &File : Shared.Files)
    for_each(File.Defines, Hide);
  return Leaked;
}

} // namespace pooltidy::parse
