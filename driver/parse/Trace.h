//===- Trace.h - What the preprocessor made of each file --------*- C++ -*-===//
//
// Sharing a precompiled header changes the order in which headers are read and
// adds some. A trace of the plain order says whether the text stays the same:
// every token of the project's files is compared, and so is each macro of the
// project's that a system header mentions. System headers are trusted not to
// depend on their order among themselves, so only their directives are read.
//
//===----------------------------------------------------------------------===//

#ifndef POOLTIDY_DRIVER_PARSE_TRACE_H
#define POOLTIDY_DRIVER_PARSE_TRACE_H

#include "parse/Frontend.h"
#include "llvm/ADT/DenseMap.h"

namespace clang {
class FileEntryRef;
class HeaderSearch;
class Preprocessor;
} // namespace clang

namespace pooltidy::parse {

/// An #include, or a test of whether there could be one.
struct Inclusion {
  Hash Asked = 0; ///< The directive as it is written.
  Hash Found = 0; ///< The path that this led to; 0 for none.
  Hash File = 0;  ///< Found, unless the file was first read by another path.

  bool operator==(const Inclusion &) const = default;
};

/// When the first reading of a file took place, in tokens.
struct Span {
  uint64_t Begin = 0, End = 0;
  /// The offset of its last #include, and the first of its tokens after that.
  uint64_t LastInclude = 0, Resumed = 0;
};

struct TracedFile {
  enum Reading : uint8_t {
    Guarded,
    /// It has no guard, but was read once and is whole declarations, so a guard
    /// would change nothing.
    Once,
    Other
  };

  Hash Identity = 0;
  std::string Name;
  /// What follows #include to get it, if the project includes it at file scope.
  std::string Spelling;
  bool IsSystem = false;
  Reading How = Other;
  /// Equal for a guarded file of the project's and a copy of it, or a link.
  Hash Guard = 0;
  /// Stands for the macros from the flags that a system header names.
  Hash Flags = 0;
  /// Roughly what parsing it costs.
  uint64_t Weight = 0;
  Span When;
  /// One for each different text that it gave.
  std::vector<Hash> Texts;
  std::vector<Inclusion> Includes;
  std::vector<Hash> Defines; ///< The names of its macros.
};

struct Trace {
  /// In the order that they are entered, from the main file.
  std::vector<TracedFile> Files;
  /// The project's macros at the end: a name, and its definition.
  std::vector<std::pair<Hash, Hash>> Macros;
  /// Those that the flags define.
  std::vector<std::pair<std::string, Hash>> Given;
  /// What follows each #define ahead of the main file's first token.
  std::vector<std::string> Prelude;
  /// Names and definitions, sorted. For a source, the project's macros that it
  /// expands; for a shared header, every macro that it leaves defined.
  std::vector<std::pair<Hash, Hash>> Definitions;
};

/// A trace whose files can be looked up.
class TraceIndex {
public:
  explicit TraceIndex(const Trace &Whole) : Whole(Whole), Files(Whole.Files) {
    for (const TracedFile &File : Files) {
      ByIdentity[File.Identity] = &File;
      if (File.Guard)
        ByGuard.try_emplace(File.Guard, &File);
    }
  }

  const TracedFile *find(Hash Identity) const {
    return ByIdentity.lookup(Identity);
  }

  const TracedFile *findByGuard(Hash Guard) const {
    return ByGuard.lookup(Guard);
  }
  /// Whether another #include of the file would read nothing.
  bool guards(Hash Identity) const {
    const TracedFile *File = find(Identity);
    return File && File->How == TracedFile::Guarded;
  }

  const Trace &Whole;
  llvm::ArrayRef<TracedFile> Files;

private:
  llvm::DenseMap<Hash, const TracedFile *> ByIdentity, ByGuard;
};

/// Whether another #include of \p File would read nothing.
bool isGuarded(clang::HeaderSearch &Headers, clang::FileEntryRef File);

/// Adds what \p PP goes on to read to \p Out, whose Macros are those so far.
void record(clang::Preprocessor &PP, Trace &Out);

} // namespace pooltidy::parse

#endif // POOLTIDY_DRIVER_PARSE_TRACE_H
