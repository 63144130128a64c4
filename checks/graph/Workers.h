//===- Workers.h - How many threads an executor has -------------*- C++ -*-===//
//
// As many as start, or the limit that is tested before one is started on
// demand. A pool that starts them with no such test has no limit.
//
//===----------------------------------------------------------------------===//

#ifndef POOLTIDY_GRAPH_WORKERS_H
#define POOLTIDY_GRAPH_WORKERS_H

#include "graph/TaskGraph.h"

namespace pooltidy {

Size countWorkers(const TaskGraph &Graph, const Executor &Pool);

/// Whether several callers add workers until a test of the pool's own holds, so
/// that each may have made room for its own tasks.
bool isToppedUp(const Executor &Pool);

} // namespace pooltidy

#endif // POOLTIDY_GRAPH_WORKERS_H
