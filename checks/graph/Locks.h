//===- Locks.h - Mutexes that are held across a wait ------------*- C++ -*-===//

#ifndef POOLTIDY_GRAPH_LOCKS_H
#define POOLTIDY_GRAPH_LOCKS_H

#include "graph/Starvation.h"

namespace pooltidy {

/// A wait for pooled work that cannot end while its thread holds a mutex.
struct LockStall {
  enum Cause {
    Needed,  ///< The awaited work asks for the mutex.
    Crowded, ///< Tasks that ask for it can take every thread first.
    Helped,  ///< The wait can run such a task on the holder's own thread.
  };

  Cause Why;
  const Activation *Holder;
  const Locking *Held;
  const Context *WaitsAt;
  const Wait *Waited; ///< None if Helped.
  const Activation *Contender;
  const Locking *Wanted;
  const Activation *Awaited = nullptr;
};

std::vector<LockStall> findLockStalls(const TaskGraph &Graph,
                                      const Starvation &Starved);

/// Where \p Task, on its way to \p Point, may yet ask for what is \p Held
/// during
/// \p Waited.
const Locking *contender(const TaskGraph &Graph, const Activation &Task,
                         const Event &Point, const Wait &Waited,
                         const Locking &Held);

} // namespace pooltidy

#endif // POOLTIDY_GRAPH_LOCKS_H
