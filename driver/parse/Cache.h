//===- Cache.h - What earlier runs have worked out --------------*- C++ -*-===//
//
// A folder of stored files: one for each compile command, one for each shared
// header and one for the last report. None depends on another, so runs can
// share the folder, and folders are merged by copying.
//
//===----------------------------------------------------------------------===//

#ifndef POOLTIDY_DRIVER_PARSE_CACHE_H
#define POOLTIDY_DRIVER_PARSE_CACHE_H

#include "Analysis.h"
#include "Parse.h"
#include "parse/Snapshot.h"

namespace pooltidy::parse {

/// The folders that can move without changing what a file means.
struct Anchors {
  std::string Checkout; ///< Holds both the file and the build folder.
  std::string OwnHeaders;

  bool operator==(const Anchors &) const = default;
};

/// The outcome of parsing one file, and all that it depends on but its command.
struct Entry {
  /// A Dependency. Files have most of theirs in common, and those are known by
  /// their Identity alone.
  struct Row {
    Hash Identity, Answer;
    uint32_t PathBegin;
    uint16_t PathSize, Asked;
  };

  Anchors Where;
  llvm::ArrayRef<Row> Dependencies;
  llvm::StringRef Paths;
  llvm::StringRef Errors;
  llvm::StringRef Facts; ///< Empty if the file did not parse.
  Hash Digest = 0;       ///< Of Facts.
};

/// The last report that one build of the program gave, and the question.
struct LastAnswer {
  Hash Options = 0, Facts = 0;
  llvm::StringRef Result; ///< A Report.
  Footprint Read;
};

class Cache {
public:
  explicit Cache(const ParseOptions &Options);

  bool isEnabled() const { return !Folder.empty(); }
  Anchors anchors(const clang::tooling::CompileCommand &Command) const;

  /// Identifies a command, and the extractor, wherever the checkout is.
  Hash key(const clang::tooling::CompileCommand &Command) const;
  /// Identifies a command but for its file, in this checkout alone.
  Hash keyOfFlags(clang::tooling::CompileCommand Command) const;

  std::optional<store::Blob> read(Hash Key) const;
  /// A failure is kept for finish(), and ends the writing.
  void write(Hash Key, llvm::StringRef Bytes);

  /// An encoded Entry.
  std::string describe(const clang::tooling::CompileCommand &Command,
                       llvm::ArrayRef<Dependency> Dependencies,
                       const std::optional<facts::Unit> &Facts,
                       llvm::StringRef Errors) const;
  /// The file that an encoded Entry describes, where \p Command now has it.
  /// Nothing if the entry is invalid or, given \p Files, no longer holds.
  std::optional<ParsedFile>
  restore(const store::Blob &Stored,
          const clang::tooling::CompileCommand &Command, Snapshot *Files);

  /// Prunes the folder if it has grown. Fails if a write did.
  llvm::Error finish();

private:
  /// What this run has found out about one row, whichever entries have it.
  struct Seen {
    bool Holds = false;
    std::shared_ptr<const store::FileHash> Read;
  };

  std::string path(Hash Key) const;

  const ParseOptions &Options;
  std::string Folder;
  bool HasGrown = false;
  std::string Failure;
  llvm::DenseMap<Hash, Seen> Rows;
};

} // namespace pooltidy::parse

#endif // POOLTIDY_DRIVER_PARSE_CACHE_H
