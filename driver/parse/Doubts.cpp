//===- Doubts.cpp - Judging look-ups against a file's own order -----------===//

#include "parse/Doubts.h"

using namespace llvm;

namespace pooltidy::parse {

static bool precedes(const TracedFile *Earlier, const TracedFile *Later) {
  return Earlier && Later && Earlier->When.Begin <= Later->When.End;
}

/// No token at \p Offset in \p File comes before this.
static uint64_t earliest(const TracedFile &File, uint64_t Offset) {
  const Span &When = File.When;
  return Offset > When.LastInclude ? std::max(When.Begin, When.Resumed)
                                   : When.Begin;
}

namespace {

/// Finds a use in a shared header that sees a rival only in the plain order.
struct Rivalry {
  static constexpr Hash AnyName = 0;

  /// In the shared header, \p Rival is in force from \p Since on.
  Doubt check(const NameInFile &Rival, const TracedFile *Since) const {
    const TracedFile *Source = Plain.find(Rival.File);
    if (!Source)
      return {};
    const ArrayRef<NameInFile> Used = Precompiled.Used;
    for (const auto *Use = lower_bound(Used, NameInFile{Rival.Name});
         Use != Used.end() &&
         (Rival.Name == AnyName || Use->Name == Rival.Name);
         ++Use)
      if (const TracedFile *User = Plain.find(Use->File);
          User && earliest(*Source, Rival.Offset) <= User->When.End &&
          !precedes(Since, Shared.find(Use->File)) &&
          (!Rival.Needs ||
           precedes(Shared.find(Rival.Needs), Shared.find(Use->File))) &&
          // What the user chose elsewhere, it could see.
          !binary_search(Used, NameInFile{Rival.Name, Use->File, Rival.Entity}))
        return {"'" + User->Name + "' would miss a declaration in '" +
                    Source->Name + "'",
                Use->File};
    return {};
  }

  Doubt check(const Directive &Using) const {
    const TracedFile *Since = Shared.find(Using.File);
    for (const Directive &Same : Precompiled.Directives)
      if (const TracedFile *File = Shared.find(Same.File);
          File && Using.Shift && Same.Shift == Using.Shift &&
          (!Since || File->When.Begin < Since->When.Begin))
        Since = File;
    if (Doubt Why = check({AnyName, Using.File, 0, Using.Offset}, Since);
        !Why || !Using.Shift)
      return Why;
    for (const NameInFile &Each :
         concat<const NameInFile>(Part.Declared, Part.Offered,
                                  Precompiled.Declared, Precompiled.Offered))
      if (Doubt Why = check(
              {Each.Name + Using.Shift, Using.File, Each.Entity, Using.Offset},
              Since);
          Why && Plain.find(Each.File))
        return Why;
    return {};
  }

  const Lookups &Part, &Precompiled;
  const TraceIndex &Plain, &Shared;
};

} // namespace

Doubt doubtAbout(const Lookups &Part, const Lookups &Precompiled,
                 const TraceIndex &Plain, const TraceIndex &Shared) {
  for (const Hash File : Precompiled.Unshareable)
    if (const TracedFile *Included = Plain.find(File))
      return {"'" + Included->Name + "' has a misplaced annotation", File};

  const auto IsIncluded = [&](Hash File) { return Plain.find(File); };
  for (const auto &[File, Needs] : Precompiled.Specialisations)
    if (const TracedFile *Provider = Shared.find(File);
        Provider && !IsIncluded(File) &&
        all_of(Needs, [&](const std::vector<Hash> &Declaring) {
          return any_of(Declaring, IsIncluded);
        }))
      return {"it could use a specialisation from '" + Provider->Name + "'",
              File};

  for (const Choice &Made : Part.Choices) {
    const TracedFile *User = Plain.find(Made.User);
    if (!User || any_of(Made.Providers, [&](Hash Provider) {
          return precedes(Plain.find(Provider), User);
        }))
      continue;
    const TracedFile *Provider = Shared.find(Made.Providers.front());
    return {"'" + User->Name + "' would use a declaration from " +
                (Provider ? "'" + Provider->Name + "'" : "a later file"),
            Made.User};
  }

  const Rivalry Rivals{Part, Precompiled, Plain, Shared};
  for (const NameInFile &Rival : Part.Declared)
    if (Doubt Why = Rivals.check(Rival, Shared.find(Rival.File)))
      return Why;
  for (const Directive &Using :
       concat<const Directive>(Part.Directives, Precompiled.Directives))
    if (Doubt Why = Rivals.check(Using))
      return Why;
  return {};
}

DenseSet<Hash> unknownNames(const Lookups &Precompiled,
                            const TraceIndex &Plain) {
  DenseSet<Hash> Places;
  for (ArrayRef Rest = Precompiled.Declared; !Rest.empty();) {
    const ArrayRef Same = Rest.take_while(
        [&](const NameInFile &Each) { return Each.Name == Rest.front().Name; });
    Rest = Rest.drop_front(Same.size());
    // Otherwise it is first declared in a system header, which is not listed.
    const auto IsFirst = [](const NameInFile &Each) {
      return Each.Entity == Each.File + Each.Offset;
    };
    if (any_of(Same, IsFirst) && none_of(Same, [&](const NameInFile &Each) {
          return Plain.find(Each.File);
        }))
      for (const NameInFile &Each : Same)
        Places.insert(Each.File + Each.Offset);
  }
  return Places;
}

} // namespace pooltidy::parse
