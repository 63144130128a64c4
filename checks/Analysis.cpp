//===- Analysis.cpp - From facts to findings ------------------------------===//

#include "Analysis.h"
#include "explain/Dump.h"
#include "explain/Sites.h"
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

/// How often a solution is refined for the sake of its findings.
constexpr unsigned MostRefinements = 3;

static Verdicts judge(const Evidence &Known) {
  Verdicts Judged;
#define RULE(Function, Name, Summary)                                          \
  Judged.Check = Name;                                                         \
  Function(Known, Judged);
#include "rules/Rules.def"
  return Judged;
}

/// The objects that a library's callers may pass are many ways to one fault.
static void keepOneForEachLine(std::vector<Finding> &Findings, size_t First) {
  const auto Added = drop_begin(Findings, First);
  stable_sort(Added, [](const Finding &Left, const Finding &Right) {
    return Left.Warning.Text.size() < Right.Warning.Text.size();
  });
  std::set<std::pair<Position, std::string>> Seen;
  size_t Index = 0;
  erase_if(Findings, [&](const Finding &Each) {
    const bool IsNew = Seen.emplace(Each.Warning.Where, Each.Check).second;
    return Index++ >= First && !IsNew;
  });
}

/// Solves \p Given again for as long as a finding rests on a value that
/// following more code could tell.
static void answer(Session &Shared, Problem Given, SiteLedger &Sites,
                   Report &Into, raw_ostream *Dump) {
  Solver Solving(Shared, Given);
  for (unsigned Round = 0;; ++Round) {
    const Evidence Known(Solving.solve());
    const Verdicts Judged = judge(Known);
    if (Round < MostRefinements && !Solving.isCostly() &&
        Solving.refine(doubtsOf(Known, Judged)))
      continue;
    if (Dump)
      dump(Known.Graph, Known.Resources, Known.Tell, *Dump);
    listPools(Known, Judged, Into);
    Sites.add(Known);
    const size_t First = Into.Findings.size();
    append_range(Into.Findings, Judged.Findings);
    if (!Given.Main)
      keepOneForEachLine(Into.Findings, First);
    return;
  }
}

/// A fault that is reached in several ways is still one finding.
static void tidy(Report &Result) {
  erase_if(Result.Findings,
           [](const Finding &Each) { return Each.Warning.Where.File.empty(); });
  mergeFindings(Result.Findings);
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

static Report solveAndJudge(const Universe &All, Dumps To, Footprint *Read) {
  Session Shared(All, To.Calls);
  Report Result;
  SiteLedger Sites(All);
  // The solver's stack follows the program's calls.
  constexpr unsigned StackSize = 256 << 20;
  thread(std::optional(StackSize), [&] {
    for (const Problem Each : problemsOf(All))
      answer(Shared, Each, Sites, Result, To.Tasks);
  }).join();
  tidy(Result);
  Result.Sites = Sites.finish(Result.Findings);
  if (Read)
    *Read = footprintOf(Result, All, [&](const Function &Code) {
      return Shared.Bench.Layouts.has(Code) || Sites.hasRead(Code);
    });
  return Result;
}

Expected<Report> analyse(ArrayRef<Input> Inputs, const AnalysisOptions &Options,
                         Dumps To, Precedent *Last) {
  Expected<std::unique_ptr<Program>> Whole =
      Program::link(Inputs, Options.Models);
  if (!Whole)
    return Whole.takeError();
  const Universe All(**Whole, Options);
  if (To.Survey) {
    dump(All.Map, *To.Survey);
    return Report{};
  }
  if (!Last)
    return solveAndJudge(All, To, nullptr);
  if (std::optional<Report> Same = replay(*Last, All)) {
    Same->IsReplayed = true;
    return Last->Result = std::move(*Same);
  }
  return Last->Result = solveAndJudge(All, To, &Last->Read);
}

} // namespace pooltidy
