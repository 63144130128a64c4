//===- Check.cpp - pooltidy check -----------------------------------------===//

#include "Baseline.h"
#include "Commands.h"
#include "Run.h"
#include "Selection.h"
#include "output/Reports.h"
#include "output/Text.h"
#include "settings/Paths.h"
#include "llvm/Support/WithColor.h"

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
          cl::desc("Report only the findings that touch a file changed since"),
          cl::sub(CheckCommand), cl::cat(Category));

/// What narrows the findings. It is read first, to fail before a long parse.
struct Filters {
  std::optional<Baseline> Known;
  std::optional<Selection> Named, Changed;

  Error read(const ProjectRequest &Request) {
    if (!Request.Flags && !Request.Files.empty())
      Named.emplace(Request.Files);
    if (BaselineToWrite.getNumOccurrences() &&
        (Named || Since.getNumOccurrences() ||
         BaselineToRead.getNumOccurrences()))
      return createStringError("--write-baseline records every finding, so it "
                               "cannot go with FILE, --since or --baseline");
    if (BaselineToRead.getNumOccurrences())
      if (Error Failed = Baseline::read(BaselineToRead).moveInto(Known))
        return Failed;
    return Since.getNumOccurrences()
               ? Selection::changedSince(Since).moveInto(Changed)
               : Error::success();
  }

  bool selects(const Finding &Found) const {
    return (!Named || Named->touches(Found)) &&
           (!Changed || Changed->touches(Found));
  }
};

} // namespace

/// A named file that the program does not use must not pass as clean.
static void failUnread(const Selection &Named, Run &Done) {
  for (const std::string &Path : Named.unread(Done.Files)) {
    if (Done.Program.Config.isExcluded(Path) || is_contained(Done.Failed, Path))
      continue;
    printError("'" + displayPath(Path) + "' was not analysed: nothing in " +
               displayPath(Done.Program.Database) +
               " is or includes it; add it to the build and run\n    " +
               commandThatRefreshes(Done.Program.Database) +
               "\nor list it under 'exclude' in " + Settings::FileName);
    Done.Failed.push_back(Path);
  }
}

static void reportStale(ArrayRef<BaselineEntry> Unmatched, const Run &Done) {
  // An entry may only seem stale because its file or its check was left out.
  for (const BaselineEntry &Entry : Unmatched)
    if (Done.Failed.empty() && Done.Program.Config.isEnabled(Entry.Check))
      WithColor::remark(errs(), "pooltidy")
          << "stale baseline entry, which --write-baseline removes: "
          << Entry.File << ": " << Entry.Message << " [" << Entry.Check
          << "]\n";
}

static Results resultsOf(ArrayRef<Finding> Findings, const Run &Done) {
  std::vector<std::string> Files;
  for (const auto &Command : Done.Program.Commands)
    Files.push_back(Command.Filename);
  return {.Findings = Findings,
          .Undecided = undecidedSites(Done.Result),
          .Failed = Done.Failed,
          .Pools = Done.Result.Pools,
          .Uses = Done.Result.Uses,
          .Root = repositoryOf(Files, Done.Program.buildDirectory())};
}

static Expected<ExitStatus> writeBaseline(ArrayRef<Finding> Findings,
                                          const Run &Done, Sources &Code) {
  Done.summarise(counted(Findings.size(), "finding"));
  if (!Done.Failed.empty())
    return createStringError("the analysis is incomplete, so '" +
                             BaselineToWrite + "' was not written");
  if (Error Failed = Baseline::write(BaselineToWrite, Findings, Code))
    return Failed;
  errs() << "pooltidy: wrote '" << BaselineToWrite << "'\n";
  return Clean;
}

Expected<ExitStatus> runCheck(const CompilerFlags &Flags) {
  const ProjectRequest Request = requestedProject(Flags);
  Filters Narrow;
  if (Error Failed = Narrow.read(Request))
    return Failed;
  Expected<Reports> Asked = Reports::requested();
  if (!Asked)
    return Asked.takeError();
  if (Asked->hasFiles() && BaselineToWrite.getNumOccurrences())
    return createStringError(
        "--write-baseline reports nothing, so it cannot go with --output");
  Expected<Run> Done = Run::analyse(Request);
  if (!Done)
    return Done.takeError();
  if (Narrow.Named)
    failUnread(*Narrow.Named, *Done);

  Sources Code;
  std::vector<Finding> Findings = Done->Program.findings(Done->Result, Code);
  if (BaselineToWrite.getNumOccurrences())
    return writeBaseline(Findings, *Done, Code);

  const size_t All = Findings.size();
  if (Narrow.Known)
    reportStale(Narrow.Known->subtractFrom(Findings, Code), *Done);
  const size_t New = Findings.size();
  erase_if(Findings,
           [&](const Finding &Found) { return !Narrow.selects(Found); });

  if (Error Failed = Asked->write(resultsOf(Findings, *Done), Code))
    return Failed;
  std::string Outcome = counted(Findings.size(), "finding");
  if (All != New)
    Outcome += ", " + std::to_string(All - New) + " more in the baseline";
  if (New != Findings.size())
    Outcome +=
        ", " + std::to_string(New - Findings.size()) + " more in other files";
  Done->summarise(Outcome);

  if (!Done->Failed.empty())
    return Incomplete;
  return all_of(Findings, isHint) ? Clean : HasFindings;
}

} // namespace pooltidy
