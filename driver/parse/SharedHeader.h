//===- SharedHeader.h - One precompiled header for many files ---*- C++ -*-===//
//
// Files with the same flags share the union of their common headers. Each is
// checked to mean what it would alone, and is parsed plainly if in doubt.
//
//===----------------------------------------------------------------------===//

#ifndef POOLTIDY_DRIVER_PARSE_SHAREDHEADER_H
#define POOLTIDY_DRIVER_PARSE_SHAREDHEADER_H

#include "parse/Lookups.h"

namespace pooltidy::parse {

struct SharedHeader {
  std::vector<Dependency> Dependencies;
  uint64_t PlannedFor = 0; ///< How many files it was chosen to suit.
  std::string Text;
  Trace Read;
  Lookups Names;
  llvm::StringRef Precompiled;
};

/// An encoded SharedHeader for files like \p Command's that have \p Traces;
/// empty if they can share nothing.
std::string buildSharedHeader(const clang::tooling::CompileCommand &Command,
                              llvm::ArrayRef<Trace> Traces, Snapshot &Files);

/// The facts of the file whose own trace is \p Plain, or the reason for doubt.
llvm::Expected<facts::Unit> parseShared(Frontend &Clang, const Trace &Plain,
                                        const SharedHeader &Header);

/// The facts, with no precompiled header. Nothing if there are errors.
std::optional<facts::Unit> parseAlone(Frontend &Clang, bool Prune);

} // namespace pooltidy::parse

#endif // POOLTIDY_DRIVER_PARSE_SHAREDHEADER_H
