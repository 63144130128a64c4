//===- Commands.h - The subcommands and their shared options ----*- C++ -*-===//

#ifndef POOLTIDY_DRIVER_COMMANDS_H
#define POOLTIDY_DRIVER_COMMANDS_H

#include "Project.h"
#include "llvm/Support/CommandLine.h"

namespace pooltidy {

enum ExitStatus { Clean = 0, HasFindings = 1, Incomplete = 2 };

// Inline, so that they are initialised before the options of any file.
inline llvm::cl::OptionCategory Category("pooltidy options");

inline llvm::cl::SubCommand CheckCommand("check", "Report thread-pool misuse");
inline llvm::cl::SubCommand
    PoolsCommand("pools", "Show every pool, its size and its users");
inline llvm::cl::SubCommand ExplainCommand("explain", "Print a check's page");
inline llvm::cl::SubCommand
    WhyCommand("why", "Give the verdict on one line, and its reasons");
inline llvm::cl::SubCommand SizeCommand("size",
                                        "Work out how large a pool should be");
inline llvm::cl::SubCommand
    IndexCommand("index", "Store the results for the plugin, or parse a shard");
inline llvm::cl::SubCommand
    LspCommand("lsp", "Serve an editor on standard input and output");
inline llvm::cl::SubCommand
    DumpCommand("dump", "Print the facts that are read from files");

/// What followed "--" on the command line, if it was there.
using CompilerFlags = std::optional<std::vector<std::string>>;

/// The program that the command line names.
ProjectRequest requestedProject(const CompilerFlags &Flags);
bool isVerbose();

// An error is printed by the caller, and makes the status Incomplete.
llvm::Expected<ExitStatus> runCheck(const CompilerFlags &Flags);
llvm::Expected<ExitStatus> runPools(const CompilerFlags &Flags);
llvm::Expected<ExitStatus> runWhy(const CompilerFlags &Flags);
llvm::Expected<ExitStatus> runDump(const CompilerFlags &Flags);
llvm::Expected<ExitStatus> runIndex();
llvm::Expected<ExitStatus> runSize();
llvm::Expected<ExitStatus> runExplain();
llvm::Expected<ExitStatus> runLsp();

} // namespace pooltidy

#endif // POOLTIDY_DRIVER_COMMANDS_H
