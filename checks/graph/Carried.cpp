//===- Carried.cpp - Thread-locals that span a suspension -----------------===//

#include "graph/Operations.h"
#include "graph/ThreadState.h"

using namespace llvm;

namespace pooltidy {

/// Whether \p Task can come back on another thread, or other work can touch
/// \p Place meanwhile.
static bool canBeDisturbed(const TaskGraph &Graph, const Activation &Task,
                           const Resumption &Back, const Cell &Place) {
  const Executor *Pool = Graph.executorOf(Task);
  if (Graph.executorOf(*Back.From.By) != Pool ||
      (!Pool && Back.From.By != &Task) ||
      (Pool && Pool->host().Threads.Count != Graph.Make.One))
    return true;
  return Pool && any_of(Pool->host().Tasks, [&](const Activation *Other) {
           if (none_of(Other->ThreadLocals, [&](const ThreadLocalEvent &Each) {
                 return Each.Place == &Place;
               }))
             return false;
           return Other == &Task
                      ? Graph.repeatsTogether(Task, Task, *Pool->Place)
                      : !Graph.endsBefore(*Other, Task) &&
                            !Graph.endsBefore(Task, *Other);
         });
}

static bool readsOrRestores(const ThreadLocalEvent &Next) {
  if (Next.What != ThreadLocalEvent::Written)
    return Next.What == ThreadLocalEvent::Used ||
           Next.What == ThreadLocalEvent::Reread;
  return restores(*Next.Place, Next.Stored) || isInDestructor(Next.Site);
}

std::vector<Carrying> findCarried(const TaskGraph &Graph) {
  std::vector<Carrying> Found;
  SmallDenseSet<std::pair<const Object *, const facts::Instruction *>> Blamed;
  for (const Activation *Task : Graph.W.Activations)
    for (const Resumption &Back : Task->Resumptions) {
      SmallPtrSet<const Cell *, 4> Seen;
      for (const ThreadLocalEvent &Next : Task->ThreadLocals) {
        const Cell &Place = *Next.Place;
        if (Next.Time < Back.Time || !Back.Scope->contains(Next.Site) ||
            areExclusive(Next.Assumed, Back.From.Assumed) ||
            !Seen.insert(&Place).second)
          continue;
        const Value Held = Back.From.PerThread.get(Place.Id);
        const bool IsSet = Held.From && Held.From->What == Trail::Written &&
                           Held.From->Time > Back.From.Began &&
                           canBe(Held.Known, [&](Term Case) {
                             return !restores(Place, Case);
                           });
        if (IsSet && readsOrRestores(Next) && !isPerThread(Graph, Place) &&
            !Graph.mayHide(*Task, Place, Back.Time, Next.Time) &&
            canBeDisturbed(Graph, *Task, Back, Place) &&
            Blamed.insert({variableOf(Place), Held.From->Site->At}).second)
          Found.push_back({Task, Held.From->Site, Back.From.Site, &Next});
      }
    }
  return Found;
}

} // namespace pooltidy
