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
class Preprocessor;
} // namespace clang

namespace pooltidy::parse {

struct TracedFile {
  Hash Identity = 0;
  std::string Name;
  /// What follows #include to get it, if the project includes it at file scope.
  std::string Spelling;
  bool IsSystem = false;
  bool IsGuarded = false;
  /// When its text first begins and ends, in tokens.
  uint64_t Begin = 0, End = 0;
  /// One for each different text that it gave.
  std::vector<Hash> Texts;
  std::vector<Hash> Includes;
};

struct Trace {
  std::vector<TracedFile> Files; ///< In the order that they are entered.
  /// The project's macros at the end: a name, and its definition.
  std::vector<std::pair<Hash, Hash>> Macros;
};

/// A trace whose files can be looked up.
class TraceIndex {
public:
  explicit TraceIndex(const Trace &Whole) : Files(Whole.Files) {
    for (const TracedFile &File : Files)
      ByIdentity[File.Identity] = &File;
  }

  const TracedFile *find(Hash Identity) const {
    return ByIdentity.lookup(Identity);
  }

  llvm::ArrayRef<TracedFile> Files;

private:
  llvm::DenseMap<Hash, const TracedFile *> ByIdentity;
};

/// Preprocesses, quickly. Nothing if there are errors.
std::optional<Trace> scan(Frontend &Clang);

/// Adds what \p PP goes on to read to \p Out, whose Macros are those so far.
void record(clang::Preprocessor &PP, Trace &Out);

/// The files whose text in \p Plain differs from what they gave in \p Shared
/// and then \p Rest. Before there is a \p Rest, those that are sure to differ.
std::vector<const TracedFile *> changedFiles(const TraceIndex &Plain,
                                             const TraceIndex &Shared,
                                             const TraceIndex *Rest = nullptr);

} // namespace pooltidy::parse

#endif // POOLTIDY_DRIVER_PARSE_TRACE_H
