//===- Awaited.h - What a wait is for ---------------------------*- C++ -*-===//
//
// What the writes to an awaited cell say about one wait, whatever the other
// waits and the executors do.
//
//===----------------------------------------------------------------------===//

#ifndef POOLTIDY_GRAPH_AWAITED_H
#define POOLTIDY_GRAPH_AWAITED_H

#include "graph/TaskGraph.h"
#include "llvm/Support/Compiler.h"

namespace pooltidy {

/// A queue with room for this many has its limit only as a last resort.
constexpr int64_t Unlimited = 1'000'000;

/// A sleep until a value changes, as an atomic's is, lasts as long as the loop
/// around it that tests the value.
const Wait &purposeOf(const Wait &Waited LLVM_LIFETIME_BOUND);

/// Of many releases, one from each line and each kind of thread or task, both
/// of those that this wait joins and of the rest.
llvm::SmallVector<const Write *, 4> distinctReleases(const Wait &Waited,
                                                     const Condition &Awaited);

/// Whether a bounded channel holds all that is ever put in it.
bool hasRoomForAll(const TaskGraph &Graph, const Condition &Awaited);

/// Whether a count is free at first, and each task that makes it busy goes on
/// to free it with no help, as a reader or a writer does.
bool isOnlyBorrowed(const TaskGraph &Graph, const Condition &Awaited);

/// The thread's own earlier work has already made the wait unnecessary, and
/// nobody else will undo that.
bool isSatisfied(const TaskGraph &Graph, const Wait &Waited,
                 const Condition &Awaited);

/// Whether the thread of \p Release counts itself in, and does not ask for
/// the mutex again until it has counted itself out, as a reader does.
bool isPastLockWhenCounted(const TaskGraph &Graph, const Write &Release,
                           const Condition &Awaited, const Locking &Held);

/// Whether only the last one out ends the wait: each release follows a test
/// that a count is zero, and the waiter is in that count until after its
/// wait.
bool awaitsIdlePool(const TaskGraph &Graph, const Wait &Waited,
                    const Condition &Awaited);

/// Whether the awaited count needs the step \p Own, which the waiter takes
/// only after its wait.
bool countsTheWaiter(const TaskGraph &Graph, const Wait &Waited,
                     const Condition &Awaited, const Write &Own);

} // namespace pooltidy

#endif // POOLTIDY_GRAPH_AWAITED_H
