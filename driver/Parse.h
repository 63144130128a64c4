//===- Parse.h - From compile commands to facts, in parallel ----*- C++ -*-===//

#ifndef POOLTIDY_DRIVER_PARSE_H
#define POOLTIDY_DRIVER_PARSE_H

#include "facts/Facts.h"
#include "clang/Tooling/CompilationDatabase.h"
#include "llvm/ADT/StringMap.h"
#include <atomic>
#include <functional>
#include <optional>

namespace pooltidy {

struct ParseOptions {
  /// Where the compile database is; empty when there is none.
  std::string BuildDirectory;
  /// Files to parse at once; 0 for as many as there are cores.
  unsigned Jobs = 0;
  /// What an editor holds, by real path. It is read instead of the file.
  llvm::StringMap<std::string> Unsaved;
  /// Called after each file, by one thread at a time.
  std::function<void(size_t Done, size_t Total)> Progress;
  /// Once this is set, the files that have not begun fail at once.
  const std::atomic<bool> *Cancelled = nullptr;
};

struct ParsedFile {
  /// Absent if the file did not parse.
  std::optional<facts::Unit> Facts;
  /// Why not, in Clang's format.
  std::string Errors;
  /// The absolute paths of the file and of every header that it includes, even
  /// if it did not parse.
  std::vector<std::string> Reads;
};

/// Gives a result for each command, in their order. The commands are those of
/// prepareCommand(). The language server calls this from a thread of its own,
/// after every edit, with the commands that read the edited file.
std::vector<ParsedFile>
parseFiles(llvm::ArrayRef<clang::tooling::CompileCommand> Commands,
           const ParseOptions &Options);

} // namespace pooltidy

#endif // POOLTIDY_DRIVER_PARSE_H
