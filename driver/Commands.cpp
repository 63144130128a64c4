//===- Commands.cpp - The subcommands and the options that they share -----===//

#include "Commands.h"

using namespace llvm;

namespace pooltidy {

static cl::SubCommandGroup ReadFiles = {&CheckCommand, &PoolsCommand,
                                        &DumpCommand};
static cl::SubCommandGroup ReadProject = {&CheckCommand, &PoolsCommand,
                                          &DumpCommand, &LspCommand};

static cl::list<std::string> Files(cl::Positional,
                                   cl::desc("[FILE...] [-- FLAGS]"),
                                   cl::sub(ReadFiles), cl::cat(Category));

static cl::opt<std::string>
    Build("p", cl::value_desc("build"),
          cl::desc("compile_commands.json or its folder (default: nearby)"),
          cl::sub(ReadProject), cl::cat(Category));

static cl::opt<std::string>
    Config("config", cl::value_desc("file"),
           cl::desc("Settings (default: .pooltidy.yaml above the sources)"),
           cl::sub(ReadProject), cl::cat(Category));

static cl::list<std::string>
    Checks("checks", cl::value_desc("globs"),
           cl::desc("Checks to add or, after '-', to remove, as in clang-tidy"),
           cl::sub(ReadProject), cl::cat(Category));

static cl::list<std::string>
    Sizes("set", cl::value_desc("name=size"),
          cl::desc("The value that a field or variable has in deployment"),
          cl::sub(ReadProject), cl::cat(Category));

static cl::opt<unsigned>
    Jobs("j", cl::Prefix, cl::value_desc("jobs"),
         cl::desc("Files to parse at once (default: one for each core)"),
         cl::sub(ReadProject), cl::cat(Category));

static cl::opt<bool>
    Verbose("verbose",
            cl::desc("List the unresolved waits and the limits that were hit"),
            cl::sub(ReadFiles), cl::cat(Category));

ProjectRequest requestedProject(const CompilerFlags &Flags) {
  return {Build, Files, Flags, Config, Checks, Sizes};
}

unsigned requestedJobs() { return Jobs; }

bool isVerbose() { return Verbose; }

} // namespace pooltidy
