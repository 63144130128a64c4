//===- Dump.cpp - pooltidy dump -------------------------------------------===//

#include "facts/Dump.h"
#include "Commands.h"
#include "Run.h"

using namespace llvm;

namespace pooltidy {

Expected<ExitStatus> runDump(const CompilerFlags &Flags) {
  Expected<Run> Done = Run::parse(requestedProject(Flags));
  if (!Done)
    return Done.takeError();
  for (const ParsedFile &File : Done->Files)
    if (File.Facts)
      facts::dump(*File.Facts, outs());
  return Done->Failed.empty() ? Clean : Incomplete;
}

} // namespace pooltidy
