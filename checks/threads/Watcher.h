//===- Watcher.h - What the observers of a thread have in common -*- C++
//-*-===//

#ifndef POOLTIDY_THREADS_WATCHER_H
#define POOLTIDY_THREADS_WATCHER_H

#include "interpret/Evaluator.h"
#include "threads/World.h"

namespace pooltidy {

struct Thread;

/// What they keep in State::Stamps.
enum Stamp : uint8_t {
  /// It has got to its own work. A task begins as its worker fetching it.
  HasBegun,
  /// The complement of the number of locks held, so that the fewest stay.
  Unlocked,
  /// The first term made since other threads could last take its locks.
  LockedAt,
  /// When it last ran other tasks in the middle of its own work.
  HelpedAt,
  /// When it last did something besides waiting.
  WorkedAt,
  /// When it last took an element from a shared container.
  TookAt,
};

inline bool isFetching(const State &In) {
  return In.IsLive && !In.Stamps[HasBegun];
}
inline uint32_t locksHeld(const State &In) {
  return In.IsLive ? ~In.Stamps[Unlocked] : 0;
}
inline void setLocksHeld(State &In, uint32_t Count) {
  In.Stamps[Unlocked] = ~Count;
}

template <class Space = World>
class Watcher : public Observer, protected Component<Space> {
public:
  Watcher(Thread &Running, Evaluator &Whole, Space &Here, Activation &Self)
      : Component<Space>(Whole, Whole, Here, Self), T(Running), All(Here.All) {}

protected:
  Event event() { return {&this->site(), this->W.tick(), this->Now.Assumed}; }

  Thread &T;
  const Universe &All;
};

} // namespace pooltidy

#endif // POOLTIDY_THREADS_WATCHER_H
