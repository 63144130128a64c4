//===- Database.h - Finding and reading compile databases -------*- C++ -*-===//

#ifndef POOLTIDY_DRIVER_DATABASE_H
#define POOLTIDY_DRIVER_DATABASE_H

#include "clang/Tooling/CompilationDatabase.h"
#include "llvm/Support/Error.h"

namespace pooltidy {

using CompileCommands = std::vector<clang::tooling::CompileCommand>;

/// Looks for compile_commands.json in \p Start and the folders above it, as far
/// as the top of the repository, and in the build folders that they hold.
llvm::Expected<std::string> findDatabase(llvm::StringRef Start);

/// The database that \p Path is or holds.
llvm::Expected<std::string> databaseAt(llvm::StringRef Path);

/// A prepared command for each C or C++ file in the database, sorted by file.
/// Of several commands for one file, the first counts.
llvm::Expected<CompileCommands> readDatabase(llvm::StringRef Path);

/// The shell command that brings the database at \p Path up to date.
std::string commandThatRefreshes(llvm::StringRef Path);

/// Prepared commands for files that are all compiled with \p Flags.
llvm::Expected<CompileCommands> commandsFor(llvm::ArrayRef<std::string> Files,
                                            llvm::ArrayRef<std::string> Flags);

} // namespace pooltidy

#endif // POOLTIDY_DRIVER_DATABASE_H
