//===- NestedWait.cpp - pool-nested-wait ----------------------------------===//

#include "explain/Causes.h"
#include "rules/Rules.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/EquivalenceClasses.h"

using namespace llvm;

namespace pooltidy {

static StringRef summary(const Stall &Stalled, bool IsCycle) {
  switch (Stalled.Why) {
  case Stall::Itself:
    return "waits for the whole pool, itself included";
  case Stall::FullQueue:
    return "can block submitting to the same pool when its queue is full";
  case Stall::Stranded:
    return "waits for a task that is held back until it returns";
  case Stall::Queued:
  case Stall::Locked:
    break;
  }
  return IsCycle ? "waits for work that in turn waits for this pool"
                 : "waits for a task queued on the same pool";
}

static std::string advice(const Stall &Stalled, const Executor &Pool,
                          const Narrator &Tell) {
  if (Stalled.Why == Stall::Itself)
    return "this never returns; wait from outside the pool, or only for the "
           "tasks that this one started";
  if (Stalled.Why == Stall::FullQueue)
    return "only the workers make room; run the work inline when the queue is "
           "full, or give it another pool";
  const std::string Fix =
      "; give the inner work another pool, or run it inline";
  Term Threads = Pool.Threads.Count;
  if (Stalled.Why == Stall::Stranded || !Threads || Threads->equals(1))
    return "one such task deadlocks" + Fix;
  return (Threads->is(Node::Integer)
              ? Tell.spell(Threads) + " such tasks at once deadlock"
              : "as many such tasks as threads deadlock") +
         Fix;
}

static Position placeOf(const Narrator &Tell, const Stall &Stalled) {
  const Stall::Link &Step = Stalled.Chain.front();
  const Activation *Sent = Step.For;
  while (Sent && Sent->Parent != Step.Waits->By)
    Sent = Sent->Parent;
  return Tell.place(*Step.Waits, Sent ? Sent->Submitted.Site : nullptr);
}

/// How the waiter came by the pool that it waits on.
static const Trail *routeToAwaited(const Stall &Stalled) {
  const Activation *For = Stalled.Chain.front().For;
  return Stalled.Why == Stall::Itself || !For ? Stalled.wait().Route
                                              : For->Route;
}

/// Where a pointer that came by \p Route was first put in a field.
static const Context *wiringOf(const Trail *Route) {
  const Context *First = nullptr;
  for (; Route; Route = Route->Before)
    First = Route->What == Trail::Stored ? Route->Site : First;
  return First;
}

static Finding &report(const Evidence &Known, const Stall &Stalled,
                       ArrayRef<const Stall *> Related, Verdicts &Out) {
  const Narrator &Tell = Known.Tell;
  const Activation &Task = Stalled.task();
  const Executor &Pool = *Known.Graph.executorOf(Task);
  const bool IsCycle = Stalled.Chain.size() > 1 ||
                       !Known.Graph.runsOn(*Stalled.awaited(), Pool.host());
  const Position Where = placeOf(Tell, Stalled);
  Finding &Found = Out.add(Where, "task on " + Tell.describe(Pool) + " " +
                                      summary(Stalled, IsCycle));
  Tell.addSubmit(Found, Task,
                 "waiting task submitted to " + Tell.quoted(*Pool.Place) +
                     " here");
  for (const Stall::Link &Step : Stalled.Chain) {
    Tell.addCalls(Found, Step.Waits->Site);
    if (const Position Waits = Tell.exactly(Step.Waits->Site);
        Waits != Where && !Step.Waits->Site->In->is(facts::Callee::System))
      addNote(Found, Waits, "waits here");
    const Executor *Target = Known.Graph.executorOf(*Step.For);
    Out.Faulty.push_back({Step.Waits->By, Target ? Target->Place : nullptr});
    if (Stalled.Why == Stall::Itself)
      Tell.addWiring(Found, Step.Waits->Route, Pool);
    if (Step.For == &Task || !Step.For->Parent)
      continue;
    const Position Sent = Tell.submitOf(*Step.For);
    if (!Target) {
      addNote(Found, Sent, "awaited thread started here");
      continue;
    }
    addNote(Found, Sent,
            Stalled.Why == Stall::FullQueue
                ? "more work submitted here"
                : "awaited task submitted to " + Tell.quoted(*Target->Place) +
                      " here");
    Tell.addWiring(Found, Step.For->Route, *Target);
  }
  Tell.addWiring(Found, Task.Route, Pool);
  Found.HoldsForAnyPool =
      !IsCycle && wiringOf(routeToAwaited(Stalled)) == wiringOf(Task.Route);
  addCauses(Found, Tell, *Pool.Place, Pool.Made, Task, Stalled.wait().Site);
  for (const Stall *Other : Related)
    if (const Position There = placeOf(Tell, *Other); There != Where)
      addNote(Found, There,
              "a task on " +
                  Tell.quoted(*Known.Graph.executorOf(Other->task())->Place) +
                  " is held up here too");
  if (Stalled.Why == Stall::Queued && Pool.Threads.Count)
    Tell.addOrigin(Found, Pool);
  addAdvice(Found, advice(Stalled, Pool, Tell));
  return Found;
}

static const Executor *threadsOf(const TaskGraph &Graph,
                                 const Activation &Task) {
  const Executor *Pool = Graph.executorOf(Task);
  return Pool ? &Pool->host() : nullptr;
}

/// The executor whose thread a stall keeps, and the one that it waits for.
static std::pair<const Executor *, const Executor *>
edgeOf(const TaskGraph &Graph, const Stall &Stalled) {
  return {threadsOf(Graph, Stalled.task()),
          threadsOf(Graph, *Stalled.awaited())};
}

/// A task that merely waits on a starved pool is a victim, not a fault.
static SmallVector<const Stall *, 8> stallsInCycles(const Evidence &Known) {
  const TaskGraph &Graph = Known.Graph;
  SmallVector<const Stall *, 8> Stalls;
  DenseSet<std::pair<const Executor *, const Executor *>> WaitsFor;
  for (const Stall &Each : Known.Starved.Stalls)
    if (!Known.Starved.workLoopOf(Each)) {
      Stalls.push_back(&Each);
      WaitsFor.insert(edgeOf(Graph, Each));
    }
  for (const Executor &Via : Graph.Executors)
    for (auto [From, To] : to_vector<8>(WaitsFor))
      for (const Executor &Next : Graph.Executors)
        if (To == &Via && WaitsFor.contains({&Via, &Next}))
          WaitsFor.insert({From, &Next});
  erase_if(Stalls, [&](const Stall *Each) {
    const auto [Own, Target] = edgeOf(Graph, *Each);
    return Own != Target && !WaitsFor.contains({Target, Own});
  });
  return Stalls;
}

static bool isHeldUpBy(const TaskGraph &Graph, const Stall &Stalled,
                       const Stall &Other) {
  const auto [Own, Target] = edgeOf(Graph, Stalled);
  const auto [Theirs, TheirTarget] = edgeOf(Graph, Other);
  const bool Crosses =
      Own != Target && Target == Theirs && Theirs != TheirTarget;
  return Crosses || any_of(Stalled.Chain, [&](const Stall::Link &Step) {
           return Step.For == &Other.task();
         });
}

/// Whether both keep the same threads at one call, as a strand's task and its
/// host's can, and as a callback's can that is queued in either of two ways.
static bool isSameWait(const Evidence &Known, const Stall &First,
                       const Stall &Second) {
  const TaskGraph &Graph = Known.Graph;
  return First.wait().Site->Parent->At == Second.wait().Site->Parent->At &&
         Known.Tell.exactly(First.wait().Site) ==
             Known.Tell.exactly(Second.wait().Site) &&
         (Graph.executorOf(First.task()) != Graph.executorOf(Second.task()) ||
          (First.Why == Stall::Queued &&
           First.awaited()->Signature == Second.awaited()->Signature)) &&
         edgeOf(Graph, First) == edgeOf(Graph, Second);
}

/// Whether one line has handed the pool to the code of both waits, so that
/// another pool there mends both.
static bool isWiredAlike(const Stall &First, const Stall &Later) {
  const Context *Wired = wiringOf(routeToAwaited(First));
  return Wired && Wired == wiringOf(routeToAwaited(Later));
}

/// Reports the waits of a task that come after \p First and would stall as
/// well. Those for work that was under way by then belong to the \p Fault.
static void reportLaterWaits(const Evidence &Known, const Stall &First,
                             Position Fault, Verdicts &Out) {
  const TaskGraph &Graph = Known.Graph;
  const Executor *Own = threadsOf(Graph, First.task());
  ExecutorSet Full;
  for (const Stall &Each : Known.Starved.Stalls)
    if (Each.Why == Stall::Queued) {
      Full.insert(Graph.executorOf(*Each.awaited()));
      Full.insert(threadsOf(Graph, *Each.awaited()));
    }

  SmallPtrSet<const Activation *, 4> Awaited{First.Chain.front().For};
  const Wait *Last = &First.wait();
  for (const Wait &Waited : First.task().Waits) {
    if (Waited.Time <= First.wait().Time || isInDestructor(Waited.Site))
      continue;
    const std::optional<Stall> Later = findStall(Graph, Full, Waited).Found;
    if (!Later || Known.Starved.workLoopOf(*Later) ||
        threadsOf(Graph, *Later->awaited()) != Own)
      continue;
    const Activation *For = Later->Chain.front().For;
    const bool IsForAll = Later->Why == Stall::Itself;
    if (!IsForAll && !Awaited.insert(For).second)
      continue;
    Finding &Found = report(Known, *Later, {}, Out);
    const bool IsNewWork =
        any_of(First.task().Children, [&](const Activation *Child) {
          return (IsForAll || Child == For) &&
                 Last->Time < Child->Submitted.Time &&
                 Child->Submitted.Time < Waited.Time;
        });
    if (IsNewWork && !isWiredAlike(First, *Later))
      Fault = Found.Warning.Where;
    else if (Found.Warning.Where != Fault)
      Found.Follows = Fault;
    Last = &Waited;
  }
}

void checkNestedWait(const Evidence &Known, Verdicts &Out) {
  const SmallVector<const Stall *, 8> Stalls = stallsInCycles(Known);
  // Waits that hold each other up are one fault.
  EquivalenceClasses<const Activation *> Faults;
  for (const Stall *Each : Stalls) {
    Faults.insert(&Each->task());
    for (const Stall *Other : Stalls)
      if (isHeldUpBy(Known.Graph, *Each, *Other) ||
          isSameWait(Known, *Each, *Other))
        Faults.unionSets(&Each->task(), &Other->task());
  }
  MapVector<const Activation *, SmallVector<const Stall *, 2>> Groups;
  for (const Stall *Each : Stalls)
    Groups[Faults.getLeaderValue(&Each->task())].push_back(Each);
  for (auto &[Leader, Group] : Groups) {
    // The most direct is the likeliest cause of the others.
    stable_sort(Group, [](const Stall *Left, const Stall *Right) {
      return Left->Chain.size() < Right->Chain.size();
    });
    const Stall &First = *Group.front();
    const Position Fault =
        report(Known, First, ArrayRef(Group).drop_front(), Out).Warning.Where;
    for (const Stall *Each : Group) {
      // A cycle over several pools is accepted as a whole, as it is repaired.
      const auto [Own, Target] = edgeOf(Known.Graph, *Each);
      if (Own == Target && placeOf(Known.Tell, *Each) != Fault)
        report(Known, *Each, {}, Out).Follows = Fault;
      reportLaterWaits(Known, *Each, Fault, Out);
    }
  }
}

} // namespace pooltidy
