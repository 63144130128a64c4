//===- Helping.cpp - Threads that run tasks while they wait ---------------===//

#include "graph/Helping.h"
#include "graph/Operations.h"
#include "graph/Queries.h"
#include "graph/ThreadState.h"

using namespace llvm;

namespace pooltidy {

bool canIntrude(const TaskGraph &Graph, const Executor &Pool,
                const Activation &Other, const Activation &Waiter,
                const Help &Helped) {
  if (Other.Parent == &Waiter &&
      (Other.Submitted.Time > Helped.Time || Other.JoinTime < Helped.Time))
    return false;
  if (Helped.Stolen)
    return &Other == Helped.Stolen;
  if (Helped.IsIsolated) {
    // The function that waits stands for the isolated region.
    const Context *Region = Helped.Site;
    while (Region != Waiter.Start &&
           (Region->What != Context::Call || Region->Callee->IsModel))
      Region = Region->Parent;
    return &Other != &Waiter && Region->contains(Other.Start);
  }
  if (&Other == &Waiter || Waiter.descendsFrom(&Other))
    return Graph.repeatsTogether(Other, Other, *Pool.Place);
  return !Graph.endsBefore(Other, Waiter) && !Graph.endsBefore(Waiter, Other);
}

bool isEvident(const Activation &Waiter, const Help &Helped) {
  return Helped.Of->IsModelled || any_of(Waiter.Waits, [&](const Wait &Each) {
           const auto TestsIt = [&](Term Fact) {
             return readsShared(
                 Fact, [&](const Cell &Read) { return Each.isOn(Read); });
           };
           // It may help for as long as there is work, and only then sleep.
           return Each.Tested == Helped.Scope
                      ? !Each.Conditions.empty()
                      : Helped.Scope && Each.Time > Helped.Time &&
                            any_of(factsSince(Helped.Assumed,
                                              commonPrefix(Helped.Assumed,
                                                           Each.Assumed)),
                                   TestsIt);
         });
}

bool isLentAThread(const TaskGraph &Graph, const Executor &Pool,
                   bool OrSteals) {
  return any_of(Graph.W.Activations, [&](const Activation *Outside) {
    return !Graph.runsOn(*Outside, Pool) && !Graph.employerOf(*Outside) &&
           any_of(Outside->Helps, [&](const Help &Each) {
             return Graph.executorOf(Each.Of) == &Pool &&
                    !isInDestructor(Each.Site) &&
                    (Each.Stolen ? OrSteals : !Each.Of->IsModelled);
           });
  });
}

/// Where \p Waiter put data of its own in \p Place before \p Helped. A flag or
/// a depth tells the tasks that it runs that they are nested, as it should.
static const Context *dataSetAt(const TaskGraph &Graph,
                                const Activation &Waiter, const Help &Helped,
                                const Cell &Place) {
  const Value Held = Helped.PerThread.get(Place.Id);
  if (!Held.From || Held.From->What != Trail::Written || Place.IsCounter ||
      isFlag(Place.Holds) || isPerThread(Graph, Place) ||
      Graph.mayHide(Waiter, Place, Held.From->Time, Helped.Time))
    return nullptr;
  const auto Writes = eventsOf(Waiter, ThreadLocalEvent::Written, &Place);
  const bool IsScoped = any_of(Writes, [&](const ThreadLocalEvent &Each) {
    return Each.Time > Helped.Time &&
           !areExclusive(Each.Assumed, Helped.Assumed);
  });
  const bool IsPools = Graph.executorOf(Helped.Of)->Place->contains(
      Held.From->Site->Parent->Receiver);
  const auto IsData = [&](Term Case) {
    return any_of(itemsOf(Case),
                  [&](Term Item) { return !restores(Place, elementOf(Item)); });
  };
  return IsScoped && !IsPools && canBe(Held.Known, IsData) ? Held.From->Site
                                                           : nullptr;
}

std::vector<Exposure> findExposures(const TaskGraph &Graph,
                                    const Activation &Waiter) {
  std::vector<Exposure> Found;
  for (const Help &Helped : Waiter.Helps) {
    const Executor *Pool = Graph.executorOf(Helped.Of);
    if (!Pool || Waiter.ThreadLocals.empty() || !isEvident(Waiter, Helped))
      continue;
    // The waiter's own work may well be meant to see it.
    for (const Activation *Other : Pool->Tasks)
      for (const ThreadLocalEvent &Used :
           eventsOf(*Other, ThreadLocalEvent::Used))
        if (const Context *Set = dataSetAt(Graph, Waiter, Helped, *Used.Place);
            Set && !Other->descendsFrom(&Waiter) &&
            staleUse(Graph, *Other, *Used.Place) &&
            !(Other == &Waiter &&
              !areExclusive(Used.Assumed, Helped.Assumed)) &&
            canIntrude(Graph, *Pool, *Other, Waiter, Helped))
          Found.push_back({&Helped, Set, Other, &Used});
  }
  return Found;
}

} // namespace pooltidy
