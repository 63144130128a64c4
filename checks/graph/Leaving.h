//===- Leaving.h - Joins of a worker that is leaving ------------*- C++ -*-===//
//
// A pool that shrinks joins only the workers that have said that they are done,
// so such a join waits for no task.
//
//===----------------------------------------------------------------------===//

#ifndef POOLTIDY_GRAPH_LEAVING_H
#define POOLTIDY_GRAPH_LEAVING_H

#include "graph/TaskGraph.h"

namespace pooltidy {

/// Whether the waiter has already waited for a sign from \p Worker, such as
/// that it is leaving.
bool hasHeardFrom(const Wait &Joins, const Activation &Worker);

/// Whether the waiter got here by seeing what \p Worker writes on its way
/// out.
bool isSeenLeaving(const TaskGraph &Graph, const Wait &Joins,
                   const Activation &Worker, const Executor &Employer);

/// Whether the way to \p Waited finds a count at zero that was not when its
/// task was submitted, and that the task has not lowered. A pool's count of
/// users does not get there while it has tasks.
bool findsNoUser(const Solution &W, const Wait &Waited);

} // namespace pooltidy

#endif // POOLTIDY_GRAPH_LEAVING_H
