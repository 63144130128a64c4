//===- Drafts.h - Choosing which files share which header -------*- C++ -*-===//
//
// Greedy, and from traces alone: a header is drafted for some files if it
// spares them more than it costs, and those that it does not fit are tried
// again.
//
//===----------------------------------------------------------------------===//

#ifndef POOLTIDY_DRIVER_PARSE_DRAFTS_H
#define POOLTIDY_DRIVER_PARSE_DRAFTS_H

#include "Parse.h"
#include "parse/Plan.h"

namespace pooltidy::parse {

/// All that is needed to make a Plan again.
struct Draft {
  std::vector<uint64_t> Sharers; ///< Their numbers.
  std::vector<Hash> Excluded;
  Trace Read;
};

/// The headers that are worth building for \p All, if each is parsed \p Times.
std::vector<Draft> draftHeaders(llvm::MutableArrayRef<Sharer> All, Breadth Kind,
                                unsigned Times, Snapshot &Files);

} // namespace pooltidy::parse

#endif // POOLTIDY_DRIVER_PARSE_DRAFTS_H
