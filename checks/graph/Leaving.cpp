//===- Leaving.cpp - Joins of a worker that is leaving --------------------===//

#include "graph/Leaving.h"

using namespace llvm;

namespace pooltidy {

bool hasHeardFrom(const Wait &Joins, const Activation &Worker) {
  return any_of(Joins.By->Waits, [&](const Wait &Earlier) {
    return Worker.Submitted.Time < Earlier.Time && Earlier.Time < Joins.Time &&
           any_of(
               Earlier.Conditions,
               [&](const Condition &Each) {
                 return Each.cell().isNamedField() &&
                        any_of(Each.Releases, [&](const Write *Sign) {
                          return Sign->By == &Worker;
                        });
               });
  });
}

bool isSeenLeaving(const TaskGraph &Graph, const Wait &Joins,
                   const Activation &Worker, const Executor &Employer) {
  const Solution &W = Graph.W;
  const auto IsParting = [&](const Write &Each) {
    return Each.By == &Worker && !W.isLeftToTasks(Worker, Each.Site) &&
           any_of(Employer.Queues.front()->Consumers,
                  [&](const Consumer &Serves) {
                    return Serves.By == &Worker && Serves.Time < Each.Time;
                  });
  };
  // Or it has emptied the list that they put themselves on.
  const auto IsReaped = [&](const Cell *Member) {
    return any_of(Member->Children, [&](const Cell *Count) {
      return Count->Field == W.Size && any_of(W.writesTo(*Count), IsParting) &&
             any_of(W.writesTo(*Count), [&](const Write &Each) {
               return Each.By == Joins.By && Each.Time < Joins.Time;
             });
    });
  };
  return any_of(Employer.Place->Children, IsReaped) ||
         any_of(factsSince(Joins.Assumed, Joins.By->Submitted.Assumed),
                [&](Term Fact) {
                  return !is_contained(Joins.Guards, Fact) &&
                         readsShared(Fact, [&](Cell &Sign) {
                           return (Sign.Field == W.Size ||
                                   Graph.Make.ownView(Fact) ==
                                       Graph.Make.Zero) &&
                                  any_of(W.writesTo(Sign), IsParting);
                         });
                });
}

bool findsNoUser(const Solution &W, const Wait &Waited) {
  const Activation &Task = *Waited.By;
  return any_of(
      factsSince(Waited.Assumed, Task.Submitted.Assumed), [&](Term Fact) {
        Term Read = Fact->is(Node::IsZero) ? (*Fact)[0] : Fact;
        if (!Read->is(Node::Shared) || !Read->cell()->IsCounter ||
            !Read->cell()->Root->Variable)
          return false;
        int Balance = 0;
        for (const Write &Each : W.writesTo(*Read->cell()))
          if (Each.By == &Task && Each.Step && Each.Time < Waited.Time)
            Balance += signOf(Each.Step);
        return Balance >= 0 && W.Make.ownView(Fact) != W.Make.One;
      });
}

} // namespace pooltidy
