//===- Why.cpp - pooltidy why ---------------------------------------------===//

#include "Why.h"
#include "Commands.h"
#include "Run.h"
#include "Selection.h"
#include "output/Results.h"
#include "output/Text.h"
#include "settings/Paths.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace pooltidy {

static cl::list<std::string> Places(cl::Positional,
                                    cl::desc("FILE:LINE [[FILE...] -- FLAGS]"),
                                    cl::sub(WhyCommand), cl::cat(Category));

static void printStep(const Remark &Step, raw_ostream &OS) {
  OS << "  " << (Step.Where.File.empty() ? "" : spell(Step.Where) + ": ")
     << Step.Text << '\n';
}

static void printHeading(const Site &Each, raw_ostream &OS) {
  static constexpr StringLiteral Verdicts[] = {"checked", "undecided",
                                               "faulty"};
  OS << formatv("{0}: {1} {2}{3}{4}\n", spell(Each.Where),
                Verdicts[Each.Result], noun(Each),
                Each.Reason.empty() ? "" : ": ", Each.Reason);
}

static void printSite(const Site &Each, raw_ostream &OS) {
  printHeading(Each, OS);
  for (const Remark &Step : Each.Steps)
    printStep(Step, OS);
  if (!Each.Remedy.empty())
    OS << "  to settle it: " << Each.Remedy << '\n';
}

static void printPool(const Pool &Each, raw_ostream &OS) {
  const bool IsExecutor = Each.What == Pool::Executor;
  OS << formatv("{0}: pool '{1}', whose number of {2} is {3}\n",
                spell(Each.Made), Each.Name,
                IsExecutor ? "threads" : "connections", Each.Size);
  if (!Each.SizeOrigin.Text.empty())
    printStep({Each.SizeOrigin.Where,
               "that number is " + Each.SizeOrigin.Text +
                   (Each.SizeOrigin.Text == "set" ? " here" : "")},
              OS);
  for (const Position &Task : Each.Tasks)
    printStep({Task, "a task is submitted here"}, OS);
  if (!IsExecutor)
    OS << formatv("  threads that hold some at once: {0}; the most that one "
                  "holds: {1}; needed: {2}\n",
                  Each.Holders, Each.MostHeld, Each.Needed);
}

void printWhy(const Report &Result, StringRef File, unsigned Line,
              raw_ostream &OS) {
  const std::string Real = realPath(File);
  const auto IsInFile = [&](const Position &Where) {
    return !Where.File.empty() && realPath(Where.File) == Real;
  };
  const auto IsHere = [&](const Position &Where) {
    return Where.Line == Line && IsInFile(Where);
  };
  const auto PrintEach = [&](const auto &All, auto Print, auto Matches) {
    size_t Count = 0;
    for (const auto &Each : make_filter_range(All, Matches)) {
      Print(Each, OS);
      ++Count;
    }
    return Count;
  };
  const size_t Pools =
      PrintEach(Result.Pools, printPool,
                [&](const Pool &Each) { return IsHere(Each.Made); });
  if (PrintEach(Result.Sites, printSite,
                [&](const Site &Each) { return IsHere(Each.Where); }) ||
      PrintEach(Result.Sites, printSite,
                [&](const Site &Each) {
                  return any_of(Each.Steps, [&](const Remark &Step) {
                    return IsHere(Step.Where);
                  });
                }) ||
      Pools)
    return;

  std::vector<Site> Near;
  copy_if(Result.Sites, std::back_inserter(Near),
          [&](const Site &Each) { return IsInFile(Each.Where); });
  std::ranges::stable_sort(Near, {}, [&](const Site &Each) {
    return AbsoluteDifference(Each.Where.Line, Line);
  });
  OS << formatv("{0}:{1}: no task, wait or pool was found on this line{2}\n",
                displayPath(File), Line,
                Near.empty() ? ", and no task or wait in this file"
                             : "; the nearest are");
  constexpr size_t Few = 3;
  for (const Site &Each : ArrayRef(Near).take_front(Few))
    printHeading(Each, OS << "  ");
}

Expected<ExitStatus> runWhy(const CompilerFlags &Flags) {
  if (Places.empty() || (Places.size() > 1 && !Flags))
    return createStringError("'why' takes one FILE:LINE");
  auto [File, Number] = StringRef(Places.front()).rtrim(':').rsplit(':');
  unsigned Line = 0;
  // A place that was copied from a warning has a column too.
  if (const auto Rest = File.rsplit(':'); !Rest.second.getAsInteger(10, Line))
    std::tie(File, Number) = Rest;
  if (Number.getAsInteger(10, Line) || Line == 0)
    return createStringError("'" + Places.front() + "' is not FILE:LINE");

  ProjectRequest Request = requestedProject(Flags);
  Request.Files.assign(Places.begin() + 1, Places.end());
  if (Request.Files.empty())
    Request.Files = {File.str()};
  Expected<Run> Done = Run::analyse(Request);
  if (!Done)
    return Done.takeError();
  if (!Selection(File.str()).unread(filesReadBy(Done->Files)).empty())
    return createStringError("'" + File +
                             "' was not analysed: nothing in the program is or "
                             "includes it");
  printWhy(Done->Result, File, Line, outs());
  return Done->Failed.empty() ? Clean : Incomplete;
}

} // namespace pooltidy
