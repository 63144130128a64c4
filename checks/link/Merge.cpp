//===- Merge.cpp - Several reports as one ---------------------------------===//

#include "link/Merge.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace pooltidy {

/// Sorts \p All by \p Key, and lets the first with each key absorb the others.
template <class T>
static void mergeBy(std::vector<T> &All, auto Key, auto Absorb) {
  stable_sort(All, [&](const T &Left, const T &Right) {
    return Key(Left) < Key(Right);
  });
  std::vector<T> Merged;
  for (T &Each : All)
    if (Merged.empty() || Key(Merged.back()) != Key(Each))
      Merged.push_back(std::move(Each));
    else
      Absorb(Merged.back(), Each);
  All = std::move(Merged);
}

static void addPlaces(std::vector<Position> &Into, ArrayRef<Position> Added) {
  for (const Position &Where : Added)
    if (!is_contained(Into, Where))
      Into.push_back(Where);
}

void mergeFindings(std::vector<Finding> &Findings) {
  mergeBy(
      Findings,
      [](const Finding &Each) {
        return std::tie(Each.Warning.Where, Each.Check, Each.Pool);
      },
      [](Finding &Kept, const Finding &Other) {
        addPlaces(Kept.Causes, Other.Causes);
        if (Other.Follows.File.empty())
          Kept.Follows = {};
      });
}

/// Gives the index in \p Into of each pool of \p Added.
static std::vector<int> mergePools(std::vector<Pool> &Into,
                                   std::vector<Pool> Added) {
  const auto Key = [](const Pool &Each) {
    return std::tie(Each.What, Each.Name, Each.Made, Each.Size);
  };
  std::vector<int> Indices;
  for (Pool &Each : Added) {
    const auto Known = find_if(
        Into, [&](const Pool &Other) { return Key(Other) == Key(Each); });
    Indices.push_back(int(Known - Into.begin()));
    if (Known == Into.end())
      Into.push_back(std::move(Each));
    else
      addPlaces(Known->Tasks, Each.Tasks);
  }
  return Indices;
}

void mergeReport(Report &Into, Report Added) {
  append_range(Into.Findings, Added.Findings);
  mergeFindings(Into.Findings);

  const std::vector<int> Indices =
      mergePools(Into.Pools, std::move(Added.Pools));
  for (const auto &[From, To, What, Faulty] : Added.Uses)
    Into.Uses.push_back({From == PoolUse::Outside ? From : Indices[From],
                         Indices[To], What, Faulty});
  mergeBy(
      Into.Uses,
      [](const PoolUse &Use) { return std::tie(Use.From, Use.To, Use.What); },
      [](PoolUse &Kept, const PoolUse &Other) { Kept.Faulty |= Other.Faulty; });

  append_range(Into.Sites, Added.Sites);
  mergeBy(
      Into.Sites,
      [](const Site &Each) { return std::tie(Each.Where, Each.What); },
      [](Site &Kept, Site &Other) {
        // A bound that was hit in one program must show, whatever another has.
        if (std::tie(Other.IsCutShort, Other.Result) >
            std::tie(Kept.IsCutShort, Kept.Result))
          Kept = std::move(Other);
      });
  Into.IsReplayed &= Added.IsReplayed;
}

} // namespace pooltidy
