//===- Account.h - What one thread holds of one pool ------------*- C++ -*-===//
//
// It is the tally of the steps that the thread itself has made to the counts.
//
//===----------------------------------------------------------------------===//

#ifndef POOLTIDY_GRAPH_ACCOUNT_H
#define POOLTIDY_GRAPH_ACCOUNT_H

#include "graph/Leases.h"

namespace pooltidy {

/// A wait after which the waiter takes from a pool.
struct Acquire {
  const Wait *Waited;
  const ResourcePool *Pool;
};
/// Each activation's acquires, in order.
using AcquireTable =
    llvm::DenseMap<const Activation *, llvm::SmallVector<Acquire, 2>>;

class Account {
public:
  Account(const TaskGraph &Graph, const AcquireTable &All,
          const ResourcePool &Pool, const Activation &By);

  /// Its waits to take from this pool, in order.
  llvm::ArrayRef<const Wait *> acquires() const { return Own; }

  /// What it holds during \p Waited, on any path there.
  Term heldAt(const Wait &Waited) const { return held(Waited.PerThread); }
  /// The most held during \p Waited, in the last turn of every loop around it.
  Term mostHeld(const Wait &Waited) const;
  /// How many were free for the acquire \p Waited, had no other thread run.
  Term available(const Wait &Waited) const { return room(Waited, true); }
  /// How many single acquires would have got through its test.
  Term admitted(const Wait &Waited) const { return room(Waited, false); }

  /// Whether it balances on every path. If not, some test was not understood,
  /// and the thread is taken to hold only what it must.
  bool isExact() const { return boundsOf(heldOnExit()).High <= 0; }
  /// A thread whose releases were not all seen may hold less than it seems to.
  bool givesAllBack() const;
  /// Whether a write of any thread that gives back to the pool \p Matches.
  bool anyRelease(llvm::function_ref<bool(const Write &)> Matches) const;

  /// The fewest that \p Held can come to.
  int64_t fewest(Term Held) const;
  Term held(const Store &In) const;
  Term heldOnExit() const;
  /// How many more it holds after a turn of \p Loop than before.
  Term gainIn(const Context &Loop) const;

private:
  Term room(const Wait &Waited, bool IgnoresNeed) const;
  bool holdsMoreAtEachLevel(const Context &Call, const Wait &Waited,
                            Term Held) const;

  const TaskGraph &Graph;
  Terms &Make;
  const ResourcePool &Pool;
  const Activation &By;
  llvm::ArrayRef<Acquire> OfAnyPool;
  llvm::SmallVector<const Wait *, 2> Own;
};

/// The mutexes that other threads can want, and that a thread keeps to itself
/// as it waits.
llvm::SmallVector<const Cell *, 2> mutexesHeldAt(const Solution &Solved,
                                                 const Wait &Waited);

} // namespace pooltidy

#endif // POOLTIDY_GRAPH_ACCOUNT_H
