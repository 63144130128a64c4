//===- Commands.cpp - The subcommands and the options that they share -----===//

#include "Commands.h"
#include "settings/Paths.h"

using namespace llvm;

namespace pooltidy {

static cl::SubCommandGroup ReadFiles = {&CheckCommand, &PoolsCommand,
                                        &DumpCommand};
static cl::SubCommandGroup ReadProject = {&CheckCommand, &PoolsCommand,
                                          &DumpCommand,  &IndexCommand,
                                          &LspCommand,   &WhyCommand};
static cl::SubCommandGroup ChooseTargets = {
    &CheckCommand, &PoolsCommand, &DumpCommand, &LspCommand, &WhyCommand};
static cl::SubCommandGroup Summarise = {&CheckCommand, &PoolsCommand,
                                        &DumpCommand, &IndexCommand};

static cl::list<std::string> Files(cl::Positional,
                                   cl::desc("[FILE...] [-- FLAGS]"),
                                   cl::sub(ReadFiles), cl::cat(Category));

static cl::opt<std::string> BuildFolder(
    "p", cl::value_desc("build"),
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

static cl::list<std::string> TargetNames(
    "target", cl::value_desc("name"),
    cl::desc("Analyse only this executable or library; may be repeated"),
    cl::sub(ChooseTargets), cl::cat(Category));

static cl::list<std::string>
    ExtraArguments("extra-arg", cl::value_desc("flag"),
                   cl::desc("A flag to add to every compile command"),
                   cl::sub(ReadProject), cl::cat(Category));

static cl::list<std::string>
    RemovedArguments("remove-arg", cl::value_desc("glob"),
                     cl::desc("Flags to take out of every compile command"),
                     cl::sub(ReadProject), cl::cat(Category));

static cl::opt<unsigned> Jobs("j", cl::Prefix, cl::value_desc("jobs"),
                              cl::desc("Files to parse, or programs to solve, "
                                       "at once (default: one for each core)"),
                              cl::sub(ReadProject), cl::cat(Category));

static cl::opt<std::string>
    CacheDirectory("cache-dir", cl::value_desc("folder"),
                   cl::desc("Where the cache is (default: BUILD/.pooltidy)"),
                   cl::sub(ReadProject), cl::cat(Category));

static cl::opt<unsigned>
    CacheSize("cache-size", cl::value_desc("megabytes"),
              cl::init(ParseOptions::DefaultCacheMegabytes),
              cl::desc("The most that the cache may hold; 0 for no limit"),
              cl::sub(ReadProject), cl::cat(Category));

static cl::opt<bool> NoCache("no-cache",
                             cl::desc("Neither read nor write the cache"),
                             cl::sub(ReadProject), cl::cat(Category));

static cl::opt<bool>
    Plain("plain", cl::desc("Parse each file in full and on its own (slow)"),
          cl::sub(ReadProject), cl::cat(Category));

static cl::opt<unsigned>
    TimeLimit("time-limit", cl::value_desc("seconds"),
              cl::init(ParseOptions::DefaultTimeLimit),
              cl::desc("Processor time for parsing one file; 0 for no limit"),
              cl::sub(ReadProject), cl::cat(Category));

static cl::opt<bool> Verbose(
    "verbose",
    cl::desc("Say how files were parsed, and list every undecided site"),
    cl::sub(Summarise), cl::cat(Category));

static cl::opt<bool>
    AllowsNoPool("allow-no-pool",
                 cl::desc("Succeed even if the program has no pool to check"),
                 cl::sub(CheckCommand), cl::cat(Category));

ProjectRequest requestedProject(const CompilerFlags &Flags) {
  ParseOptions Parsing;
  if (!CacheDirectory.empty())
    Parsing.CacheDirectory = absolutePath(CacheDirectory);
  Parsing.NoCache = NoCache;
  Parsing.CacheMegabytes = CacheSize;
  Parsing.Plain = Plain;
  Parsing.Jobs = Jobs;
  Parsing.TimeLimit = TimeLimit;
  return {BuildFolder,      Files,        Flags,       Config,
          Checks,           Sizes,        TargetNames, ExtraArguments,
          RemovedArguments, AllowsNoPool, Parsing};
}

bool isVerbose() { return Verbose; }

} // namespace pooltidy
