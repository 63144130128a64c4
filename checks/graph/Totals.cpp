//===- Totals.cpp - What all threads ask of a resource pool ---------------===//
//
// Adds up Cm - 1 over the threads that can hold at once, a level of Cm at a
// time. With one kind of holder that is Tn x (Cm - 1) + 1.
//
//===----------------------------------------------------------------------===//

#include "graph/Demands.h"
#include "pooltidy/sizing.h"

using namespace llvm;

namespace pooltidy {

/// For people, a count that is not known is taken to reach its limit.
static Term capped(Terms &Make, Term Count, Term Limit, bool IsForPeople) {
  if (!Limit || isAtLeast(Make, Limit, Count))
    return Count;
  return IsForPeople || isAtLeast(Make, Count, Limit) ? Limit
                                                      : Make.min(Count, Limit);
}

/// How many of \p Members can hold their most at once, given the threads.
static Term peakOf(const TaskGraph &Graph, const ResourcePool &Pool,
                   ArrayRef<const Demand *> Members) {
  return Graph.peak(*Pool.Place, [&](const Activation &Task) -> Weight {
    for (const Demand *Each : Members)
      if (Each->By == &Task)
        return {Graph.Make.One, Each->peak().Time};
    return {};
  });
}

/// The threads of \p On and of its like, such as a loop for each thread, that
/// share one \p Pool.
static Term threadsFor(const TaskGraph &Graph, const Executor &On,
                       const ResourcePool &Pool) {
  const Object &Queued = *On.Queues.front()->Place->Root;
  const bool IsThreadsOwn =
      is_contained(On.Workers, Queued.Maker) && Queued.Maker->Parent;
  return On.Threads.Count && IsThreadsOwn
             ? Graph.Make.multiply(
                   On.Threads.Count,
                   Graph.instances(Queued.Maker->Submitted, *Pool.Place))
             : On.Threads.Count;
}

/// How many threads can at once be holders that reach \p Level.
static Term holdersAt(const TaskGraph &Graph, const ResourcePool &Pool,
                      Term Level, bool IsForPeople) {
  Terms &Make = Graph.Make;
  // Those that one gate or one executor limits, by that.
  struct Group {
    Term Limit = nullptr;
    SmallVector<const Demand *, 4> Members;
  };
  MapVector<PointerUnion<const Cell *, const Executor *>, Group> Groups;
  SmallVector<const Demand *, 8> All;
  for (const Demand &Each : Pool.Demands) {
    if (!isAtLeast(Make, Each.Held, Level))
      continue;
    const Executor *On = Graph.executorOf(*Each.By);
    Group &Its = Each.Gate ? Groups[Each.Gate] : Groups[On];
    // A thread can have any number of suspended coroutines.
    Term Threads =
        On && !Each.Suspends ? threadsFor(Graph, *On, Pool) : nullptr;
    if (Its.Members.empty() || Its.Limit)
      Its.Limit = Each.Gate ? Each.Admits : Threads;
    Its.Members.push_back(&Each);
    All.push_back(&Each);
  }

  Term Sum = Make.Zero, Alone = Make.Zero;
  for (const auto &[Limiter, Its] : Groups) {
    const Activation &First = *Its.Members.front()->By;
    Term Count =
        capped(Make, peakOf(Graph, Pool, Its.Members), Its.Limit, IsForPeople);
    if (const Executor *On = Graph.executorOf(First);
        On && all_of(Its.Members, [&](const Demand *Each) {
          return Each->By->On == First.On && !Each->Suspends;
        }))
      Count = capped(Make, Count, threadsFor(Graph, *On, Pool), IsForPeople);
    // Work done at start-up, before the tasks, does not add to theirs.
    SmallVector<const Demand *, 8> Others = All;
    erase_if(Others, [&](const Demand *Each) {
      return is_contained(Its.Members, Each);
    });
    if (!Limiter && !Others.empty() &&
        peakOf(Graph, Pool, Others) == peakOf(Graph, Pool, All))
      Alone = Count;
    else
      Sum = Make.add(Sum, Count);
  }
  Sum = isAtLeast(Make, Sum, Alone) ? Sum : Make.max(Sum, Alone);
  return capped(Make, peakOf(Graph, Pool, All), Sum, IsForPeople);
}

/// What \p Holders add to the need by holding \p More each.
static Term addedNeed(Terms &Make, Term Holders, Term More) {
  if (Holders->is(Node::Integer) && More->is(Node::Integer) && More->Number > 0)
    if (const auto Needed =
            connections_needed(Holders->Number, More->Number + 1))
      return Make.integer(int64_t(*Needed) - 1);
  return Make.multiply(Holders, More);
}

void addUpDemands(const TaskGraph &Graph, ResourcePool &Pool) {
  Terms &Make = Graph.Make;
  SmallVector<Term, 4> Levels;
  for (const Demand &Each : Pool.Demands)
    if (Each.Nested && !is_contained(Levels, Each.Held))
      Levels.push_back(Each.Held);
  stable_sort(Levels, [](Term Left, Term Right) {
    return boundsOf(Left).High < boundsOf(Right).High;
  });
  Pool.Needed = Pool.Sufficient = Pool.MostHeld = Make.One;
  for (Term Level : Levels) {
    Term Holders = holdersAt(Graph, Pool, Level, /*IsForPeople=*/true);
    Term More = Make.subtract(Level, Pool.MostHeld);
    Pool.Holders = Pool.Holders ? Pool.Holders : Holders;
    Pool.Needed = Make.add(Pool.Needed, addedNeed(Make, Holders, More));
    Term Exactly = holdersAt(Graph, Pool, Level, /*IsForPeople=*/false);
    Pool.Sufficient = Make.add(Pool.Sufficient, Make.multiply(Exactly, More));
    Pool.MostHeld = Level;
  }
  if (!Pool.Holders)
    Pool.Holders = holdersAt(Graph, Pool, Make.One, /*IsForPeople=*/true);
}

Term excessiveCoroutines(const TaskGraph &Graph, const ResourcePool &Pool) {
  Terms &Make = Graph.Make;
  const auto First = find_if(Pool.Demands, std::mem_fn(&Demand::Suspends));
  const Executor *On =
      First == Pool.Demands.end() ? nullptr : Graph.executorOf(*First->By);
  if (!On || !On->canStarve())
    return nullptr;
  SmallVector<const Demand *, 4> Members;
  for (const Demand &Each : Pool.Demands)
    if (Each.Suspends && Graph.runsOn(*Each.By, On->host()))
      Members.push_back(&Each);
  Term Wanting = peakOf(Graph, Pool, Members);
  Term Blocked = Make.subtract(Wanting, Pool.Capacity.Count);
  return isAtLeast(Make, Pool.Capacity.Count, Wanting) ||
                 Graph.leavesAThread(*On, Blocked)
             ? nullptr
             : Wanting;
}

std::optional<std::pair<const Wait *, const Wait *>>
findOppositeOrders(const TaskGraph &Graph, const ResourcePool &First,
                   const ResourcePool &Second) {
  Terms &Make = Graph.Make;
  const auto WaitsFor = [&](const ResourcePool &Wanted,
                            const ResourcePool &Held) {
    SmallVector<const Wait *, 2> Waits;
    for (const Crossing &Each : Wanted.Crossings)
      if (Each.Holding == Held.Place && Graph.executorOf(*Each.Waited->By) &&
          mutexesHeldAt(Graph.W, *Each.Waited).empty())
        Waits.push_back(Each.Waited);
    return Waits;
  };
  const auto CanReach = [&](ArrayRef<const Wait *> Waits, Term Count) {
    Term AtOnce = Make.Zero;
    for (const Executor &On : Graph.Executors)
      AtOnce = Make.add(
          AtOnce,
          capped(Make,
                 Graph.peak(*First.Place,
                            [&](const Activation &Task) {
                              const auto *Own =
                                  find_if(Waits, [&](const Wait *Each) {
                                    return Each->By == &Task;
                                  });
                              return Own != Waits.end() &&
                                             Graph.executorOf(Task) == &On
                                         ? Weight{Make.One, (*Own)->Time}
                                         : Weight{};
                            }),
                 On.Threads.Count, /*IsForPeople=*/false));
    return !exceeds(Make, Count, AtOnce);
  };
  const auto Forward = WaitsFor(Second, First),
             Backward = WaitsFor(First, Second);
  if (Forward.empty() || Backward.empty() || !First.IsEstablished ||
      !Second.IsEstablished)
    return std::nullopt;
  auto Both = Forward;
  append_range(Both, Backward);
  if (!CanReach(Forward, First.Capacity.Count) ||
      !CanReach(Backward, Second.Capacity.Count) ||
      !CanReach(Both, Make.add(First.Capacity.Count, Second.Capacity.Count)))
    return std::nullopt;
  return std::pair(Forward.front(), Backward.front());
}

} // namespace pooltidy
