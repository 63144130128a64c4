//===- Helping.cpp - Threads that run tasks while they wait ---------------===//

#include "graph/Helping.h"
#include "graph/Operations.h"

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
           return Each.Tested == Helped.Scope && !Each.Conditions.empty();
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

} // namespace pooltidy
