//===- Starvation.h - Which waits can never end -----------------*- C++ -*-===//
//
// Supposes that every bounded executor is full, and finds the waits that then
// depend on a task that cannot start. An executor without enough such waits to
// fill it is taken out of the supposition, until the rest hold each other up.
//
//===----------------------------------------------------------------------===//

#ifndef POOLTIDY_GRAPH_STARVATION_H
#define POOLTIDY_GRAPH_STARVATION_H

#include "graph/Operations.h"
#include "llvm/ADT/DenseSet.h"

namespace pooltidy {

/// A wait in a pooled task that the pool's own limit can keep from ending.
struct Stall {
  enum Cause {
    Queued,    ///< The awaited task has no thread to run on.
    Stranded,  ///< It is stuck behind the waiter, however many threads idle.
    Itself,    ///< The wait includes the waiting task.
    FullQueue, ///< A submit waits for room that only the workers make.
  };
  struct Link {
    const Wait *Waits;
    const Activation *For; ///< None if it is for no task in particular.
  };

  Cause Why = Queued;
  /// From the task's own wait to the one on the task that cannot start.
  llvm::SmallVector<Link, 2> Chain = {};
  /// Whether the last wait needs several tasks, and not just the one named.
  bool NeedsAll = false;

  const Wait &wait() const { return *Chain.front().Waits; }
  const Activation &task() const { return *wait().By; }
  const Activation *awaited() const { return Chain.back().For; }
};

class Starvation {
public:
  explicit Starvation(const TaskGraph &Graph);

  /// The loop in which \p Task holds its thread until shutdown, or for ever.
  const Wait *longLoopOf(const Activation &Task) const {
    return LongLoops.lookup(&Task);
  }
  /// The loop around \p Stalled that does work between its waits.
  const Wait *workLoopOf(const Stall &Stalled) const;

  std::vector<Stall> Stalls;

private:
  class Search;

  const Wait *findLongLoop(const Activation &Task) const;
  bool endsOnlyAtShutdown(const Wait &Loop) const;
  bool canFill(const Executor &Pool) const;

  const TaskGraph &Graph;
  llvm::DenseSet<const Executor *> Full;
  llvm::DenseMap<const Activation *, const Wait *> LongLoops;
  llvm::DenseMap<const Activation *, Stall> ByTask;
};

} // namespace pooltidy

#endif // POOLTIDY_GRAPH_STARVATION_H
