//===- Database.h - Finding and reading compile databases -------*- C++ -*-===//

#ifndef POOLTIDY_DRIVER_DATABASE_H
#define POOLTIDY_DRIVER_DATABASE_H

#include "settings/Settings.h"
#include "clang/Tooling/CompilationDatabase.h"
#include "llvm/Support/Error.h"

namespace pooltidy {

using CompileCommands = std::vector<clang::tooling::CompileCommand>;

/// What is compiled, and how.
struct Build {
  struct Object {
    std::string Path; ///< Real.
    size_t Command;
  };
  /// An entry that cannot be parsed.
  struct Omission {
    std::string File;
    /// What the command lacks; empty if the language is not one that is read.
    std::string Problem;
  };

  CompileCommands Commands;
  /// In the order of Commands. Entries that differ only in how the code is
  /// generated share a command.
  std::vector<Object> Objects;
  std::vector<Omission> Omitted;
  /// The files that all this was read from, or sought in.
  std::vector<std::string> Inputs;

  std::vector<std::string> sources() const;

  /// Makes the Commands those of prepareCommand(), sorted by file, and lists
  /// their Objects.
  void prepare(const Settings &Config);

  void keepOnly(llvm::function_ref<bool(size_t Command)> IsKept);
};

/// Looks for compile_commands.json in \p Start and the folders above it, as far
/// as the top of the repository, and in the build folders that they hold.
llvm::Expected<std::string> findDatabase(llvm::StringRef Start);

/// The database that \p Path is or holds.
llvm::Expected<std::string> databaseAt(llvm::StringRef Path);

/// Fails if the database is one that was copied from another checkout.
llvm::Expected<Build> readDatabase(llvm::StringRef Path);

/// The shell command that brings the database at \p Path up to date.
std::string commandThatRefreshes(llvm::StringRef Path);

/// For files that are all compiled with \p Flags.
llvm::Expected<Build> commandsFor(llvm::ArrayRef<std::string> Files,
                                  llvm::ArrayRef<std::string> Flags);

} // namespace pooltidy

#endif // POOLTIDY_DRIVER_DATABASE_H
