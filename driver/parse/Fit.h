//===- Fit.h - Whether a file reads the same with a header ------*- C++ -*-===//
//
// All that can be told from traces, and so before anything is parsed.
//
//===----------------------------------------------------------------------===//

#ifndef POOLTIDY_DRIVER_PARSE_FIT_H
#define POOLTIDY_DRIVER_PARSE_FIT_H

#include "parse/Trace.h"

namespace pooltidy::parse {

struct Misfit {
  enum Cause { Macros, Path, Search };

  const TracedFile *File;
  Cause Why;

  std::string describe() const;
};

/// The files that would not mean with \p Shared what they do in \p Plain.
std::vector<Misfit> findMisfits(const TraceIndex &Plain,
                                const TraceIndex &Shared);

/// Names a file whose text in \p Plain is not what it gave in \p Shared and
/// then \p Rest. Empty if there is none.
std::string confirmFit(const TraceIndex &Plain, const TraceIndex &Shared,
                       const TraceIndex &Rest);

/// The same for \p Read alone, a file of the rest that is not read again.
std::string confirmFit(const TraceIndex &Plain, const TraceIndex &Shared,
                       const TracedFile &Read);

/// The weight of the files that \p Plain need not read after \p Shared.
uint64_t weightSpared(const TraceIndex &Plain, const TraceIndex &Shared);

/// The macros of \p Shared that \p Plain lacks and could notice.
std::vector<std::string> leakedMacros(const TraceIndex &Plain,
                                      const TraceIndex &Shared,
                                      Frontend &Clang);

} // namespace pooltidy::parse

#endif // POOLTIDY_DRIVER_PARSE_FIT_H
