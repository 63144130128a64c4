//===- Doubts.h - Judging look-ups against a file's own order ---*- C++ -*-===//
//
// Needs only lists and traces, so most is known before the file is parsed.
//
//===----------------------------------------------------------------------===//

#ifndef POOLTIDY_DRIVER_PARSE_DOUBTS_H
#define POOLTIDY_DRIVER_PARSE_DOUBTS_H

#include "parse/Lookups.h"
#include "llvm/ADT/DenseSet.h"

namespace pooltidy::parse {

/// Why a file cannot share a header. It has no Reason if it can.
struct Doubt {
  std::string Reason;
  /// The file that the header should have left out, if that is known.
  Hash Culprit = 0;
  /// It is a header that is read after the shared one which macros change.
  bool IsOfMacros = false;

  explicit operator bool() const { return !Reason.empty(); }
};

/// Why \p Part, which is the shared header's \p Precompiled or what was parsed
/// after it, may mean something else in the \p Plain order.
Doubt doubtAbout(const Lookups &Part, const Lookups &Precompiled,
                 const TraceIndex &Plain, const TraceIndex &Shared);

/// Where \p Precompiled declares the names that are unknown to \p Plain: each
/// place is the sum of a file and an offset.
llvm::DenseSet<Hash> unknownNames(const Lookups &Precompiled,
                                  const TraceIndex &Plain);

} // namespace pooltidy::parse

#endif // POOLTIDY_DRIVER_PARSE_DOUBTS_H
