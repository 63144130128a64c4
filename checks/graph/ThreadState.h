//===- ThreadState.h - What tasks do to thread-locals -----------*- C++ -*-===//
//
// Tells a task's own data from state that is meant to stay with the thread:
// counters, random generators, caches and free lists.
//
//===----------------------------------------------------------------------===//

#ifndef POOLTIDY_GRAPH_THREADSTATE_H
#define POOLTIDY_GRAPH_THREADSTATE_H

#include "graph/TaskGraph.h"

namespace pooltidy {

/// The events of one kind in \p Task; those on \p Place, if it is given.
inline auto eventsOf(const Activation &Task, ThreadLocalEvent::Kind What,
                     const Cell *Place = nullptr) {
  return llvm::make_filter_range(
      Task.ThreadLocals, [=](const ThreadLocalEvent &Each) {
        return Each.What == What && (!Place || Each.Place == Place);
      });
}

inline const ThreadLocalEvent *firstEvent(const Activation &Task,
                                          ThreadLocalEvent::Kind What,
                                          const Cell *Place) {
  auto Events = eventsOf(Task, What, Place);
  return Events.empty() ? nullptr : &*Events.begin();
}

/// The variable that \p Place is part of, or is reached through.
inline const Object *variableOf(const Cell &Place) {
  return Place.variable().Root;
}

/// "context.user"
std::string threadLocalName(const Cell &Place);

/// Whether it is declared, or plainly used, as state of the thread.
bool isPerThread(const TaskGraph &Graph, const Cell &Place);

/// Whether \p Stored only puts back an earlier or the initial value.
bool restores(const Cell &Place, Term Stored);

/// Whether \p Stored can differ between the instances of \p Task.
bool variesByInstance(const Activation &Task, Term Stored);

/// The write by which \p Task leaves its own data in \p Place, if it does.
const ThreadLocalEvent *leakingWrite(const TaskGraph &Graph,
                                     const Activation &Task, const Cell &Place);

/// A use by \p Task of what it found in \p Place, if nothing unseen came first.
const ThreadLocalEvent *staleUse(const TaskGraph &Graph, const Activation &Task,
                                 const Cell &Place);

/// A value that a coroutine sets before it suspends, and counts on afterwards.
struct Carrying {
  const Activation *Resumed;
  const Context *Set, *Suspends;
  const ThreadLocalEvent *Used;
};

std::vector<Carrying> findCarried(const TaskGraph &Graph);

} // namespace pooltidy

#endif // POOLTIDY_GRAPH_THREADSTATE_H
