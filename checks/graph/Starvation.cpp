//===- Starvation.cpp - Which waits can never end -------------------------===//

#include "graph/Starvation.h"
#include "graph/Helping.h"
#include "graph/Operations.h"
#include "models/Primitives.h"

using namespace llvm;

namespace pooltidy {

bool Starvation::canFill(const Executor &Pool) const {
  Terms &Make = Graph.Make;
  Term Stuck = Graph.peakOn(Pool, [&](const Activation &Task) -> Weight {
    const auto Found = ByTask.find(&Task);
    if (Found == ByTask.end())
      return Graph.oneAt(longLoopOf(Task));
    // In order, a later task starts only after the one that this waits for.
    const Stall &Stalled = Found->second;
    const bool IsInOrder =
        Pool.IsFifo && !Stalled.NeedsAll && Stalled.Why == Stall::Queued &&
        !(Task.Options & models::Unordered) &&
        Graph.runsOn(*Stalled.awaited(), Pool) && !workLoopOf(Stalled);
    // A submit in a loop blocks while the tasks of earlier turns are under way.
    const bool Resubmits =
        Stalled.Why == Stall::FullQueue && Stalled.awaited()->Parent == &Task &&
        Stalled.awaited()->Start->InnerLoop != Task.Start->InnerLoop;
    return {.Amount = Make.One,
            .At = Resubmits ? Stalled.awaited()->Submitted.Time
                            : Stalled.wait().Time,
            .Until = IsInOrder ? Stalled.awaited() : nullptr,
            .Stays = &Stalled.wait()};
  });
  // Work may be queued only if there are threads to spare, and run inline if
  // not.
  const bool IsSpared =
      Stuck->is(Node::Integer) &&
      any_of(make_second_range(ByTask),
             [&](const Stall &Each) {
               return Graph.executorOf(Each.task()) == &Pool;
             }) &&
      all_of(make_second_range(ByTask), [&](const Stall &Each) {
        const Path *Queued = Each.awaited()->Submitted.Assumed;
        return Graph.executorOf(Each.task()) != &Pool ||
               simplify(Make, Make.less(Stuck, Pool.Threads.Count), Queued) ==
                   Make.One;
      });
  return Stuck != Make.Zero && !IsSpared &&
         !Graph.leavesAThread(
             Pool, Make.subtract(Stuck, Make.integer(isLentAThread(
                                            Graph, Pool, /*OrSteals=*/false))));
}

/// Finds the first wait of each task that stalls, as things are supposed now.
/// One that needs no other wait to explain it is preferred.
void Starvation::findStalls() {
  ByTask.clear();
  CutShort.clear();
  for (const Activation *Task : Graph.W.Activations)
    for (const Wait &Each : Task->Waits) {
      const auto *Known = ByTask.find(Task);
      if (!Graph.executorOf(*Task) ||
          (Known != ByTask.end() && Known->second.Chain.size() == 1))
        break;
      auto [Found, CutBy] = findStall(Graph, Full, Each);
      if (Found && (Known == ByTask.end() || Found->Chain.size() == 1))
        ByTask[Task] = std::move(*Found);
      else if (CutBy)
        CutShort[&Each] = CutBy;
    }
  // One channel cannot hold up both of the pools that it joins.
  const auto All = to_vector(make_second_range(ByTask));
  for (const Stall &Writer : All)
    for (const Stall &Reader : All)
      if (Graph.executorOf(Writer.task()) != Graph.executorOf(Reader.task()) &&
          needsRoomFrom(Writer.wait(), Reader.wait()))
        ByTask.erase(&Writer.task());
}

Starvation::Starvation(const TaskGraph &Graph) : Graph(Graph) {
  for (const Executor &Pool : Graph.Executors) {
    if (Pool.canStarve())
      Full.insert(&Pool);
    for (const Activation *Task : Pool.Tasks)
      if (const Wait *Loop = findLongLoop(*Task))
        LongLoops[Task] = Loop;
  }
  size_t Supposed = 0;
  do {
    Supposed = Full.size();
    findStalls();
    for (const Executor &Pool : Graph.Executors)
      if (Full.contains(&Pool) && !canFill(Pool))
        Full.erase(&Pool);
  } while (Full.size() != Supposed);
  append_range(Stalls, make_second_range(ByTask));
}

} // namespace pooltidy
