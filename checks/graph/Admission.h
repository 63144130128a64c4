//===- Admission.h - Tests that let only a few tasks through ----*- C++ -*-===//
//
// A task that claims a flag, or takes a place in a bounded count, on its way to
// a wait keeps the others from getting there. They go on without it.
//
//===----------------------------------------------------------------------===//

#ifndef POOLTIDY_GRAPH_ADMISSION_H
#define POOLTIDY_GRAPH_ADMISSION_H

#include "graph/TaskGraph.h"

namespace pooltidy {

struct Admission {
  const Cell *Claimed;
  Term Most; ///< How many can be past the test at once.
};

/// What limits the tasks of \p Pool that can be at \p Waited, if anything.
std::optional<Admission> admissionTo(const TaskGraph &Graph,
                                     const Executor &Pool, const Wait &Waited);

} // namespace pooltidy

#endif // POOLTIDY_GRAPH_ADMISSION_H
