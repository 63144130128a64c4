//===- Stall.h - What keeps one wait from ending ----------------*- C++ -*-===//
//
// Follows a wait to the writes that can end it, and from each of those to the
// waits and the queues that lie before it.
//
//===----------------------------------------------------------------------===//

#ifndef POOLTIDY_GRAPH_STALL_H
#define POOLTIDY_GRAPH_STALL_H

#include "graph/TaskGraph.h"
#include "llvm/ADT/DenseSet.h"

namespace pooltidy {

/// A wait in a pooled task that the pool's own limit can keep from ending.
struct Stall {
  enum Cause {
    Queued,    ///< The awaited task has no thread to run on.
    Stranded,  ///< It is stuck behind the waiter, however many threads idle.
    Itself,    ///< The wait includes the waiting task.
    FullQueue, ///< A submit waits for room that only the workers make.
    Locked,    ///< The awaited task needs a mutex that the waiter holds.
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
  /// If Locked: where the awaited task asks for the mutex.
  const Locking *Wanted = nullptr;

  const Wait &wait() const { return *Chain.front().Waits; }
  const Activation &task() const { return *wait().By; }
  const Activation *awaited() const { return Chain.back().For; }
};

using ExecutorSet = llvm::DenseSet<const Executor *>;

struct StallSearchResult {
  std::optional<Stall> Found;
  /// If none was found: the bound that kept the search from being whole.
  const Bound *CutBy = nullptr;
};

/// Why \p Waited cannot end while no task can start on the \p Full executors,
/// and no other thread can have what the waiter has \p Held.
StallSearchResult findStall(const TaskGraph &Graph, const ExecutorSet &Full,
                            const Wait &Waited, const Locking *Held = nullptr);

} // namespace pooltidy

#endif // POOLTIDY_GRAPH_STALL_H
