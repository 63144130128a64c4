//===- Coverage.cpp - How much of a program was judged --------------------===//

#include "Coverage.h"
#include "output/Results.h"
#include "output/Text.h"
#include "settings/Settings.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/WithColor.h"

using namespace llvm;

namespace pooltidy {
namespace {

struct Tally {
  size_t All = 0, Undecided = 0;

  Tally(ArrayRef<Site> Sites, Site::Kind What) {
    for (const Site &Each : Sites) {
      All += Each.What == What;
      Undecided += Each.What == What && Each.Result == Site::Undecided;
    }
  }

  std::string spell(StringRef Noun) const {
    return formatv("{0} of {1}", All - Undecided, counted(All, Noun));
  }
};

} // namespace

std::string describeCoverage(const Report &Result) {
  const Tally Tasks(Result.Sites, Site::Task), Waits(Result.Sites, Site::Wait);
  return formatv("{0}; {1} and {2} checked, {3} undecided",
                 counted(Result.Pools.size(), "pool"), Tasks.spell("task"),
                 Waits.spell("wait"), Tasks.Undecided + Waits.Undecided);
}

std::string whyNothingWasChecked(const Report &Result, ArrayRef<Site> Open,
                                 bool AllowsNoPool) {
  if (!all_of(Result.Findings, isHint))
    return "";
  if (const Tally Tasks(Result.Sites, Site::Task); Tasks.All != 0)
    return Tasks.Undecided < Tasks.All || Tally(Open, Site::Task).All == 0
               ? ""
               : "no task could be decided, so nothing was checked";
  // Plain threads can share a pool of connections.
  if (AllowsNoPool || any_of(Result.Pools, [](const Pool &Each) {
        return Each.What == Pool::Resources;
      }))
    return "";
  return Result.Pools.empty()
             ? "no pool was recognised, so nothing was checked; a pool whose "
               "source is not in the program needs a model in .pooltidy.yaml, "
               "and a project with no pool needs 'allow-no-pool: true' there"
             : "no task was found on any pool, so nothing was checked; if "
               "there is none, put 'allow-no-pool: true' in .pooltidy.yaml";
}

void printUndecided(std::vector<Site> Open, bool All, raw_ostream &OS) {
  constexpr size_t Few = 5;
  std::ranges::stable_partition(Open, &Site::IsCutShort);
  const size_t Shown = All ? Open.size() : std::min(Open.size(), Few);
  for (const Site &Each : ArrayRef(Open).take_front(Shown)) {
    const std::string Place =
        Each.Where.File.empty() ? "pooltidy" : spell(Each.Where);
    WithColor::remark(OS, Place)
        << asFinding(Each).Warning.Text << " [" << UndecidedName << "]\n";
    if (!Each.Remedy.empty())
      WithColor::note(OS, Place) << Each.Remedy << '\n';
  }
  if (Shown != Open.size())
    OS << "pooltidy: " << counted(Open.size() - Shown, "more site")
       << " undecided; --verbose lists them all\n";
}

} // namespace pooltidy
