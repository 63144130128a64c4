//===- Starvation.cpp - Which waits can never end -------------------------===//

#include "graph/Starvation.h"
#include "models/Compiler.h"
#include "solve/Solver.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace llvm;

namespace pooltidy {

/// The path to a wait without the wait's own test, which fails once it is over.
static const Path *pathInto(const Wait &Waited) {
  const Path *Entry = Waited.Assumed;
  while (Entry && is_contained(Waited.Guards, Entry->Fact))
    Entry = Entry->Before;
  return Entry;
}

/// Follows one task's wait through those that could end it.
class Starvation::Search {
public:
  /// No chain means that it is stuck only because the waiter is.
  using Verdict = std::optional<Stall>;

  explicit Search(const Starvation &Outer)
      : Graph(Outer.Graph), W(Graph.W), Make(Graph.Make), Full(Outer.Full) {}

  Verdict judge(const Wait &Waited) {
    if (Waited.What == Wait::Endless ||
        (Waited.What == Wait::Polls && Waited.HasInnerWait) ||
        Open.size() > 8 || --Effort < 0 ||
        isLeftToTasks(W, *Waited.By, Waited.Site))
      return std::nullopt;
    Open.push_back(&Waited);
    Verdict Found = Waited.Drained ? judgeDrain(Waited) : judgeGuards(Waited);
    Open.pop_back();
    return Found;
  }

private:
  static bool hasCause(const Verdict &Found) {
    return Found && !Found->Chain.empty();
  }

  Verdict because(Stall::Cause Why, const Activation *Awaited) const {
    return Stall{Why, {{Open.back(), Awaited}}};
  }

  /// Combines ways to end a wait of which all are needed, or any will do.
  template <class Range, class Judge>
  static Verdict combine(Range &&Ways, bool NeedsAll, Judge JudgeOne) {
    Verdict Found = NeedsAll ? std::nullopt : Verdict(Stall{});
    for (const auto &Way : Ways) {
      Verdict One = JudgeOne(Way);
      if (!One && !NeedsAll)
        return std::nullopt;
      if (One &&
          (!hasCause(Found) || (One->Why == Stall::Itself && hasCause(One))))
        Found = std::move(One);
    }
    return Found;
  }

  const Wait *openWaitOn(const Executor &Pool) const {
    const auto *Found = find_if(
        Open, [&](const Wait *Each) { return Graph.runsOn(*Each->By, Pool); });
    return Found == Open.end() ? nullptr : *Found;
  }

  Verdict judgeDrain(const Wait &Waited) {
    const Executor *Pool = Graph.executorOf(Waited.Drained);
    if (!Pool || is_contained(Pool->Workers, Waited.By))
      return std::nullopt;
    if (const Wait *Inside = Pool->IsOneOfMany ? nullptr : openWaitOn(*Pool))
      return because(Stall::Itself, Inside->By);
    return combine(Pool->Tasks, true, [&](const Activation *Task) {
      return Task->Parent == Waited.By && Task->Submitted.Time > Waited.Time
                 ? std::nullopt
                 : judgeReaching(*Task, {nullptr, Activation::Never, nullptr});
    });
  }

  Verdict judgeGuards(const Wait &Waited) {
    if (Waited.Conditions.empty() || isSatisfied(Waited))
      return std::nullopt;
    if (const Activation *Next = submitAfter(W, Waited))
      return judgeSubmit(Waited, *Next);
    return combine(Waited.Guards, false,
                   [&](Term Guard) { return judgeTest(Waited, Guard); });
  }

  /// The thread's own earlier work has already made the wait unnecessary, and
  /// nobody else will undo that.
  bool isSatisfied(const Wait &Waited) const {
    return any_of(Waited.Conditions, [&](const Condition &Each) {
      return is_contained(Waited.Guards, Each.Test) &&
             Make.ownView(Each.Test) == Make.Zero &&
             all_of(writesTo(W, Each.cell()),
                    [&](const Write &Other) {
                      return Other.By == Waited.By ||
                             is_contained(Each.Releases, &Other) ||
                             Waited.By->descendsFrom(Other.By);
                    }) &&
             !isRepeatedFor(*Waited.By, *Each.cell().Root) &&
             none_of(Each.Releases, [&](const Write *Own) {
               return Own->By == Waited.By && Own->Time > Waited.Time;
             });
    });
  }

  Verdict judgeSubmit(const Wait &Waited, const Activation &Next) {
    const Executor *Pool = Graph.executorOf(Next);
    if (!Pool || !openWaitOn(*Pool) || !Pool->canStarve())
      return std::nullopt;
    for (const Condition &Each : Waited.Conditions) {
      Term Room =
          stepAfter(W, Waited, Each)
              ? Graph.headroomOf(Each, Each.Direction ? Each.Direction : -1)
              : nullptr;
      if (!Room)
        continue;
      // The headroom was measured with the waiter's own item counted in.
      const bool CountsRunning =
          Each.cell().Field != W.All.Size &&
          none_of(Each.Releases, [&](const Write *Taken) {
            return Taken->By == Waited.By && Taken->Time < Waited.Time &&
                   Taken->Step && signOf(Taken->Step) < 0;
          });
      Term Limit =
          Graph
              .sizeOf({Make.add(Room, Make.onEntry(Make.ownView(Each.Read)),
                                Each.Direction > 0 ? 0 : 1)})
              .Count;
      Term Outstanding = Graph.peakOn(*Pool, [&](const Activation &) {
        return Weight{Make.One, Activation::Never, nullptr, true};
      });
      if (isAtLeast(Make,
                    CountsRunning ? Limit
                                  : Make.add(Limit, Pool->Threads.Count),
                    Outstanding) ||
          !(Full.contains(Pool) || (CountsRunning && Limit == Make.One)))
        return std::nullopt;
      return because(Stall::FullQueue, &Next);
    }
    return std::nullopt;
  }

  Verdict judgeTest(const Wait &Waited, Term Test) {
    const bool IsDenied = Test->is(Node::Not);
    if (Term Inner = IsDenied ? (*Test)[0] : Test; Inner->is(Node::And))
      return combine(Inner->Operands, IsDenied, [&](Term Part) {
        Term Each = IsDenied ? Make.negate(Part) : Part;
        return Each->has(Node::HasShared) ? judgeTest(Waited, Each)
               : IsDenied                 ? std::nullopt
                                          : Verdict(Stall{});
      });
    return combine(make_filter_range(Waited.Conditions,
                                     [&](const Condition &Each) {
                                       return Each.Test == Test;
                                     }),
                   false, [&](const Condition &Each) {
                     return judgeCondition(Waited, Each);
                   });
  }

  Verdict judgeCondition(const Wait &Waited, const Condition &Awaited) {
    if (Awaited.cell().Log && Awaited.cell().Log->Overflowed)
      return std::nullopt;
    const Activation &Waiter = *Waited.By;
    const bool Takes = stepAfter(W, Waited, Awaited);
    bool IsResource = false;
    Verdict Found = combine(
        Awaited.Releases, Awaited.NeedsAll,
        [&](const Write *Release) -> Verdict {
          if (Release->By == &Waiter) {
            IsResource |= Takes && Release->Time > Waited.Time;
            return judgeOwnRelease(Waited, Awaited, *Release);
          }
          // A count that is used again does not yet include the later tasks.
          if (Awaited.NeedsAll && Release->By->Parent == &Waiter &&
              Release->By->Submitted.Time > Waited.Time)
            return std::nullopt;
          // Those that both signal and wait are parties to a barrier.
          if (any_of(Release->By->Waits, [&](const Wait &Theirs) {
                return Theirs.Time > Release->Time &&
                       Theirs.isOn(Awaited.cell());
              }))
            return std::nullopt;
          // What an ancestor did before the submit is already in the waiter's
          // view.
          for (const Activation *Child = &Waiter; Child->Parent;
               Child = Child->Parent)
            if (Child->Parent == Release->By &&
                Release->Time < Child->Submitted.Time &&
                Make.onEntry(Make.ownView(Awaited.Test)) == Make.One)
              return Awaited.NeedsAll ? std::nullopt : Verdict(Stall{});
          return judgeReaching(
              *Release->By, {Release->Site, Release->Time, Release->Assumed});
        });
    if (hasCause(Found) && Found->Chain.size() == 1)
      Found->NeedsAll = Awaited.NeedsAll;
    return IsResource ? std::nullopt : Found;
  }

  Verdict judgeOwnRelease(const Wait &Waited, const Condition &Awaited,
                          const Write &Own) {
    const Verdict NoHelp = Awaited.NeedsAll ? std::nullopt : Verdict(Stall{});
    const Activation &Waiter = *Waited.By;
    if (Waited.What == Wait::Polls && Waited.Site->contains(Own.Site))
      return std::nullopt;
    const bool IsOnThisPath = !areExclusive(Own.Assumed, Waited.Assumed);
    if (Own.Time > Waited.Time && IsOnThisPath) {
      const bool IsRaisedAgain =
          any_of(writesTo(W, Awaited.cell()), [&](const Write &Each) {
            return Each.By == &Waiter && Each.Time > Waited.Time &&
                   Each.Time < Own.Time;
          });
      const bool HasArrived = any_of(Awaited.Releases, [&](const Write *Each) {
        return Each->By == &Waiter && Each->Time < Waited.Time;
      });
      return Awaited.NeedsAll && Own.Step && !IsRaisedAgain && !HasArrived &&
                     Waiter.On && Awaited.cell().Root->Maker != &Waiter
                 ? because(Stall::Itself, &Waiter)
                 : NoHelp;
    }
    // Doing the work itself is no help on a path where it was queued instead.
    const bool IsInsteadOfQueuing =
        any_of(Awaited.Releases, [&](const Write *Other) {
          return Other->By->Parent == &Waiter &&
                 areExclusive(Other->By->Submitted.Assumed, Own.Assumed);
        });
    const bool IsUndone =
        IsOnThisPath && Make.ownView(Awaited.Test) == Make.One;
    return IsInsteadOfQueuing || IsUndone ? NoHelp : std::nullopt;
  }

  /// Whether \p Other is kept from getting as far as \p Point.
  Verdict judgeReaching(const Activation &Other, const Event &Point) {
    for (const Wait *Each : Open)
      if (Each->By == &Other)
        return Each->Time < Point.Time ? Verdict(Stall{}) : std::nullopt;
    if (const Executor *Employer = Graph.employerOf(Other);
        Employer && Other.What == Activation::Thread) {
      const bool IsAfterWork = all_of(
          Employer->Queues.front()->Consumers, [&](const Consumer &Each) {
            return Each.By != &Other || Each.Time < Point.Time;
          });
      const Wait *Inside = IsAfterWork ? openWaitOn(*Employer) : nullptr;
      if (!Inside || !Point.Site || isInLoopOf(Other, Point))
        return std::nullopt;
      return Inside == Open.back() ? because(Stall::Itself, Inside->By)
                                   : Stall{};
    }
    Verdict Found;
    for (const Wait &Theirs : Other.Waits)
      if (Theirs.Time < Point.Time &&
          !areExclusive(pathInto(Theirs), Point.Assumed))
        if (Verdict Inner = hasCause(Found) ? std::nullopt : judge(Theirs))
          Found = std::move(Inner);
    if (hasCause(Found))
      Found->Chain.insert(Found->Chain.begin(), {Open.back(), &Other});

    const Executor *Pool = Graph.executorOf(Other);
    for (; Pool && !hasStarted(Other, *Pool); Pool = Pool->Host) {
      const bool IsOwnChild =
          Other.Parent == Open.back()->By && Graph.runsOn(*Other.Parent, *Pool);
      if (IsOwnChild && Pool->IsEstablished &&
          (Pool->IsOneOfMany
               ? Other.IsDealt && Pool->Threads.Count == Make.One
               : Pool->Strands || Other.Options & models::Strands))
        return because(Stall::Stranded, &Other);
      if (Full.contains(Pool) &&
          (!hasCause(Found) || Graph.runsOn(*Open.front()->By, *Pool)))
        return because(Stall::Queued, &Other);
    }
    if (hasCause(Found) || !Other.Parent || any_of(Open, [&](const Wait *Each) {
          return Each->By->descendsFrom(&Other);
        }))
      return Found;
    if (Verdict Unsent = judgeReaching(*Other.Parent, Other.Submitted))
      return Unsent;
    return Found;
  }

  /// A worker's writes between tasks are made by any worker that is free.
  static bool isInLoopOf(const Activation &Worker, const Event &Point) {
    return Point.Site->InnerLoop != Worker.Start->InnerLoop;
  }

  bool hasStarted(const Activation &Task, const Executor &Pool) const {
    return wasGivenAThread(Task, Pool) || any_of(Open, [&](const Wait *Each) {
             const Activation &Waiter = *Each->By;
             const uint32_t Since =
                 Task.Parent == &Waiter ? Task.Submitted.Time : 0;
             return Graph.startsBefore(Task, Waiter) ||
                    wasSeenRunning(Task, *Each) ||
                    (W.All.Options.Partial &&
                     Waiter.isBlindBetween(0, Each->Time)) ||
                    (Since && Waiter.isBlindBetween(Since, Each->Time) &&
                     Waiter.isBlindBetween(Each->Began, Each->Time)) ||
                    any_of(Waiter.Helps, [&](const Help &Helped) {
                      const Executor *Of = Graph.executorOf(Helped.Of);
                      return (Helped.Stolen ? Helped.Stolen == &Task
                                            : Of == &Pool) &&
                             Helped.Time > Since &&
                             (Helped.Time < Each->Time ||
                              (Helped.Scope &&
                               Helped.Scope->contains(Each->Site)));
                    });
           });
  }

  /// The waiter got here by seeing a flag that only \p Task has changed.
  bool wasSeenRunning(const Activation &Task, const Wait &Waited) const {
    return any_of(factsSince(Waited.Assumed, Waited.By->Submitted.Assumed),
                  [&](Term Fact) {
                    bool IsTheirs = false;
                    forEachSymbol(Fact, [&](Term Read) {
                      IsTheirs |= Read->is(Node::Shared) &&
                                  !Read->cell()->IsCounter &&
                                  any_of(writesTo(W, *Read->cell()),
                                         [&](const Write &Each) {
                                           return Each.By == &Task;
                                         });
                    });
                    return IsTheirs && Make.ownView(Fact) == Make.Zero;
                  });
  }

  /// It is queued only after a test that some worker is free.
  bool wasGivenAThread(const Activation &Task, const Executor &Pool) const {
    if (Task.Options & models::Rejects)
      return true;
    if (!Pool.canStarve())
      return !Pool.Strands && !(Task.Options & models::Strands) &&
             !Pool.IsOneOfMany;
    // Which of several executors it went to is not established.
    if (!Task.IsDealt &&
        any_of(Task.Parent->Children, [&](const Activation *Twin) {
          return Twin->Signature == Task.Signature &&
                 Graph.executorOf(*Twin) != &Pool &&
                 Graph.executorOf(Task) == &Pool && Twin->On &&
                 Twin->On->Place->Root == Task.On->Place->Root &&
                 Twin->On->Place->Field == Task.On->Place->Field &&
                 areExclusive(Twin->Submitted.Assumed, Task.Submitted.Assumed);
        }))
      return true;
    return any_of(
        factsSince(Task.Submitted.Assumed, Task.Parent->Submitted.Assumed),
        [&](Term Fact) { return showsFreeWorker(Fact, Task, Pool); });
  }

  bool showsFreeWorker(Term Fact, const Activation &Task,
                       const Executor &Pool) const {
    Term Denied = Fact->is(Node::Not) ? (*Fact)[0] : nullptr;
    if (Fact->is(Node::And))
      return any_of(Fact->Operands, [&](Term Part) {
        return showsFreeWorker(Part, Task, Pool);
      });
    if (Denied && Denied->is(Node::And))
      return all_of(Denied->Operands, [&](Term Part) {
        return showsFreeWorker(Make.negate(Part), Task, Pool);
      });
    Term Gap = Denied && Denied->is(Node::IsZero)
                   ? Make.subtract(Make.Zero, (*Denied)[0])
                   : asNegative(Make, Fact);
    return Gap && any_of(Linear(Gap).Parts, [&](auto Part) {
             auto [Read, Times] = Part;
             if (!Read->is(Node::Shared) || !Read->cell()->IsCounter ||
                 Read->cell()->Field == W.All.Size ||
                 none_of(writesTo(W, *Read->cell()),
                         [&](const Write &Each) {
                           return Graph.runsOn(*Each.By, Pool);
                         }) ||
                 // What only ever rises is a cursor, not a count of workers.
                 none_of(writesTo(W, *Read->cell()), [](const Write &Each) {
                   return !Each.Step || signOf(Each.Step) <= 0;
                 }))
               return false;
             // Fewer are busy than there are threads, or some are idle.
             if (Times > 0)
               return isAtLeast(Make, Pool.Threads.Count,
                                Graph.sizeOf({Make.subtract(Read, Gap)}).Count);
             return any_of(writesTo(W, *Read->cell()), [&](const Write &Each) {
               return Each.By == &Task && Each.Step && signOf(Each.Step) > 0;
             });
           });
  }

  const TaskGraph &Graph;
  World &W;
  Terms &Make;
  const DenseSet<const Executor *> &Full;
  SmallVector<const Wait *, 8> Open;
  int Effort = 400;
};

bool Starvation::canFill(const Executor &Pool) const {
  Terms &Make = Graph.Make;
  Term Stuck = Graph.peakOn(Pool, [&](const Activation &Task) -> Weight {
    const auto Found = ByTask.find(&Task);
    if (Found == ByTask.end())
      return {longLoopOf(Task) ? Make.One : nullptr, Activation::Never};
    // In order, a later task starts only after the one that this waits for.
    const Stall &Stalled = Found->second;
    const bool IsInOrder =
        Pool.IsFifo && !Stalled.NeedsAll && Stalled.Why == Stall::Queued &&
        !(Task.Options & models::Unordered) &&
        Graph.runsOn(*Stalled.awaited(), Pool) && !workLoopOf(Stalled);
    return {Make.One, Stalled.wait().Time,
            IsInOrder ? Stalled.awaited() : nullptr};
  });
  // A thread from outside that runs the work while it waits is one more.
  const bool IsHelped =
      any_of(Graph.W.Activations, [&](const Activation *Outside) {
        return !Outside->On && !Graph.employerOf(*Outside) &&
               any_of(Outside->Helps, [&](const Help &Each) {
                 return !Each.Stolen && Graph.executorOf(Each.Of) == &Pool &&
                        !isInDestructor(Each.Site) && !Each.Of->IsModelled;
               });
      });
  return Stuck != Make.Zero &&
         !isAtLeast(Make, Pool.Threads.Count,
                    Make.add(Stuck, Make.integer(!IsHelped)));
}

Starvation::Starvation(const TaskGraph &Graph) : Graph(Graph) {
  for (const Executor &Pool : Graph.Executors) {
    if (Pool.canStarve())
      Full.insert(&Pool);
    for (const Activation *Task : Pool.Tasks)
      if (const Wait *Loop = findLongLoop(*Task))
        LongLoops[Task] = Loop;
  }
  for (size_t Before = SIZE_MAX;
       Full.size() != std::exchange(Before, Full.size());) {
    ByTask.clear();
    for (const Activation *Task : Graph.W.Activations)
      for (const Wait &Each : Task->Waits)
        if (Graph.executorOf(*Task) && !ByTask.contains(Task))
          if (Search::Verdict Found = Search(*this).judge(Each);
              Found && !Found->Chain.empty())
            ByTask[Task] = std::move(*Found);
    for (const Executor &Pool : Graph.Executors)
      if (Full.contains(&Pool) && !canFill(Pool))
        Full.erase(&Pool);
  }
  for (const Activation *Task : Graph.W.Activations)
    if (const auto Found = ByTask.find(Task); Found != ByTask.end())
      Stalls.push_back(Found->second);
}

} // namespace pooltidy
