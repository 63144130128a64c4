//===- Operations.h - What a wait is part of --------------------*- C++ -*-===//
//
// The same loop around a block can be an acquire, a submit that needs room, or
// a plain wait. What the thread does next tells them apart.
//
//===----------------------------------------------------------------------===//

#ifndef POOLTIDY_GRAPH_OPERATIONS_H
#define POOLTIDY_GRAPH_OPERATIONS_H

#include "graph/TaskGraph.h"

namespace pooltidy {

/// The step that \p Waited's own thread makes to the awaited count once it has
/// got through, as in taking what it waited for.
const Write *stepAfter(const Solution &Solved, const Wait &Waited,
                       const Condition &Awaited);

/// The task that \p Waited is making room for, if it is part of a submit.
const Activation *submitAfter(const Solution &Solved, const Wait &Waited);

/// The path to a wait without the wait's own test, which fails once it is over.
const Path *pathInto(const Wait &Waited);

/// Whether \p Site is inside a destructor.
bool isInDestructor(const Context *Site);

/// Whether the call that submits \p Task takes from \p Count and gives it back,
/// so that it is a lock and says nothing of room or of idle workers.
bool isLockAround(const Solution &Solved, Cell &Count, const Activation &Task);

/// Whether \p Waited is a loop whose own body can make \p Awaited false.
bool endsItself(const Wait &Waited, const Condition &Awaited);

/// Whether \p Writer waits for room in a channel that \p Reader finds empty.
bool needsRoomFrom(const Wait &Writer, const Wait &Reader);

/// Whether the waiter moves the count on once its wait is over, for the next in
/// line.
bool takesTurn(const Wait &Waited, const Condition &Awaited);

/// Whether the wait is for one of several entries, which the waiter may as well
/// claim and fill itself. Then whoever it waits for has begun.
bool fillsEntriesToo(const Wait &Waited, const Condition &Awaited);

} // namespace pooltidy

#endif // POOLTIDY_GRAPH_OPERATIONS_H
