//===- Admission.h - Tests that let only a few tasks through ----*- C++ -*-===//
//
// A task that claims a flag, or takes a place in a bounded count, on its way to
// a wait keeps the others from getting there. A submitter can hold them back
// too.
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

/// What limits the tasks that can be at \p Waited, for one \p Shared.
std::optional<Admission> admissionTo(const TaskGraph &Graph, const Wait &Waited,
                                     const Cell &Shared);

/// Whether the submitter of \p Task claims a flag that only lets another be
/// submitted once this one has begun.
bool isQueuedOnce(const TaskGraph &Graph, const Activation &Task);

/// How many instances of \p Child its submitter lets be under way, if a wait in
/// \p Loop holds it back until earlier ones end.
Term gateBefore(const TaskGraph &Graph, const Activation &Child,
                const Context &Loop);

/// \p Trips, as far as the submitter of \p Child has checked that they fit the
/// pool.
Term checkedCount(const TaskGraph &Graph, const Activation &Child, Term Trips);

} // namespace pooltidy

#endif // POOLTIDY_GRAPH_ADMISSION_H
