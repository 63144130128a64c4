//===- Locks.cpp - Mutexes that are held across a wait --------------------===//

#include "graph/Locks.h"
#include "graph/Helping.h"
#include "graph/Operations.h"

using namespace llvm;

namespace pooltidy {

/// Whether the mutex is locked in a destructor that ends it too. Nobody else
/// can hold it then.
static bool isLastUse(const Locking &Wanted) {
  for (const Context *Call = Wanted.Site; Call && Call->What != Context::Start;
       Call = Call->Parent)
    if (Call->What == Context::Call && Call->Receiver &&
        Call->Callee->is(facts::Callee::Destructor) &&
        Call->Receiver->contains(Wanted.Mutex))
      return true;
  return false;
}

/// Whether it is one known mutex, the same for both.
static bool isCommon(const TaskGraph &Graph, const Locking &Held,
                     const Locking &Wanted) {
  return Held.Mutex->Root->Kind != Object::Opaque &&
         !Graph.isOneOfMany(*Held.Mutex, {Held.Site, Wanted.Site});
}

/// Whether the holder has seen \p Task get past \p Wanted before it locks.
static bool isSeenPast(const Activation &Holder, const Locking &Held,
                       const Activation &Task, const Locking &Wanted) {
  const auto ComesLater = [&](const Write *Release) {
    return Release->By == &Task && Release->Time > Wanted.Time;
  };
  if (Task.Parent == &Holder && Task.JoinTime < Held.Time)
    return true;
  return any_of(Holder.Waits, [&](const Wait &Earlier) {
    return Holder.timeLeadingTo(Task) < Earlier.Time &&
           Earlier.Time < Held.Time &&
           any_of(
               Earlier.Conditions,
               [&](const Condition &Each) {
                 return any_of(Each.Releases, ComesLater);
               });
  });
}

const Locking *contender(const TaskGraph &Graph, const Activation &Task,
                         const Event &Point, const Wait &Waited,
                         const Locking &Held) {
  const Activation &Holder = *Waited.By;
  if (!Task.On || Task.Options & models::Inherits ||
      (Held.IsRecursive && !Holder.Helps.empty()))
    return nullptr;
  const uint32_t Reached = Task.timeLeadingTo(Holder);
  const auto Found = find_if(Task.Locks, [&](const Locking &Each) {
    return Each.isBlockedBy(Held) && Reached < Each.Time &&
           Each.Time < Point.Time &&
           !Graph.areExclusive(Each.Assumed, Point.Assumed) &&
           !Graph.areExclusive(Each.Assumed, pathInto(Waited)) &&
           isCommon(Graph, Held, Each) && !isLastUse(Each) &&
           !isSeenPast(Holder, Held, Task, Each);
  });
  return Found == Task.Locks.end() ? nullptr : &*Found;
}

/// Whether \p Task can have a thread, and not be over, while \p Awaited is
/// queued.
static bool canBeAhead(const TaskGraph &Graph, const Activation &Task,
                       const Activation &Awaited, const Cell &Mutex) {
  const Activation &Own = Task.root(), &Theirs = Awaited.root();
  // Nothing shows that further roots overlap with the rest.
  if (&Own != &Theirs && (Own.isFurtherRoot() || Theirs.isFurtherRoot()))
    return false;
  return !Graph.endsBefore(Task, Awaited) &&
         !Graph.areExclusive(Task.Submitted.Assumed,
                             Awaited.Submitted.Assumed) &&
         (!Graph.startsBefore(Awaited, Task) ||
          (&Task != &Awaited && Graph.repeatsTogether(Task, Awaited, Mutex)));
}

/// Whether another thread starts \p Task and waits for it, as in a load.
/// Nothing shows that such a phase overlaps with \p Holder.
static bool isAnothersPhase(const Activation &Task, const Activation &Holder) {
  return Task.JoinTime != Activation::Never && Task.Parent != &Holder &&
         !Holder.descendsFrom(Task.Parent);
}

/// Whether the thread of \p Waited has already seen the workers of \p Pool end.
/// A wait for the pool from then on is behind a test that was not understood.
static bool hasJoined(const Executor &Pool, const Wait &Waited) {
  const auto EndsWorker = [&](const Write *Release) {
    return is_contained(Pool.Workers, Release->By) &&
           all_of(Pool.Queues.front()->Consumers, [&](const Consumer &Each) {
             return Each.By != Release->By ||
                    (Each.Time < Release->Time &&
                     !Each.Scope->contains(Release->Site));
           });
  };
  return any_of(Waited.By->Waits, [&](const Wait &Earlier) {
    return Earlier.Time < Waited.Time &&
           any_of(
               Earlier.Conditions,
               [&](const Condition &Each) {
                 return any_of(Each.Releases, EndsWorker);
               });
  });
}

static std::optional<LockStall> findCrowd(const TaskGraph &Graph,
                                          const Executor &Pool,
                                          const Wait &Waited,
                                          const Locking &Held) {
  const auto MayWant = [&](const Activation *Task) {
    return any_of(Task->Locks,
                  [&](const Locking &Each) { return Each.isBlockedBy(Held); });
  };
  if (!Pool.canStarve() || none_of(Pool.Tasks, MayWant) ||
      hasJoined(Pool, Waited))
    return std::nullopt;
  const std::optional<Stall> Queued =
      findStall(Graph, {&Pool}, Waited, &Held).Found;
  if (!Queued ||
      (Queued->Why != Stall::Queued && Queued->Why != Stall::FullQueue) ||
      Graph.instances({Held.Mutex->Root->Made}, *Pool.Place) != Graph.Make.One)
    return std::nullopt;
  // A holder that has found room keeps others from taking it.
  const auto IsOnRoom = [&](Term Fact) {
    return readsShared(Fact,
                       [&](const Cell &Read) { return Waited.isOn(Read); });
  };
  if (Queued->Why == Stall::FullQueue &&
      any_of(factsSince(pathInto(Waited),
                        commonPrefix(Held.Assumed, Waited.Assumed)),
             IsOnRoom))
    return std::nullopt;
  std::optional<LockStall> Found;
  Term Stuck = Graph.peakOn(Pool, [&](const Activation &Task) -> Weight {
    if (&Task == Waited.By)
      return {Graph.Make.One, Waited.Time};
    // What fills the queue is what the same line has submitted before.
    const bool Fills =
        Queued->Why == Stall::FullQueue && &Task == Queued->awaited();
    const Locking *Wanted =
        (Fills || canBeAhead(Graph, Task, *Queued->awaited(), *Held.Mutex)) &&
                !isAnothersPhase(Task, *Waited.By)
            ? contender(Graph, Task, {.Time = Activation::Never}, Waited, Held)
            : nullptr;
    if (Wanted && !Found)
      Found = {LockStall::Crowded,
               Waited.By,
               &Held,
               Waited.Site,
               &Waited,
               &Task,
               Wanted,
               Queued->awaited()};
    return Wanted ? Weight{Graph.Make.One, Wanted->Time} : Weight{};
  });
  if (Graph.leavesAThread(Pool, Stuck) ||
      isLentAThread(Graph, Pool, /*OrSteals=*/false))
    return std::nullopt;
  return Found;
}

static std::optional<LockStall> judge(const TaskGraph &Graph,
                                      const Wait &Waited, const Locking &Held) {
  if (const auto Found = findStall(Graph, {}, Waited, &Held).Found;
      Found && Found->Why == Stall::Locked)
    return LockStall{LockStall::Needed, Waited.By,       &Held,
                     Waited.Site,       &Waited,         Found->awaited(),
                     Found->Wanted,     Found->awaited()};
  for (const Executor &Pool : Graph.Executors)
    if (const auto Found = findCrowd(Graph, Pool, Waited, Held))
      return Found;
  return std::nullopt;
}

/// Whether the workers too call their tasks with that mutex, for them to
/// unlock.
static bool isHandedToTasks(const TaskGraph &Graph, const Executor &Pool,
                            const Locking &Held) {
  return any_of(Pool.Workers, [&](const Activation *Worker) {
    return Worker->What == Activation::Thread &&
           any_of(Worker->Helps, [&](const Help &Runs) {
             return any_of(Graph.W.locksHeld(*Worker, Runs, Runs.PerThread),
                           [&](const Locking *Each) {
                             return Each->Mutex == Held.Mutex;
                           });
           });
  });
}

static std::optional<LockStall> judge(const TaskGraph &Graph,
                                      const Activation &Holder,
                                      const Help &Helped, const Locking &Held) {
  const Executor *Pool = Graph.executorOf(Helped.Of);
  if (!Pool || Held.IsRecursive || Pool->Place->contains(Held.Mutex) ||
      isHandedToTasks(Graph, *Pool, Held))
    return std::nullopt;
  const bool IsEvident = isEvident(Holder, Helped);
  // What it has queued under the lock is what it helps for.
  const auto IsOwn = [&](const Activation &Task) {
    return Helped.Scope && Task.Parent == &Holder &&
           Task.Submitted.Time > Held.Time;
  };
  for (const Activation *Other : Pool->Tasks)
    for (const Locking &Wanted : Other->Locks)
      if (Wanted.isBlockedBy(Held) && (IsEvident || IsOwn(*Other)) &&
          isCommon(Graph, Held, Wanted) &&
          !(Other->Options & models::Inherits) &&
          canIntrude(Graph, *Pool, *Other, Holder, Helped) &&
          !Graph.areExclusive(Wanted.Assumed, Helped.Assumed) &&
          (Other != &Holder ||
           Graph.repeatsTogether(Holder, Holder, *Held.Mutex)))
        return LockStall{LockStall::Helped, &Holder, &Held,  Helped.Site,
                         nullptr,           Other,   &Wanted};
  return std::nullopt;
}

/// Whether anything in view ends \p Waited, and no wait inside it stands for
/// it.
static bool mayAwaitTasks(const Wait &Waited) {
  return Waited.Drained ||
         (!(Waited.What == Wait::Polls && Waited.HasInnerWait) &&
          any_of(Waited.Conditions,
                 [](const Condition &Each) { return !Each.Releases.empty(); }));
}

/// The line that takes the lock, outside any guard or wrapper of the mutex.
static const facts::Instruction *lineOf(const Locking &Held) {
  const Context *Line = Held.Site;
  while (Line->Parent->What == Context::Call &&
         (Line->In->IsModel || Line->In->is(facts::Callee::Constructor) ||
          (Line->Parent->Receiver &&
           Held.Mutex->Parent == Line->Parent->Receiver &&
           Line->Parent->Receiver->Children.size() == 1)))
    Line = Line->Parent;
  return Line->At;
}

/// Whether \p Thread is started by the last owner of a shared object. Which
/// owner is the last is not certain, and the tasks may be among them.
static bool followsLastOwner(const Activation &Thread) {
  for (const Context *Call = Thread.Start; Call; Call = Call->Parent)
    if (Call->What == Context::Call &&
        Call->Callee->is(facts::Callee::Destructor) && Call->In &&
        Call->In->IsModel && Call->In->Name.contains("shared_ptr"))
      return true;
  return false;
}

/// Whether one line submits what both wait for, on one pool. Giving that work
/// another pool then mends both.
static bool hasSameCure(const LockStall &Crowding, const Stall &Nested) {
  const Activation *Awaited = Nested.awaited();
  return Crowding.Why == LockStall::Crowded && Awaited && Crowding.Awaited &&
         Awaited->On == Crowding.Awaited->On &&
         Awaited->Signature == Crowding.Awaited->Signature;
}

std::vector<LockStall> findLockStalls(const TaskGraph &Graph,
                                      const Starvation &Starved) {
  std::vector<LockStall> Stalls;
  // One lock is one fault, however many waits it spans.
  SmallDenseSet<std::pair<const Cell *, const facts::Instruction *>> Blamed;
  const auto Add = [&](const std::optional<LockStall> &Found) {
    // A flag that is spun on may be given up by any thread.
    if (Found && !roleOf(*Found->Held->Mutex).Free &&
        none_of(Starved.Stalls,
                [&](const Stall &Each) { return hasSameCure(*Found, Each); }) &&
        Blamed.insert({Found->Held->Mutex, lineOf(*Found->Held)}).second)
      Stalls.push_back(*Found);
  };
  SmallPtrSet<const Cell *, 16> Wanted;
  for (const Activation *Task : Graph.W.Activations)
    if (Task->On)
      Wanted.insert_range(map_range(Task->Locks, std::mem_fn(&Locking::Mutex)));
  for (const Activation *Holder : Graph.W.Activations) {
    // A task that stalls whatever it holds is a nested wait.
    if (Holder->Locks.empty() || Graph.callsUnseen(*Holder) ||
        followsLastOwner(*Holder) ||
        any_of(Starved.Stalls,
               [&](const Stall &Each) { return &Each.task() == Holder; }))
      continue;
    for (const Wait &Waited : Holder->Waits)
      for (const Locking *Held : Graph.W.locksHeld(Waited))
        if (Wanted.contains(Held->Mutex) && mayAwaitTasks(Waited))
          Add(judge(Graph, Waited, *Held));
    for (const Help &Helped : Holder->Helps)
      for (const Locking *Held :
           Graph.W.locksHeld(*Holder, Helped, Helped.PerThread))
        Add(judge(Graph, *Holder, Helped, *Held));
  }
  return Stalls;
}

} // namespace pooltidy
