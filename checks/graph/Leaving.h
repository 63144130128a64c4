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

} // namespace pooltidy

#endif // POOLTIDY_GRAPH_LEAVING_H
