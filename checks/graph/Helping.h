//===- Helping.h - Threads that run tasks while they wait -------*- C++ -*-===//

#ifndef POOLTIDY_GRAPH_HELPING_H
#define POOLTIDY_GRAPH_HELPING_H

#include "graph/TaskGraph.h"

namespace pooltidy {

/// Whether \p Other, a task of \p Pool, can be what \p Waiter runs at \p
/// Helped.
bool canIntrude(const TaskGraph &Graph, const Executor &Pool,
                const Activation &Other, const Activation &Waiter,
                const Help &Helped);

/// A call on something that came from a queue may be anything, such as a
/// cancellation. Only within a wait is it surely work.
bool isEvident(const Activation &Waiter, const Help &Helped);

/// Whether a thread from outside runs the work of \p Pool while it waits. One
/// that takes only the task that it waits for counts if \p OrSteals.
bool isLentAThread(const TaskGraph &Graph, const Executor &Pool, bool OrSteals);

/// A task that a wait runs, and that reads what the waiter has set.
struct Exposure {
  const Help *Helped;
  const Context *Set;
  const Activation *Reader;
  const ThreadLocalEvent *Used;
};

std::vector<Exposure> findExposures(const TaskGraph &Graph,
                                    const Activation &Waiter);

} // namespace pooltidy

#endif // POOLTIDY_GRAPH_HELPING_H
