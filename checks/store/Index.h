//===- Index.h - The whole program's report, for the plugin -----*- C++ -*-===//
//
// `pooltidy index` stores its report with the hash of each file that it rests
// on, so that the plugin can show cross-file findings without solving anything.
//
//===----------------------------------------------------------------------===//

#ifndef POOLTIDY_STORE_INDEX_H
#define POOLTIDY_STORE_INDEX_H

#include "store/Stored.h"

namespace pooltidy::store {

/// The name of the cache's folder within the build folder.
constexpr llvm::StringLiteral CacheFolderName = ".pooltidy";

struct FileHash {
  std::string Path; ///< Absolute.
  Hash Contents = 0;

  /// Reads the file now. One that cannot be read has a hash too.
  static FileHash of(llvm::StringRef Path);
  /// With the Contents 1 if there is something at \p Path, and otherwise 0.
  static FileHash probe(llvm::StringRef Path);

  auto operator<=>(const FileHash &) const = default;
};

/// The findings that one source file reports, so that each is reported once.
struct SourceShare {
  std::string Source;            ///< A real path.
  std::vector<Finding> Findings; ///< With every hint.
};

struct ProgramIndex {
  std::vector<SourceShare> Shares;
  /// All that was read: sources, headers, the build's files and the settings.
  std::vector<FileHash> Files;
  /// Where a header was sought.
  std::vector<FileHash> Probes;
  /// The sources that should have been analysed and were not.
  std::vector<std::string> Failed;

  static std::string pathIn(llvm::StringRef CacheFolder);

  /// Nothing if the folder has no index, or one that is damaged or of another
  /// version.
  static std::optional<ProgramIndex> read(llvm::StringRef CacheFolder);
  llvm::Error write(llvm::StringRef CacheFolder) const;

  /// A file that has changed since, which puts the index out of date.
  std::optional<std::string> changedFile() const;
};

} // namespace pooltidy::store

#endif // POOLTIDY_STORE_INDEX_H
