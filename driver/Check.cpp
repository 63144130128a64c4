//===- Check.cpp - pooltidy check -----------------------------------------===//

#include "Baseline.h"
#include "Commands.h"
#include "Coverage.h"
#include "Filters.h"
#include "output/Reports.h"
#include "output/Text.h"
#include "settings/Paths.h"
#include "settings/Triage.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/WithColor.h"
#include <set>

using namespace llvm;

namespace pooltidy {
namespace {

cl::opt<std::string>
    BaselineToRead("baseline", cl::value_desc("file"),
                   cl::desc("Report only the findings that are not in it"),
                   cl::sub(CheckCommand), cl::cat(Category));

cl::opt<std::string>
    BaselineToWrite("write-baseline", cl::value_desc("file"),
                    cl::desc("Record every finding there, and succeed"),
                    cl::sub(CheckCommand), cl::cat(Category));

cl::opt<std::string>
    Since("since", cl::value_desc("revision"),
          cl::desc("Report only what the changes since then cause or touch"),
          cl::sub(CheckCommand), cl::cat(Category));

cl::opt<bool> Strict("strict", cl::desc("Fail if any site is undecided"),
                     cl::sub(CheckCommand), cl::cat(Category));

cl::opt<bool> Commit("commit",
                     cl::desc("For a hook: report only what the uncommitted "
                              "changes cause, or what touches FILE"),
                     cl::sub(CheckCommand), cl::cat(Category));

} // namespace

static void reportStale(const Baseline &Known,
                        ArrayRef<BaselineEntry> Unmatched, const Run &Done) {
  // An entry may only seem stale because its file or its check was left out.
  for (const BaselineEntry &Entry : Unmatched)
    if (Done.Failed.empty() && Done.Program.Targets.empty() &&
        (Entry.Check == UndecidedName ||
         Done.Program.Config.isEnabled(Entry.Check,
                                       absolutePath(Entry.File, Known.root()))))
      WithColor::remark(errs(), "pooltidy")
          << "stale baseline entry, which --write-baseline removes: "
          << Entry.File << ": " << Entry.Message << " [" << Entry.Check
          << "]\n";
}

/// Parts \p Open into folded findings and undecided sites again.
static Results resultsOf(ArrayRef<Finding> Open, const Run &Done) {
  Results Told;
  std::set<Remark> Sites;
  for (const Finding &Each : Open)
    if (Each.Check == UndecidedName)
      Sites.insert({originOf(Each), Each.Warning.Text});
    else
      Told.Findings.push_back(Each);
  fold(Told.Findings);
  for (const Site &Each : undecidedSites(Done.Result))
    if (Sites.contains(asFinding(Each).Warning))
      Told.Undecided.push_back(Each);
  return Told;
}

static std::string whyNothingWasChecked(const Results &Open, const Run &Done) {
  return whyNothingWasChecked(Done.Result, Open.Undecided, Done.mayLackPools());
}

static Expected<ExitStatus> writeBaseline(ArrayRef<Finding> Open,
                                          const Run &Done, Sources &Code) {
  Done.summarise(counted(resultsOf(Open, Done).Findings.size(), "finding"));
  const std::string Nothing = whyNothingWasChecked({}, Done);
  if (!Nothing.empty())
    printError(Nothing);
  if (!Done.Failed.empty() || !Nothing.empty())
    return createStringError("the analysis is incomplete, so '" +
                             BaselineToWrite + "' was not written");
  if (Error Failed = Baseline::write(BaselineToWrite, Open, Code))
    return Failed;
  errs() << "pooltidy: wrote '" << BaselineToWrite << "'\n";
  return Clean;
}

/// Says what became of \p All, of which the baseline left \p New, of which the
/// user asked for \p Told.
static void summarise(const Results &All, const Results &New,
                      const Results &Told, const Run &Done) {
  const auto Gone = [](size_t Before, size_t After, StringRef Where) {
    return Before > After ? formatv(", {0} {1}", Before - After, Where).str()
                          : "";
  };
  const std::string OfUndecided =
      Gone(undecidedSites(Done.Result).size(), New.Undecided.size(),
           "accepted") +
      Gone(New.Undecided.size(), Told.Undecided.size(), "in other files");
  Done.summarise(counted(Told.Findings.size(), "finding") +
                     Gone(All.Findings.size(), New.Findings.size(),
                          "more in the baseline") +
                     Gone(New.Findings.size(), Told.Findings.size(),
                          "more in other files"),
                 OfUndecided.empty() ? "" : " (" + OfUndecided.substr(2) + ")");
}

/// A code host shows a review only the annotations on its changed lines.
static void pointAt(const Position &Changed, Finding &Found,
                    bool IsAnnotation) {
  if (IsAnnotation)
    moveWarning(Found, Changed, "it happens here");
  else if (Changed != Found.Warning.Where)
    addStep(Found, {Changed, "this line has changed"});
}

static ExitStatus conclude(const Results &Told) {
  for (const std::string &Problem : Told.Problems)
    printError(Problem);
  const size_t Failing = count_if(
      Told.Undecided, [&](const Site &Open) { return Told.failsOn(Open); });
  if (Failing != 0)
    printError(formatv("{0} {1}; a NOLINT({2}) or a baseline accepts a site",
                       Told.IsStrict ? "--strict forbids"
                                     : "the analyser's own bounds cut short",
                       counted(Failing, "undecided site"), UndecidedName));
  if (Failing != 0 || !Told.Failed.empty() || !Told.Problems.empty())
    return Incomplete;
  return all_of(Told.Findings, isHint) ? Clean : HasFindings;
}

Expected<ExitStatus> runCheck(const CompilerFlags &Flags) {
  const ProjectRequest Request = requestedProject(Flags);
  // All this is read first, to fail before a long parse.
  Expected<Filters> Narrow =
      Filters::read(Request,
                    Since.getNumOccurrences() ? std::optional<StringRef>(Since)
                                              : std::nullopt,
                    Commit);
  if (!Narrow)
    return Narrow.takeError();
  if (BaselineToWrite.getNumOccurrences() &&
      (Narrow->narrows() || BaselineToRead.getNumOccurrences()))
    return createStringError("--write-baseline records every finding, so it "
                             "cannot go with FILE, --since or --baseline");
  std::optional<Baseline> Known;
  if (BaselineToRead.getNumOccurrences())
    if (Error Failed = Baseline::read(BaselineToRead).moveInto(Known))
      return Failed;
  Expected<Reports> Asked = Reports::requested();
  if (!Asked)
    return Asked.takeError();
  if (Asked->hasFiles() && BaselineToWrite.getNumOccurrences())
    return createStringError(
        "--write-baseline reports nothing, so it cannot go with --output");
  if (Narrow->isIdle() && !Asked->hasFiles()) {
    errs() << "pooltidy: the commit changes no C or C++\n";
    return Clean;
  }
  Expected<Run> Done = Run::analyse(Request);
  if (!Done)
    return Done.takeError();
  if (Error Failed = Narrow->failUnread(*Done))
    return Failed;

  Sources Code;
  const Project &Program = Done->Program;
  std::vector<Finding> Open = Program.findings(Done->Result, Done->Files);
  if (BaselineToWrite.getNumOccurrences())
    return writeBaseline(Open, *Done, Code);

  const Results All = resultsOf(Open, *Done);
  if (Known)
    reportStale(*Known, Known->subtractFrom(Open, Code), *Done);
  const Results New = resultsOf(Open, *Done);
  std::set<Remark> Failing;
  for (const Site &Each : New.Undecided)
    if (Strict || Each.IsCutShort)
      Failing.insert(asFinding(Each).Warning);
  if (Error Failed = Narrow->apply(Open, *Done, [&](const Finding &Each) {
        return Each.Check != UndecidedName ||
               Failing.contains({originOf(Each), Each.Warning.Text});
      }))
    return Failed;

  Results Told = resultsOf(Open, *Done);
  for (Finding &Found : Told.Findings)
    if (const std::optional<Position> Line = Narrow->changedLine(Found))
      pointAt(*Line, Found, Asked->annotatesChanges());
  Told.Failed = Done->Failed;
  if (std::string Nothing = whyNothingWasChecked(New, *Done); !Nothing.empty())
    Told.Problems.push_back(std::move(Nothing));
  Told.IsStrict = Strict;
  Told.Pools = Done->Result.Pools;
  Told.Uses = Done->Result.Uses;
  Told.Root = repositoryOf(Program.sources(), Program.buildDirectory());
  if (Error Failed = Asked->write(Told, Code))
    return Failed;
  printUndecided(Told.Undecided, isVerbose(), errs());
  summarise(All, New, Told, *Done);
  return conclude(Told);
}

} // namespace pooltidy
