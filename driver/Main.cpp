//===- Main.cpp - The pooltidy command ------------------------------------===//

#include "Commands.h"
#include "Installation.h"
#include "Run.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/InitLLVM.h"
#include "llvm/Support/PrettyStackTrace.h"
#include "llvm/Support/TargetSelect.h"
#include <csignal>

using namespace llvm;
using namespace pooltidy;

static cl::SubCommand ChecksCommand("checks", "List the checks");
static cl::SubCommand PluginPathCommand("plugin-path",
                                        "Print the path for clang-tidy --load");

static Expected<ExitStatus> dispatch(const CompilerFlags &Flags) {
  if (CheckCommand)
    return runCheck(Flags);
  if (PoolsCommand)
    return runPools(Flags);
  if (WhyCommand)
    return runWhy(Flags);
  if (DumpCommand)
    return runDump(Flags);
  if (Flags)
    return createStringError("this subcommand takes no '-- FLAGS'");
  if (IndexCommand)
    return runIndex();
  if (SizeCommand)
    return runSize();
  if (ExplainCommand)
    return runExplain();
  if (LspCommand)
    return runLsp();
  if (PluginPathCommand) {
    outs() << pluginPath() << '\n';
    return Clean;
  }
  if (ChecksCommand) {
    for (const CheckInfo &Check : allChecks())
      outs() << formatv("{0,-32}{1}\n", Check.Name, Check.Summary);
    return Clean;
  }
  return createStringError(
      "give a subcommand, such as 'check'; 'pooltidy --help' lists them");
}

/// The system has refused something, such as memory, so this allocates nothing.
static void giveUp(void *, const char *Reason, bool) {
  errs() << "pooltidy: error: cannot go on: " << Reason << '\n';
  std::_Exit(Incomplete);
}

int main(int Argc, const char **Argv) {
  const InitLLVM Init(Argc, Argv);
  setBugReportMsg("pooltidy crashed; please report it with this backtrace.\n");
  install_fatal_error_handler(giveUp);
  install_bad_alloc_error_handler(giveUp);
  // A file past the size limit is then a failed write, and not a crash.
  std::signal(SIGXFSZ, SIG_IGN);
  // Lets a cross compiler's name, such as aarch64-linux-gnu-g++, give a target.
  InitializeAllTargetInfos();

  const char **End = Argv + Argc;
  const char **Dashes = std::find(Argv, End, StringRef("--"));
  CompilerFlags Flags;
  if (Dashes != End)
    Flags.emplace(Dashes + 1, End);

  cl::HideUnrelatedOptions(Category);
  cl::SetVersionPrinter([](raw_ostream &OS) {
    OS << "pooltidy " POOLTIDY_VERSION " (LLVM " LLVM_VERSION_STRING ")\n";
  });
  if (!cl::ParseCommandLineOptions(static_cast<int>(Dashes - Argv), Argv,
                                   "finds thread-pool misuse in C++\n",
                                   &errs()))
    return Incomplete;

  Expected<ExitStatus> Status = dispatch(Flags);
  if (!Status) {
    printError(toString(Status.takeError()));
    return Incomplete;
  }
  outs().flush();
  if (outs().has_error()) {
    printError("cannot write the output: " + outs().error().message());
    outs().clear_error();
    return Incomplete;
  }
  return *Status;
}
