//===- Bounds.h - Where the analysis gives up -------------------*- C++ -*-===//
//
// Every bound that can leave something out. Hitting one is charged to a site,
// which is then undecided.
//
//===----------------------------------------------------------------------===//

#ifndef POOLTIDY_SYMBOLIC_BOUNDS_H
#define POOLTIDY_SYMBOLIC_BOUNDS_H

#include "llvm/ADT/StringRef.h"

namespace pooltidy {

struct Bound {
  uint64_t Most;
  /// What the user is told.
  llvm::StringLiteral Reason;
};

namespace bounds {

inline constexpr Bound CallDepth{200, "calls are nested too deeply to follow"},
    /// Each branch copies its function's registers, and a jump keeps its copy.
    FunctionSize{1 << 26, "a function is too large to follow"},
    /// The extractor enforces it.
    Nesting{1024, "part of a function is nested too deeply to read"},
    /// For one thread or task. Past it, no function is entered a second time.
    Steps{1'500'000, "there are too many calls to follow them all"},
    /// The steps for repeats of one call that leaves more under way each time.
    Repeats{20'000, "too many threads or tasks are started to count them all"},
    /// The steps past that for the parts of objects, which make no calls.
    Parts{100'000, "an object has too many parts to follow"},
    Activations{12'000, "there are too many threads and tasks to follow"},
    /// For all the threads and tasks of one query, in one pass.
    QuerySteps{30'000'000, "the threads and tasks are too long to follow"},
    /// The terms of all its passes, which take most of a query's memory.
    Terms{40'000'000, "the threads and tasks need too much memory to follow"},
    Alternatives{256, "a pointer has too many possible targets"},
    Writes{8192, "too many writes can end this wait"},
    /// For one query: the passes, and the steps after which none is begun.
    Passes{24, "the analysis of this task did not settle"},
    Effort{40'000'000, "the analysis of this task did not settle in time"},
    /// The waits that one may hang on, in a row and in all.
    Chain{8, "too long a chain of waits lies behind this one"},
    Search{2000, "too many other waits lie behind this one"};

} // namespace bounds

} // namespace pooltidy

#endif // POOLTIDY_SYMBOLIC_BOUNDS_H
