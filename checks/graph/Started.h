//===- Started.h - Whether a task is sure of a thread -----------*- C++ -*-===//
//
// A full pool does not hold up a task that began earlier, that the waiter runs
// itself, or that was queued only because a worker was free.
//
//===----------------------------------------------------------------------===//

#ifndef POOLTIDY_GRAPH_STARTED_H
#define POOLTIDY_GRAPH_STARTED_H

#include "graph/TaskGraph.h"

namespace pooltidy {

/// Whether \p Task has a thread of \p Pool by the time of one of \p Waits. It
/// is taken to have one where unseen code may have given it.
bool hasStarted(const TaskGraph &Graph, const Activation &Task,
                const Executor &Pool, llvm::ArrayRef<const Wait *> Waits);

} // namespace pooltidy

#endif // POOLTIDY_GRAPH_STARTED_H
