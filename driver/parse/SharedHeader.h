//===- SharedHeader.h - One precompiled header for many files ---*- C++ -*-===//
//
// Files share the union of their common headers. Each is checked to mean what
// it would alone, as far as possible before it is parsed.
//
//===----------------------------------------------------------------------===//

#ifndef POOLTIDY_DRIVER_PARSE_SHAREDHEADER_H
#define POOLTIDY_DRIVER_PARSE_SHAREDHEADER_H

#include "parse/Doubts.h"
#include "parse/Plan.h"

namespace pooltidy::parse {

struct SharedHeader {
  std::vector<Dependency> Dependencies;
  Breadth Kind = Breadth::Wide;
  std::string Text;
  Trace Read;
  Lookups Names;
  llvm::StringRef Precompiled; ///< Empty if nothing compiled.
  /// The headers that were left out for an error that is their own: each one's
  /// identity, and its text.
  std::vector<std::pair<Hash, Hash>> Broken;

  bool breaks(const TraceIndex &Plain) const;
};

/// An encoded SharedHeader for \p Choice, whose trace is \p Read.
std::string buildSharedHeader(Plan Choice, Trace Read, Breadth Kind,
                              Snapshot &Files);

/// What can be told against sharing without parsing the file.
Doubt foresee(const TraceIndex &Plain, const SharedHeader &Header);

/// The facts of the file whose own trace is \p Plain, or else sets \p Why.
std::optional<facts::Unit> parseShared(Frontend &Clang, const TraceIndex &Plain,
                                       const SharedHeader &Header, Doubt &Why);

/// The facts, with no precompiled header. Nothing if there are errors.
std::optional<facts::Unit> parseAlone(Frontend &Clang, bool Prune);

} // namespace pooltidy::parse

#endif // POOLTIDY_DRIVER_PARSE_SHAREDHEADER_H
