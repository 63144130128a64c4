//===- LongTask.cpp - pool-long-task --------------------------------------===//

#include "explain/Causes.h"
#include "rules/Rules.h"

using namespace llvm;

namespace pooltidy {

/// Whether \p Long can take a thread before some instance of \p Other does.
static bool canGoAhead(const TaskGraph &Graph, const Activation &Long,
                       const Activation &Other) {
  if (areExclusive(Other.Submitted.Assumed, Long.Submitted.Assumed))
    return false;
  const Context *Loop = Other.Start->InnerLoop;
  return !Graph.startsBefore(Other, Long) ||
         (Loop && Loop->contains(Long.Start));
}

/// Work that the long tasks can keep from ever starting on so many \p Threads.
static const Activation *findStarved(const Evidence &Known,
                                     const Executor &Pool, Term Threads) {
  const TaskGraph &Graph = Known.Graph;
  Terms &Make = Graph.Make;
  auto CountAheadOf = [&](const Activation *Other) {
    return Graph.peakOn(Pool, [&](const Activation &Task) {
      const bool IsAhead = !Other || canGoAhead(Graph, Task, *Other);
      return Graph.oneAt(IsAhead ? Known.Starved.longLoopOf(Task) : nullptr);
    });
  };
  const Activation *LastLong = nullptr;
  for (const Activation *Task : Pool.Tasks)
    LastLong = Known.Starved.longLoopOf(*Task) ? Task : LastLong;
  if (!LastLong)
    return nullptr;
  for (const Activation *Other : Pool.Tasks) {
    if (!Known.Starved.isShort(*Other))
      continue;
    if (Term Ahead = CountAheadOf(Other);
        Ahead != Make.Zero && !Graph.leavesAThread(Threads, Ahead))
      return Other;
  }
  return exceeds(Make, CountAheadOf(nullptr), Threads) ? LastLong : nullptr;
}

void checkLongTask(const Evidence &Known, Verdicts &Out) {
  const Narrator &Tell = Known.Tell;
  for (const Executor &Pool : Known.Graph.Executors) {
    if (!Pool.canStarve())
      continue;
    SmallVector<const Wait *, 4> Loops;
    const Activation *Starved = nullptr;
    for (const Stall &Each : Known.Starved.Stalls)
      if (const Wait *Loop = Known.Starved.workLoopOf(Each);
          Loop && Known.Graph.runsOn(Each.task(), Pool) &&
          Known.Graph.runsOn(*Each.awaited(), Pool)) {
        Loops.push_back(Loop);
        Starved = Each.awaited();
      }
    const bool WouldEndThem = Starved;
    if (!Starved)
      Starved = findStarved(Known, Pool, Pool.Threads.Count);
    // Whoever edits the setting cannot tell that some threads are spoken for.
    const bool HangsOnSetting = !Starved && Pool.Threads.Configured;
    if (HangsOnSetting)
      Starved = findStarved(Known, Pool, Pool.Threads.Configured);
    if (!Starved)
      continue;
    for (const Activation *Task : Pool.Tasks)
      if (const Wait *Loop = Known.Starved.longLoopOf(*Task);
          Loop && !is_contained(Loops, Loop))
        Loops.push_back(Loop);

    const Position Where = Tell.place(Loops.front()->Site);
    Finding &Found = Out.add(
        Where, "tasks that run until shutdown can take every thread of " +
                   (HangsOnSetting
                        ? Tell.quoted(*Pool.Place) + ", whose size is a setting"
                        : Tell.describe(Pool)));
    for (const Wait *Loop : Loops) {
      Tell.addSubmit(Found, *Loop->By, "long-running task submitted here");
      if (Tell.place(Loop->Site) != Where)
        addNote(Found, Tell.place(Loop->Site), "another keeps its thread here");
      Out.Faulty.push_back({Loop->By, Pool.Place});
    }
    Tell.addSubmit(Found, *Starved,
                   WouldEndThem
                       ? "the task that would end them waits for a thread"
                       : "this task may never get a thread");
    addCauses(Found, Tell, *Pool.Place, Pool.Made, *Loops.front()->By,
              Loops.front()->Site);
    Tell.addOrigin(Found, Pool);
    addAdvice(
        Found,
        HangsOnSetting
            ? "give each long-running task a thread of its own, or add one to "
              "the setting for each"
            : "give each long-running task a thread of its own, or have it "
              "do one step and submit itself again");
  }
}

} // namespace pooltidy
