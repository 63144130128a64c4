//===- Dump.cpp - pooltidy dump -------------------------------------------===//

#include "facts/Dump.h"
#include "Commands.h"
#include "Run.h"

using namespace llvm;

namespace pooltidy {

static cl::opt<bool>
    ShowsTasks("tasks", cl::sub(DumpCommand), cl::cat(Category),
               cl::desc("List the threads, tasks and waits instead"));

static cl::opt<bool>
    ShowsCalls("calls", cl::sub(DumpCommand), cl::cat(Category),
               cl::desc("List every call that the solver makes instead"));

static cl::opt<bool> ShowsSurvey(
    "survey", cl::sub(DumpCommand), cl::cat(Category),
    cl::desc(
        "List the sites, calls and effects that the survey finds instead"));

Expected<ExitStatus> runDump(const CompilerFlags &Flags) {
  Expected<Run> Done = Run::parse(requestedProject(Flags));
  if (!Done)
    return Done.takeError();
  if (ShowsTasks || ShowsCalls || ShowsSurvey) {
    const Dumps To{ShowsCalls ? &outs() : nullptr,
                   ShowsTasks ? &outs() : nullptr,
                   ShowsSurvey ? &outs() : nullptr};
    if (Error Failed = Done->Program.analyse(Done->Files, To).takeError())
      return Failed;
  } else {
    for (const ParsedFile &File : Done->Files)
      if (File.Facts)
        facts::dump(*File.Facts, outs());
  }
  return Done->Failed.empty() ? Clean : Incomplete;
}

} // namespace pooltidy
