//===- Analysis.cpp - From facts to findings ------------------------------===//

#include "Analysis.h"
#include "graph/Dump.h"
#include "link/Merge.h"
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
  erase_if(Result.Findings,
           [](const Finding &Each) { return Each.Warning.Where.File.empty(); });
  mergeFindings(Result.Findings);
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

/// The sites that the pools, the findings, the waits and the limits imply.
static Report withSites(Report Result) {
  std::vector<Site> &Sites = Result.Sites;
  Sites.clear();
  for (const Pool &Each : Result.Pools)
    for (const Position &Where : Each.Tasks)
      Sites.push_back(
          {.Where = Where, .Reason = "it runs on '" + Each.Name + "'"});
  for (const Finding &Found : Result.Findings)
    if (Found.Check == "pool-nested-wait")
      Sites.push_back({.Where = Found.Warning.Where,
                       .What = Site::Wait,
                       .Result = Site::Faulty,
                       .Reason = Found.Warning.Text,
                       .Steps = Found.Notes});
  for (const Position &Where : Result.UnresolvedWaits)
    Sites.push_back({.Where = Where,
                     .What = Site::Wait,
                     .Result = Site::Undecided,
                     .Reason = "nothing was found that ends this wait",
                     .Remedy = "if a library ends it, give that a model"});
  for (const Remark &Limit : Result.Limits)
    Sites.push_back({.Where = Limit.Where,
                     .What = Site::Wait,
                     .Result = Site::Undecided,
                     .Reason = Limit.Text,
                     .IsCutShort = true});
  sort(Sites);
  Sites.erase(unique(Sites), Sites.end());
  return Result;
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
  const Roots Start(All);
  if (!Last)
    return withSites(solveAndJudge(All, Start, To));
  if (std::optional<Report> Same = replay(*Last, All, Start)) {
    Same->IsReplayed = true;
    return withSites(Last->Result = std::move(*Same));
  }
  Last->Result = solveAndJudge(All, Start, To);
  Last->Read = footprintOf(Last->Result, All, Start);
  return withSites(Last->Result);
}

} // namespace pooltidy
