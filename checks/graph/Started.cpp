//===- Started.cpp - Whether a task is sure of a thread -------------------===//

#include "graph/Started.h"
#include "graph/Operations.h"
#include "models/Primitives.h"

using namespace llvm;

namespace pooltidy {

/// Whether \p Count goes up and down with the tasks of \p Pool.
static bool followsWorkers(const TaskGraph &Graph, Cell &Count,
                           const Executor &Pool) {
  if (!Count.IsCounter || Count.Field == Graph.W.Size)
    return false;
  const ArrayRef<Write> Writes = Graph.W.writesTo(Count);
  const bool IsCursor =
      all_of(Writes, [](const Write &Each) { return isStep(Each, 1); });
  return !IsCursor && any_of(Writes, [&](const Write &Each) {
    return Graph.runsOn(*Each.By, Pool);
  });
}

static bool showsFreeWorker(const TaskGraph &Graph, Term Fact,
                            const Activation &Task, const Executor &Pool) {
  Terms &Make = Graph.Make;
  Term Denied = Fact->is(Node::Not) ? (*Fact)[0] : nullptr;
  if (Fact->is(Node::And))
    return any_of(Fact->Operands, [&](Term Part) {
      return showsFreeWorker(Graph, Part, Task, Pool);
    });
  if (Denied && Denied->is(Node::And))
    return all_of(Denied->Operands, [&](Term Part) {
      return showsFreeWorker(Graph, Make.negate(Part), Task, Pool);
    });
  Term Gap = Denied && Denied->is(Node::IsZero)
                 ? Make.subtract(Make.Zero, (*Denied)[0])
                 : asNegative(Make, Fact);
  return Gap && any_of(Linear(Gap).Parts, [&](auto Part) {
           auto [Read, Times] = Part;
           if (!Read->is(Node::Shared) ||
               !followsWorkers(Graph, *Read->cell(), Pool) ||
               isLockAround(Graph.W, *Read->cell(), Task))
             return false;
           // Fewer are busy than there are threads, or some are idle.
           if (Times > 0)
             return isAtLeast(Make, Pool.Threads.Count,
                              Graph.sizeOf({Make.subtract(Read, Gap)}).Count);
           return isSteppedBy(Graph.W, *Read->cell(), Task, 1);
         });
}

/// Whether the same submit can choose a sibling of \p Pool instead.
static bool mayGoElsewhere(const TaskGraph &Graph, const Activation &Task,
                           const Executor &Pool) {
  if (Task.IsDealt || Graph.executorOf(Task) != &Pool)
    return false;
  return any_of(Task.Parent->Children, [&](const Activation *Twin) {
    return Twin->Signature == Task.Signature &&
           Graph.executorOf(*Twin) != &Pool && Twin->On &&
           Twin->On->Place->Root == Task.On->Place->Root &&
           Twin->On->Place->Field == Task.On->Place->Field &&
           areExclusive(Twin->Submitted.Assumed, Task.Submitted.Assumed);
  });
}

static bool wasGivenAThread(const TaskGraph &Graph, const Activation &Task,
                            const Executor &Pool) {
  if (Task.Options & models::Rejects)
    return true;
  if (!Pool.canStarve())
    return !Pool.Strands && !(Task.Options & models::Strands) &&
           !Pool.IsOneOfMany;
  return mayGoElsewhere(Graph, Task, Pool) ||
         any_of(
             factsSince(Task.Submitted.Assumed, Task.Parent->Submitted.Assumed),
             [&](Term Fact) {
               return showsFreeWorker(Graph, Fact, Task, Pool);
             });
}

/// The waiter got here by seeing a flag that only \p Task has changed.
static bool wasSeenRunning(const TaskGraph &Graph, const Activation &Task,
                           const Wait &Waited) {
  return any_of(factsSince(Waited.Assumed, Waited.By->Submitted.Assumed),
                [&](Term Fact) {
                  return testsFlagOf(Graph.W, Fact, Task) &&
                         Graph.Make.ownView(Fact) == Graph.Make.Zero;
                });
}

/// Whether \p Waited is a loop that works, and that is seen elsewhere to run
/// the tasks of \p Pool. Its calls are not followed each time.
static bool isKnownToHelp(const TaskGraph &Graph, const Executor &Pool,
                          const Wait &Waited) {
  const auto IsInThisLoop = [&](const Help &Helped) {
    return Helped.Scope && Helped.Scope->At == Waited.Site->At &&
           Graph.executorOf(Helped.Of) == &Pool;
  };
  return Waited.Works &&
         any_of(Graph.activations(), [&](const Activation *Any) {
           return any_of(Any->Helps, IsInThisLoop);
         });
}

/// Whether the waiter runs \p Task, or calls unseen code that may.
static bool isRunByWaiter(const TaskGraph &Graph, const Activation &Task,
                          const Executor &Pool, const Wait &Waited) {
  const Activation &Waiter = *Waited.By;
  const uint32_t Since = Task.Parent == &Waiter ? Task.Submitted.Time : 0;
  if (isKnownToHelp(Graph, Pool, Waited) ||
      (Graph.isPartial() && Waiter.isBlindBetween(0, Waited.Time)))
    return true;
  if (Since && Waiter.isBlindBetween(Since, Waited.Time) &&
      Waiter.isBlindBetween(Waited.Began, Waited.Time))
    return true;
  return any_of(Waiter.Helps, [&](const Help &Helped) {
    const bool CanTakeIt = Helped.Stolen ? Helped.Stolen == &Task
                                         : Graph.executorOf(Helped.Of) == &Pool;
    const bool IsInTime = Helped.Time < Waited.Time ||
                          (Helped.Scope && Helped.Scope->contains(Waited.Site));
    return CanTakeIt && Helped.Time > Since && IsInTime;
  });
}

bool wasLeftEarlier(const TaskGraph &Graph, const Activation &Task,
                    const Wait &Waited) {
  const Activation &Waiter = *Waited.By;
  const Executor *Pool = Graph.executorOf(Task);
  if (!Pool || !Pool->IsFifo ||
      (Task.Options | Waiter.Options) & models::Unordered ||
      !Graph.runsOn(Waiter, *Pool))
    return false;
  const auto First = find_if(Waiter.Children, [&](const Activation *Child) {
    return Child->Signature == Task.Signature &&
           !Graph.areExclusive(Child->Submitted.Assumed, Waited.Assumed);
  });
  if (First == Waiter.Children.end() || (*First)->Submitted.Time < Waited.Time)
    return false;
  // A loop around both may come to the same object again, unless it is one of
  // many.
  const Context *Both = (*First)->Start;
  while (Both && !Both->contains(Waited.Site))
    Both = Both->Parent;
  const Cell *Own = Both ? Both->Receiver : nullptr;
  const Context *Making = Own ? Own->Root->Made->InnerLoop : nullptr;
  return Both &&
         (!Waiter.Start->contains(Both->InnerLoop) || (Own && Own->IsSummary) ||
          (Making && !Making->contains(Both)));
}

bool StartedTasks::includes(const Activation &Task, const Executor &Pool,
                            ArrayRef<const Wait *> Waits) const {
  // With no wait, it is a question of the submit alone.
  const auto HasStartedBy = [&](const Wait *Waited) {
    const auto [Entry, IsNew] = Known.try_emplace({&Task, &Pool, Waited});
    if (IsNew)
      Entry->second = Waited ? Graph.startsBefore(Task, *Waited->By) ||
                                   wasSeenRunning(Graph, Task, *Waited) ||
                                   isRunByWaiter(Graph, Task, Pool, *Waited)
                             : wasGivenAThread(Graph, Task, Pool);
    return Entry->second;
  };
  return HasStartedBy(nullptr) || any_of(Waits, HasStartedBy);
}

} // namespace pooltidy
