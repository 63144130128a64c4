//===- Parse.h - From compile commands to facts, in parallel ----*- C++ -*-===//
//
// Takes what it can from the cache and parses the rest, each file apart from
// this process. docs/performance.md describes the shortcuts.
//
//===----------------------------------------------------------------------===//

#ifndef POOLTIDY_DRIVER_PARSE_H
#define POOLTIDY_DRIVER_PARSE_H

#include "facts/Facts.h"
#include "settings/Overlay.h"
#include "store/Index.h"
#include "clang/Tooling/CompilationDatabase.h"
#include "llvm/Support/Error.h"
#include <atomic>
#include <functional>
#include <optional>

namespace pooltidy {

/// Fewer parses than this do not repay the building of a shared header.
constexpr size_t MinSharers = 3;

struct ParseOptions {
  static constexpr unsigned DefaultCacheMegabytes = 4096;
  static constexpr unsigned DefaultTimeLimit = 300;

  /// Where the compile database is; empty when there is none.
  std::string BuildDirectory;
  /// Absolute; empty for the usual place in BuildDirectory.
  std::string CacheDirectory;
  bool NoCache = false;
  unsigned CacheMegabytes = DefaultCacheMegabytes;
  /// Parse each file in full and on its own, as a compiler would.
  bool Plain = false;
  /// Files to parse, or programs to solve, at once; 0 for as many as there are
  /// cores.
  unsigned Jobs = 0;
  /// Seconds of processor time for one file; 0 for no limit.
  unsigned TimeLimit = DefaultTimeLimit;
  /// What an editor or another revision holds. It is read instead of the disk.
  Overlay Unsaved;
  /// Unsaved is a revision, whose results are cached beside the disk's own.
  bool IsRevision = false;
  /// Called after each file.
  std::function<void(size_t Done, size_t Total)> Progress;
  /// Called if the cache cannot be written, which costs only time.
  std::function<void(llvm::StringRef Message)> CacheFailed;
  /// Once this is set, the files that are not finished fail at once.
  const std::atomic<bool> *Cancelled = nullptr;

  /// Empty if nothing is cached.
  std::string cacheFolder() const;
  /// The nearest folder that holds both \p File and BuildDirectory; empty if
  /// that is the root.
  std::string checkoutOf(llvm::StringRef File) const;
};

struct ParsedFile {
  enum Route { Cached, Shared, Alone };

  /// Absent if the file did not parse.
  std::optional<facts::Unit> Facts;
  /// Why not, in Clang's format.
  std::string Errors;
  /// The file and every header that it includes, even if it did not parse.
  std::vector<std::shared_ptr<const store::FileHash>> Reads;
  /// Where else it looked, as for a header; see FileHash::probe().
  std::vector<std::shared_ptr<const store::FileHash>> Probes;
  uint64_t Digest = 0; ///< Changes whenever Facts do.
  Route Came = Alone;
  /// Why it was refused a shared header, if it was.
  std::string Doubt;
  /// It took a parse to find that out.
  bool WasParsedTwice = false;
};

/// Each file that any of \p Files is or includes, once.
std::vector<std::string> filesReadBy(llvm::ArrayRef<ParsedFile> Files);

/// Gives a result for each command, in their order. The commands are those of
/// prepareCommand(). The language server calls this from a thread of its own,
/// after every edit, with the commands that read the edited file.
std::vector<ParsedFile>
parseFiles(llvm::ArrayRef<clang::tooling::CompileCommand> Commands,
           const ParseOptions &Options);

/// Stores a precompiled header for a file that is about to be parsed again and
/// again, unless the cache has one that serves nearly as well.
void preparePreamble(const clang::tooling::CompileCommand &Command,
                     const ParseOptions &Options);

} // namespace pooltidy

#endif // POOLTIDY_DRIVER_PARSE_H
