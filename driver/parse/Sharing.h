//===- Sharing.h - Finding each file a header to share ----------*- C++ -*-===//
//
// Files are a family if their commands differ only in macros and search paths.
// A family has as many shared headers as pay, and each file takes the best one.
//
//===----------------------------------------------------------------------===//

#ifndef POOLTIDY_DRIVER_PARSE_SHARING_H
#define POOLTIDY_DRIVER_PARSE_SHARING_H

#include "parse/Shelf.h"

namespace pooltidy::parse {

/// What came of trying to parse one file with a shared header.
struct Attempt {
  Standing Now;
  Doubt Why;
  /// It took a parse to find a reason for doubt.
  bool WasInVain = false;
  /// It includes a header with an error, so it can only be read as it is built.
  bool IsBroken = false;
};

class Sharing {
public:
  /// \p Missing are the \p Commands that are to be parsed.
  Sharing(llvm::ArrayRef<clang::tooling::CompileCommand> Commands,
          llvm::ArrayRef<size_t> Missing, const ParseOptions &Options,
          Snapshot &Files, Cache &Store);

  /// Builds the headers that pay if each of \p Pending is parsed \p Times.
  void build(llvm::ArrayRef<size_t> Pending, Breadth Kind, unsigned Times = 1);

  /// Whether the file, if it is refused, may get a header in a later round.
  bool mayWait(size_t I) const;

  /// For a worker. The facts, if the file could share, and what they rest on.
  std::optional<facts::Unit> parse(size_t I, Attempt &Made,
                                   std::vector<Dependency> &Dependencies);
  /// What preprocessing the file rests on.
  std::vector<Dependency> dependenciesOf(size_t I);
  /// Takes note of what a worker found.
  void record(size_t I, const Attempt &Made);
  /// Frees what is kept for a file.
  void release(size_t I) { Members[I].Scan.reset(); }
  /// After a crash. False if the file had no header that could be to blame.
  bool giveUp(size_t I);
  /// No header is to blame for the errors of a file that never \p Parsed.
  void finish(size_t I, bool Parsed);

  /// Builds what pays if the file is parsed \p Times, without parsing it. False
  /// if it turns out to be broken.
  bool prepare(size_t I, unsigned Times);

  void save();

private:
  struct Family {
    Shelf Headers;
    size_t Pending;
  };
  struct Member {
    size_t Family = 0;
    Hash Command = 0, Culprit = 0;
    bool MindsMacros = false; ///< As in Sharer.
    Standing Before;          ///< As this run found it.
    /// An encoded Scan; empty if the file has errors.
    std::optional<std::string> Scan;
  };
  struct Scan;
  struct Candidates;

  Standing &standingOf(size_t I);
  bool hasProspect(size_t I);
  const std::string &scanOf(size_t I);
  std::vector<size_t> sample(llvm::ArrayRef<size_t> Pending) const;
  Candidates gather(llvm::ArrayRef<size_t> Sample, Breadth Kind);
  /// Puts the slot of the best header that \p Read may share in \p Made, and
  /// gives the weight that this spares.
  uint64_t choose(size_t I, const TraceIndex &Read, Attempt &Made) const;

  llvm::ArrayRef<clang::tooling::CompileCommand> Commands;
  const ParseOptions &Options;
  Snapshot &Files;
  Cache &Store;
  std::vector<Family> Families;
  std::vector<Member> Members; ///< One for each command.
};

} // namespace pooltidy::parse

#endif // POOLTIDY_DRIVER_PARSE_SHARING_H
