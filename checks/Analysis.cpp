//===- Analysis.cpp - From facts to findings ------------------------------===//

#include "Analysis.h"
#include "graph/Dump.h"
#include "rules/Rules.h"
#include "solve/Footprint.h"
#include "solve/Solver.h"
#include "llvm/Support/thread.h"

using namespace llvm;

namespace pooltidy {

ArrayRef<CheckInfo> allChecks() {
  static constexpr CheckInfo Checks[] = {
#define RULE(Function, Name, Summary) {Name, Summary},
#include "rules/Rules.def"
  };
  return Checks;
}

static void judge(World &Solved, Report &Into, raw_ostream *Dump) {
  const Evidence Known(Solved);
  if (Dump)
    dump(Known.Graph, Known.Resources, Known.Tell, *Dump);
  Verdicts Judged;
#define RULE(Function, Name, Summary)                                          \
  Judged.Check = Name;                                                         \
  Function(Known, Judged);
#include "rules/Rules.def"
  listPools(Known, Judged, Into);
  append_range(Into.Findings, Judged.Findings);
}

/// A fault that is reached in several ways is still one finding.
static void tidy(Report &Result) {
  auto Key = [](const Finding &Each) {
    return std::tie(Each.Warning.Where, Each.Check);
  };
  erase_if(Result.Findings,
           [](const Finding &Each) { return Each.Warning.Where.File.empty(); });
  stable_sort(Result.Findings, [&](const Finding &Left, const Finding &Right) {
    return Key(Left) < Key(Right);
  });
  Result.Findings.erase(unique(Result.Findings,
                               [&](const Finding &Left, const Finding &Right) {
                                 return Key(Left) == Key(Right);
                               }),
                        Result.Findings.end());
  sort(Result.UnresolvedWaits);
  Result.UnresolvedWaits.erase(unique(Result.UnresolvedWaits),
                               Result.UnresolvedWaits.end());
  // Where an edge is both sound and faulty, the faulty one sorts last and
  // stays.
  sort(Result.Uses, std::greater());
  Result.Uses.erase(unique(Result.Uses,
                           [](const PoolUse &Left, const PoolUse &Right) {
                             return std::tie(Left.From, Left.To, Left.What) ==
                                    std::tie(Right.From, Right.To, Right.What);
                           }),
                    Result.Uses.end());
  sort(Result.Uses);
}

static Error checkSizesMatch(const Universe &All) {
  for (const auto &[Name, Number] : All.Options.Sizes) {
    auto Matches = [&](const Twine &Full) {
      return StringRef(("::" + Full).str()).ends_with("::" + Name);
    };
    if (!All.Options.Partial &&
        none_of(All.Whole.modules(), [&](const Module *Home) {
          const facts::Unit &Facts = Home->Facts;
          return any_of(Facts.Fields,
                        [&](const facts::Field &Each) {
                          return Each.Owner &&
                                 Matches(Facts.string(Each.Owner) +
                                         "::" + Facts.string(Each.Name));
                        }) ||
                 any_of(Facts.Globals, [&](const facts::Global &Each) {
                   return Matches(Facts.string(Each.Name));
                 });
        }))
      return createStringError(
          "no field or variable that the program reads is named '" + Name +
          "'");
  }
  return Error::success();
}

static Report solveAndJudge(Universe &All, const Roots &Start, Dumps To) {
  All.Trace = To.Calls;
  Report Result;
  // The solver's stack follows the program's calls.
  constexpr unsigned StackSize = 256 << 20;
  thread(std::optional(StackSize), [&] {
    solve(All, Start, [&](World &Solved) { judge(Solved, Result, To.Tasks); });
  }).join();
  Result.Limits.assign(All.Limits.begin(), All.Limits.end());
  tidy(Result);
  return Result;
}

Expected<Report> analyse(ArrayRef<Input> Inputs, const AnalysisOptions &Options,
                         Dumps To, Precedent *Last) {
  Expected<std::unique_ptr<Program>> Whole =
      Program::link(Inputs, Options.Models);
  if (!Whole)
    return Whole.takeError();
  Universe All(**Whole, Options);
  if (Error Unmatched = checkSizesMatch(All))
    return Unmatched;
  const Roots Start(All);
  if (!Last)
    return solveAndJudge(All, Start, To);
  if (std::optional<Report> Same = replay(*Last, All, Start)) {
    Same->IsReplayed = true;
    return Last->Result = std::move(*Same);
  }
  Last->Result = solveAndJudge(All, Start, To);
  Last->Read = footprintOf(Last->Result, All, Start);
  return Last->Result;
}

} // namespace pooltidy
