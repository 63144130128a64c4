//===- Dump.cpp - pooltidy dump -------------------------------------------===//

#include "facts/Dump.h"
#include "Commands.h"
#include "Run.h"

using namespace llvm;

namespace pooltidy {

static cl::opt<bool>
    ShowsTasks("tasks", cl::sub(DumpCommand),
               cl::desc("List the threads, tasks and waits instead"));

Expected<ExitStatus> runDump(const CompilerFlags &Flags) {
  Expected<Run> Done = Run::parse(requestedProject(Flags));
  if (!Done)
    return Done.takeError();
  if (ShowsTasks) {
    if (Error Failed = Done->Program.analyse(Done->Files, &outs()).takeError())
      return Failed;
  } else {
    for (const ParsedFile &File : Done->Files)
      if (File.Facts)
        facts::dump(*File.Facts, outs());
  }
  return Done->Failed.empty() ? Clean : Incomplete;
}

} // namespace pooltidy
