//===- Leases.h - Resource pools, and who holds how many --------*- C++ -*-===//
//
// A resource pool is a wait on a count that the waiter then lowers, and later
// raises again. What a thread holds is the tally of its own steps.
//
//===----------------------------------------------------------------------===//

#ifndef POOLTIDY_GRAPH_LEASES_H
#define POOLTIDY_GRAPH_LEASES_H

#include "graph/TaskGraph.h"

namespace pooltidy {

/// What one activation asks of a pool.
struct Demand {
  const Activation *By = nullptr;
  const Wait *First = nullptr;
  /// Where it waits while it holds the most; none if it never does both.
  const Wait *Nested = nullptr;
  /// The acquire that Nested waits for, if another thread makes it.
  const Wait *Delegated = nullptr;
  Term Held = nullptr; ///< Cm.
  /// What lets only some of these hold at once, and how many.
  const Cell *Gate = nullptr;
  Term Admits = nullptr;
  /// Where it gives up its thread while it holds one.
  const Suspension *Suspends = nullptr;

  /// The wait at which it holds the most.
  const Wait &peak() const { return Nested ? *Nested : *First; }
};

/// A repeated task that can end without returning what it took.
struct Leak {
  const Wait *Taken;
  /// The branch that leads to such an end; none if all do.
  const Choice *Decided;
};

/// A wait for one pool by a thread that holds from another.
struct Crossing {
  const Wait *Waited;
  const Cell *Holding;
};

struct ResourcePool {
  struct Count {
    Cell *Place;
    int Direction; ///< The sign of a release.
  };

  Cell *Place = nullptr;
  Context *Made = nullptr;
  llvm::SmallVector<Count, 2> Counts = {};
  /// The limit, where a thread can raise it for its own use.
  llvm::SmallVector<Count, 1> Limits = {};
  Size Capacity = {};
  Size Inferred = {};
  std::vector<Demand> Demands = {};
  /// Every wait for more while holding some, and not only each thread's worst.
  std::vector<Demand> Nestings = {};
  std::vector<Leak> Leaks = {};
  std::vector<Crossing> Crossings = {};
  /// Tn, the highest Cm, and the capacity that rules out deadlock.
  Term Holders = nullptr, MostHeld = nullptr, Needed = nullptr;
  /// As Needed, and less if there may be fewer tasks than threads.
  Term Sufficient = nullptr;
  bool IsEstablished = true;

  /// The one of Counts that \p Awaited tests, if any.
  const Count *countFor(const Condition &Awaited) const {
    const auto *Found = llvm::find_if(Counts, [&](const Count &Each) {
      return Each.Place == &Awaited.cell();
    });
    return Found == Counts.end() ? nullptr : Found;
  }
};

std::deque<ResourcePool> findResourcePools(const TaskGraph &Graph);

/// How many coroutines can want \p Pool at once, if those that it turns away
/// can block every thread that could resume its holders.
Term excessiveCoroutines(const TaskGraph &Graph, const ResourcePool &Pool);

/// A wait for \p Second while holding from \p First, and one the other way
/// round, if enough tasks can be at them to empty both pools.
std::optional<std::pair<const Wait *, const Wait *>>
findOppositeOrders(const TaskGraph &Graph, const ResourcePool &First,
                   const ResourcePool &Second);

} // namespace pooltidy

#endif // POOLTIDY_GRAPH_LEASES_H
