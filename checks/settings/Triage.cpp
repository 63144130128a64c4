//===- Triage.cpp - Which findings are shown, and where -------------------===//

#include "settings/Triage.h"
#include "llvm/ADT/StringSet.h"

using namespace llvm;

namespace pooltidy {

void moveWarning(Finding &Found, Position To, StringRef Text) {
  if (To == Found.Warning.Where)
    return;
  Found.MovedFrom = originOf(Found);
  erase_if(Found.Notes, [&](const Remark &Note) { return Note.Text == Text; });
  Found.Notes.insert(Found.Notes.begin(), {Found.Warning.Where, Text.str()});
  Found.Warning.Where = std::move(To);
}

void addStep(Finding &Found, Remark Step) {
  std::vector<Remark> &Notes = Found.Notes;
  if (none_of(Notes,
              [&](const Remark &Note) { return Note.Where == Step.Where; }))
    Notes.insert(Notes.end() - !Notes.empty(), std::move(Step));
}

static std::vector<Position> causesOf(const Finding &Found) {
  std::vector<Position> Causes = Found.Causes;
  if (Causes.empty())
    for (const Remark &Note : Found.Notes)
      Causes.push_back(Note.Where);
  erase_if(Causes, [&](const Position &Where) {
    return Where.File.empty() || Where == Found.Warning.Where;
  });
  return Causes;
}

static StringSet<> systemHeaders(ArrayRef<const facts::Unit *> Units) {
  StringSet<> System, Own;
  // A user's file may define what a system header has declared.
  for (const facts::Unit *Facts : Units)
    for (const facts::Function &Body : Facts->Functions)
      if (const uint32_t Flags = Facts->Callees[Body.Callee].Flags;
          !(Flags & facts::Callee::Synthetic))
        (Flags & facts::Callee::System ? System : Own)
            .insert(Facts->string(Body.Loc.File));
  for (const StringRef File : Own.keys())
    System.erase(File);
  return System;
}

namespace {

class Sorter {
public:
  Sorter(const Settings &Config, NoLint &Comments,
         ArrayRef<const facts::Unit *> Units)
      : Config(Config), Comments(Comments), Units(Units) {}

  bool keeps(Finding &Found) {
    return escapesComment(Found) && escapesExclusion(Found);
  }

private:
  /// A comment accepts one pool. Each other is reported where it comes in.
  bool escapesComment(Finding &Found) {
    if (!Comments.covers(Found.Warning.Where, Found.Check))
      return true;
    const auto [Entry, IsFirst] =
        Accepted.try_emplace({Found.Warning.Where, Found.Check}, Found);
    const Finding &First = Entry->second;
    if (IsFirst || Found.Pool == First.Pool)
      return false;
    std::vector<Position> Own = causesOf(Found);
    erase_if(Own, [&](const Position &Where) {
      return is_contained(First.Causes, Where);
    });
    moveWarning(Found, Own.empty() ? Found.Pool.Where : Own.front(),
                "it happens here, where the comment accepts only '" +
                    First.Pool.Text + "'");
    return !Comments.covers(Found.Warning.Where, Found.Check);
  }

  bool escapesExclusion(Finding &Found) {
    if (!Config.isExcluded(Found.Warning.Where.File))
      return true;
    if (!System)
      System = systemHeaders(Units);
    for (const Position &Cause : causesOf(Found))
      if (!Config.isExcluded(Cause.File) && !System->contains(Cause.File)) {
        moveWarning(Found, Cause, "it happens here, in excluded code");
        return escapesComment(Found);
      }
    return false;
  }

  const Settings &Config;
  NoLint &Comments;
  ArrayRef<const facts::Unit *> Units;
  std::optional<StringSet<>> System;
  /// The finding that the comment at each place stands for.
  std::map<std::pair<Position, std::string>, Finding> Accepted;
};

} // namespace

void triage(std::vector<Finding> &Findings, const Settings &Config,
            NoLint &Comments, ArrayRef<const facts::Unit *> Units) {
  Sorter Each(Config, Comments, Units);
  std::vector<Finding> Kept;
  for (Finding &Found : Findings)
    if (Each.keeps(Found))
      Kept.push_back(std::move(Found));
  Findings = std::move(Kept);
}

void fold(std::vector<Finding> &Findings) {
  std::ranges::stable_partition(Findings, [](const Finding &Found) {
    return Found.Follows.File.empty();
  });
  std::map<std::tuple<Position, std::string, Remark>, size_t> Faults;
  std::vector<Finding> Shown;
  for (Finding &Found : Findings) {
    const bool IsFirst = Found.Follows.File.empty();
    const auto Twin = find_if(Shown, [&](const Finding &Other) {
      return IsFirst && Found.HoldsForAnyPool && Other.HoldsForAnyPool &&
             Other.Warning.Where == Found.Warning.Where &&
             Other.Check == Found.Check;
    });
    const auto [Fault, IsNew] = Faults.try_emplace(
        {IsFirst ? originOf(Found) : Found.Follows, Found.Check, Found.Pool},
        Twin - Shown.begin());
    if (Twin != Shown.end()) {
      addStep(*Twin,
              {Found.Pool.Where, "the same fault shows on '" + Found.Pool.Text +
                                     "', which is made here"});
      continue;
    }
    if (IsNew || IsFirst) {
      Shown.push_back(std::move(Found));
      continue;
    }
    addStep(Shown[Fault->second],
            {originOf(Found), "the same fault shows here too"});
  }
  std::ranges::stable_sort(Shown, {}, [](const Finding &Found) {
    return std::tie(Found.Warning.Where, Found.Check);
  });
  Findings = std::move(Shown);
}

} // namespace pooltidy
