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

/// Remembers its answers, since a search comes to a task in many ways.
class StartedTasks {
public:
  explicit StartedTasks(const TaskGraph &Graph) : Graph(Graph) {}

  /// Whether \p Task has a thread of \p Pool by the time of one of \p Waits. It
  /// is taken to have one where unseen code may have given it.
  bool includes(const Activation &Task, const Executor &Pool,
                llvm::ArrayRef<const Wait *> Waits) const;

private:
  const TaskGraph &Graph;
  mutable llvm::DenseMap<
      std::tuple<const Activation *, const Executor *, const Wait *>, bool>
      Known;
};

/// Whether the waiter collects what \p Task's line has left for it, and only
/// then submits more there. What it collects is ahead of it in the queue.
bool wasLeftEarlier(const TaskGraph &Graph, const Activation &Task,
                    const Wait &Waited);

} // namespace pooltidy

#endif // POOLTIDY_GRAPH_STARTED_H
