//===- Drafts.cpp - Choosing which files share which header ---------------===//

#include "parse/Drafts.h"
#include "parse/Fit.h"
#include "store/Archive.h"
#include <numeric>

using namespace llvm;

namespace pooltidy::parse {
namespace {

/// So many files with the same flags get a header that is cut to fit them.
constexpr size_t LargeTarget = 12;
/// How many drafts for one set of files may turn out not to be worth building.
constexpr unsigned MaxFailures = 3;

using Sharers = std::vector<const Sharer *>;

/// The first reading of a header settles its text, so the files that read each
/// as most do go first. The largest of them leads.
void putTypicalFirst(Sharers &Files) {
  DenseMap<std::pair<Hash, Hash>, unsigned> Votes;
  DenseMap<Hash, unsigned> Most;
  const auto VotesFor = [&](const TracedFile &File) -> unsigned & {
    return Votes[{File.Identity, File.Texts.empty() ? 0 : File.Texts.front()}];
  };
  for (const Sharer *Each : Files)
    for (const TracedFile &File : Each->Read.Files) {
      unsigned &Best = Most[File.Identity];
      Best = std::max(Best, ++VotesFor(File));
    }
  DenseMap<const Sharer *, size_t> Dissent;
  for (const Sharer *Each : Files)
    Dissent[Each] = count_if(Each->Read.Files, [&](const TracedFile &File) {
      return VotesFor(File) < Most.lookup(File.Identity);
    });
  stable_sort(Files, [&](const Sharer *Left, const Sharer *Right) {
    return Dissent.lookup(Left) < Dissent.lookup(Right);
  });
  const auto Leader =
      std::ranges::min_element(Files, {}, [&](const Sharer *Each) {
        return std::pair(Dissent.lookup(Each), -std::ssize(Each->Read.Files));
      });
  std::rotate(Files.begin(), Leader, Leader + 1);
}

class Drafter {
public:
  Drafter(MutableArrayRef<Sharer> All, Breadth Kind, unsigned Times,
          Snapshot &Files)
      : All(All), Kind(Kind), Times(Times), Files(Files), Best(All.size()) {}

  void serve(Sharers Left) {
    for (unsigned Failures = 0;
         Failures < MaxFailures && Left.size() * Times >= MinSharers;) {
      putTypicalFirst(Left);
      Plan Choice(Left, Kind);
      std::optional<Trace> Read =
          Choice.isPromising(Times) ? Choice.refine(Files) : std::nullopt;
      if (!Read)
        return;
      Draft Made{{}, Choice.excluded().vec(), std::move(*Read)};
      const TraceIndex Shared(Made.Read);
      for (const Sharer *Each : Left)
        Made.Sharers.push_back(Each->Number);
      std::erase_if(Left, [&](const Sharer *Each) {
        return findMisfits(Each->Read, Shared).empty();
      });
      if (offer(Shared))
        Drafts.push_back(std::move(Made));
      else
        ++Failures;
    }
  }

  /// Leaves out those whose users have gone to later ones.
  std::vector<Draft> finish() && {
    std::vector<Draft> Kept;
    for (auto [Place, Each] : enumerate(Drafts))
      if (count(Best, Place) * Times > 1)
        Kept.push_back(std::move(Each));
    return Kept;
  }

private:
  /// Gives the next draft to the files that gain by it, if they gain enough.
  bool offer(const TraceIndex &Shared) {
    std::vector<uint64_t> Gains;
    for (const Sharer &Each : All) {
      const uint64_t Spared = weightSpared(Each.Read, Shared);
      const bool IsBetter =
          Spared > Each.Spared && findMisfits(Each.Read, Shared).empty();
      Gains.push_back(IsBetter ? Spared - Each.Spared : 0);
    }
    if (Times * std::reduce(Gains.begin(), Gains.end()) <= costOf(Shared.Whole))
      return false;
    for (auto [Each, Gain, Chosen] : zip(All, Gains, Best))
      if (Gain) {
        Each.Spared += Gain;
        Chosen = Drafts.size();
      }
    return true;
  }

  MutableArrayRef<Sharer> All;
  Breadth Kind;
  unsigned Times;
  Snapshot &Files;
  std::vector<Draft> Drafts;
  std::vector<std::optional<size_t>> Best; ///< One of Drafts for each of All.
};

} // namespace

std::vector<Draft> draftHeaders(MutableArrayRef<Sharer> All, Breadth Kind,
                                unsigned Times, Snapshot &Files) {
  MapVector<Hash, Sharers> ByFlags;
  for (const Sharer &Each : All) {
    std::vector<std::string> Flags = Each.Command->CommandLine;
    Flags.back() = Each.Command->Directory;
    ByFlags[store::hash(store::encode(Flags))].push_back(&Each);
  }
  std::vector<Sharers> Targets;
  append_range(Targets, make_second_range(ByFlags));
  std::ranges::stable_sort(Targets, std::greater(), &Sharers::size);
  const auto Small = find_if(
      Targets, [](const Sharers &Each) { return Each.size() < LargeTarget; });
  if (Targets.end() - Small > 1) {
    Sharers Together;
    for (const Sharers &Each : make_range(Small, Targets.end()))
      append_range(Together, Each);
    Targets.insert(Small, Together);
  }

  Drafter Planner(All, Kind, Times, Files);
  for (Sharers &Each : Targets)
    Planner.serve(std::move(Each));
  return std::move(Planner).finish();
}

} // namespace pooltidy::parse
