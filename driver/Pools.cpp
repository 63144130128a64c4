//===- Pools.cpp - pooltidy pools -----------------------------------------===//

#include "Commands.h"
#include "Coverage.h"
#include "Run.h"
#include "output/PoolViews.h"
#include "output/Results.h"

using namespace llvm;

namespace pooltidy {
namespace {

enum class View { Text, Json, Dot };

cl::opt<View>
    OutputView("format", cl::desc("How to show the pools"),
               cl::values(clEnumValN(View::Text, "text", "Tables (default)"),
                          clEnumValN(View::Json, "json", "JSON"),
                          clEnumValN(View::Dot, "dot", "A graph for Graphviz")),
               cl::sub(PoolsCommand), cl::cat(Category));

} // namespace

Expected<ExitStatus> runPools(const CompilerFlags &Flags) {
  const ProjectRequest Request = requestedProject(Flags);
  if (!Flags && !Request.Files.empty())
    return createStringError("'pools' shows the whole program; give no FILE, "
                             "or give the program as FILE... -- FLAGS");
  Expected<Run> Done = Run::analyse(Request);
  if (!Done)
    return Done.takeError();
  switch (OutputView) {
  case View::Text:
    printPoolTable(Done->Result, outs());
    break;
  case View::Json:
    printPoolJson(Done->Result, outs());
    break;
  case View::Dot:
    printPoolGraph(Done->Result, outs());
    break;
  }
  Done->summarise();
  if (const std::string Nothing = whyNothingWasChecked(
          Done->Result, undecidedSites(Done->Result), Done->mayLackPools());
      !Nothing.empty())
    errs() << "pooltidy: " << Nothing << '\n';
  return Done->Failed.empty() ? Clean : Incomplete;
}

} // namespace pooltidy
