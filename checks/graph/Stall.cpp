//===- Stall.cpp - What keeps one wait from ending ------------------------===//

#include "graph/Stall.h"
#include "graph/Admission.h"
#include "graph/Awaited.h"
#include "graph/Leaving.h"
#include "graph/Locks.h"
#include "graph/Operations.h"
#include "graph/Started.h"
#include "models/Primitives.h"

using namespace llvm;

namespace pooltidy {

namespace {

/// None means that the wait can end. A stall with no chain means that this way
/// to end it is stuck, but only because the waiter is.
using Verdict = std::optional<Stall>;
constexpr std::nullopt_t CanEnd = std::nullopt;

class StallSearch {
public:
  StallSearch(const TaskGraph &Graph, const ExecutorSet &Full,
              const Locking *Held)
      : Graph(Graph), W(Graph.W), Make(Graph.Make), Full(Full), Held(Held) {}

  Verdict judge(const Wait &Waited) {
    const bool IsAroundWait = Waited.What == Wait::Polls && Waited.HasInnerWait;
    if (Waited.What == Wait::Endless || Waited.MayHaveNoLimit ||
        Waited.MayEndUnseen || (IsAroundWait && !Open.empty()) ||
        W.isLeftToTasks(*Waited.By, Waited.Site) || Ending.contains(&Waited))
      return CanEnd;
    // A chain through one line of one pool is followed as recursion is.
    if (count_if(Open, [&](const Wait *Other) {
          return Other->Site->At == Waited.Site->At &&
                 Other->By->On == Waited.By->On &&
                 Other->By->Signature == Waited.By->Signature;
        }) > 1)
      return CanEnd;

    if (Open.size() > bounds::Chain.Most)
      return giveUp(bounds::Chain);
    if (++Effort > bounds::Search.Most)
      return giveUp(bounds::Search);
    // One channel is not both full and empty.
    if (any_of(Open, [&](const Wait *Other) {
          return needsRoomFrom(Waited, *Other) || needsRoomFrom(*Other, Waited);
        }))
      return CanEnd;
    Open.push_back(&Waited);
    Verdict Found =
        Waited.Drained ? judgeDrain(Waited) : judgeGuards(purposeOf(Waited));
    Open.pop_back();
    // The wait inside speaks for a loop, unless the loop awaits its own task.
    if (IsAroundWait && Found &&
        (Found->Why != Stall::Itself || Found->Chain.size() != 1))
      Found = CanEnd;
    if (!Found)
      Ending.insert(&Waited);
    return Found;
  }

  static bool hasCause(const Verdict &Found) {
    return Found && !Found->Chain.empty();
  }

  const Bound *CutBy = nullptr;

private:
  Verdict giveUp(const Bound &Hit) {
    CutBy = &Hit;
    return CanEnd;
  }

  Verdict because(Stall::Cause Why, const Activation *Awaited) const {
    return Stall{Why, {{Open.back(), Awaited}}};
  }

  /// The verdict that leaves the answer to the other ways.
  static Verdict noSay(bool NeedsAll) {
    return NeedsAll ? CanEnd : Verdict(Stall{});
  }

  /// Combines ways to end a wait of which all are needed, or any will do.
  template <class Range, class Judge>
  static Verdict combine(Range &&Ways, bool NeedsAll, Judge JudgeOne) {
    Verdict Found = noSay(NeedsAll);
    for (const auto &Way : Ways) {
      Verdict One = JudgeOne(Way);
      if (!One && !NeedsAll)
        return CanEnd;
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

  static bool isSubmittedAfter(const Activation &Task, const Wait &Waited) {
    return Task.Parent == Waited.By && Task.Submitted.Time > Waited.Time;
  }

  Verdict judgeDrain(const Wait &Waited) {
    const Executor *Pool = Graph.executorOf(Waited.Drained);
    if (!Pool || is_contained(Pool->Workers, Waited.By))
      return CanEnd;
    if (const Wait *Inside = Pool->IsOneOfMany ? nullptr : openWaitOn(*Pool))
      return because(Stall::Itself, Inside->By);
    // All of its tasks are being judged already.
    if (any_of(drop_end(Open), [&](const Wait *Outer) {
          return Outer->Drained == Waited.Drained;
        }))
      return CanEnd;
    return judgeAllOf(*Pool, Waited);
  }

  Verdict judgeAllOf(const Executor &Pool, const Wait &Waited) {
    return combine(Pool.Tasks, /*NeedsAll=*/true, [&](const Activation *Task) {
      return isSubmittedAfter(*Task, Waited)
                 ? CanEnd
                 : judgeReaching(*Task, {.Time = Activation::Never},
                                 /*IsSubmitted=*/true);
    });
  }

  Verdict judgeGuards(const Wait &Waited) {
    if (Waited.Conditions.empty() ||
        any_of(Waited.Conditions, [&](const Condition &Each) {
          return isSatisfied(Graph, Waited, Each);
        }))
      return CanEnd;
    if (const Activation *Next = submitAfter(W, Waited))
      return judgeSubmit(Waited, *Next);
    return combine(Waited.Guards, /*NeedsAll=*/false,
                   [&](Term Guard) { return judgeTest(Waited, Guard); });
  }

  Verdict judgeSubmit(const Wait &Waited, const Activation &Next) {
    const Executor *Pool = Graph.executorOf(Next);
    if (!Pool || !(openWaitOn(*Pool) || (Held && Full.contains(Pool))) ||
        !Pool->canStarve() || all_of(Pool->Tasks, [&](const Activation *Each) {
          return isQueuedOnce(Graph, *Each);
        }))
      return CanEnd;
    for (const Condition &Each : Waited.Conditions) {
      if (!stepAfter(W, Waited, Each) || isLockAround(W, Each.cell(), Next))
        continue;
      if (Term Room =
              Graph.headroomOf(Each, Each.Direction ? Each.Direction : -1))
        return canRunOutOfRoom(Waited, Each, Room, *Pool)
                   ? because(Stall::FullQueue, &Next)
                   : CanEnd;
    }
    return CanEnd;
  }

  bool canRunOutOfRoom(const Wait &Waited, const Condition &Awaited, Term Room,
                       const Executor &Pool) const {
    // The headroom was measured with the waiter's own item counted in.
    const bool CountsRunning =
        Awaited.cell().Field != W.Size &&
        none_of(Awaited.Releases, [&](const Write *Taken) {
          return Taken->By == Waited.By && Taken->Time < Waited.Time &&
                 isStep(*Taken, -1);
        });
    Term Whole = Make.add(Room, atStart(Make, Awaited.Read),
                          Awaited.Direction > 0 ? 0 : 1);
    Term Limit = Graph.sizeOf({Whole}).Count;
    if (boundsOf(Limit).Low >= Unlimited)
      return false;
    Term Holds = CountsRunning ? Limit : Make.add(Limit, Pool.Threads.Count);
    return !isAtLeast(Make, Holds, Graph.mostOutstanding(Pool)) &&
           (Full.contains(&Pool) || (CountsRunning && Limit == Make.One));
  }

  Verdict judgeTest(const Wait &Waited, Term Test) {
    const bool IsDenied = Test->is(Node::Not);
    if (Term Inner = withoutNot(Test); Inner->is(Node::And))
      return combine(Inner->Operands, IsDenied, [&](Term Part) {
        Term Each = IsDenied ? Make.negate(Part) : Part;
        return Each->has(Node::HasShared) ? judgeTest(Waited, Each)
                                          : noSay(IsDenied);
      });
    auto OfThisTest =
        make_filter_range(Waited.Conditions, [&](const Condition &Each) {
          return Each.Test == Test;
        });
    return combine(OfThisTest, /*NeedsAll=*/false, [&](const Condition &Each) {
      return judgeCondition(Waited, Each);
    });
  }

  /// Whether a poll tries for what other takers give back, as for a lock for
  /// readers and writers. Its holders have begun.
  static bool isTriedFor(const Wait &Waited, const Condition &Awaited) {
    return Waited.Tries && any_of(Awaited.Releases, [&](const Write *Release) {
             return any_of(Release->By->Waits, [&](const Wait &Theirs) {
               return Theirs.Tries && Theirs.Time < Release->Time &&
                      Theirs.isOn(Awaited.cell());
             });
           });
  }

  Verdict judgeCondition(const Wait &Waited, const Condition &Awaited) {
    if (endsItself(Waited, Awaited) ||
        (!Held && fillsEntriesToo(Waited, Awaited)))
      return CanEnd;
    if (roleOf(Awaited.cell()).Log && roleOf(Awaited.cell()).Log->Overflowed)
      return giveUp(bounds::Writes);
    const bool Takes = stepAfter(W, Waited, Awaited);
    if (Takes ? hasRoomForAll(Graph, Awaited)
              : !Held && isOnlyBorrowed(Graph, Awaited))
      return CanEnd;
    for (const Write *Release : Awaited.Releases)
      if (mayBeDealtToWaiter(*Release->By, Waited))
        return because(Stall::Stranded, Release->By);
    if (isTriedFor(Waited, Awaited))
      return CanEnd;
    bool IsResource = false;
    // Room for one is made by any that takes one out.
    Verdict Found =
        combine(distinctReleases(Waited, Awaited), Awaited.NeedsAll && !Takes,
                [&](const Write *Release) {
                  if (Release->By != Waited.By)
                    return judgeRelease(Waited, Awaited, *Release);
                  IsResource |= Takes && Release->Time > Waited.Time;
                  return judgeOwnRelease(Waited, Awaited, *Release);
                });
    if (hasCause(Found) && Found->Chain.size() == 1)
      Found->NeedsAll = Awaited.NeedsAll;
    return IsResource ? CanEnd : Found;
  }

  Verdict judgeRelease(const Wait &Waited, const Condition &Awaited,
                       const Write &Release) {
    const Activation &Other = *Release.By;
    // A count that is used again does not yet include the later tasks.
    if ((Awaited.NeedsAll && isSubmittedAfter(Other, Waited)) ||
        wasLeftEarlier(Graph, Other, Waited))
      return CanEnd;
    // Of many like objects, each task has its own, and hands it to its child.
    const auto IsByChild = [&](const Write *Each) {
      return Each->By->Parent == Waited.By &&
             Each->By->Submitted.Time < Waited.Time;
    };
    const bool IsHandedOn = Awaited.cell().IsSummary &&
                            !Awaited.cell().IsCounter &&
                            any_of(Awaited.Releases, IsByChild);
    if (IsHandedOn && Other.On == Waited.By->On && !IsByChild(&Release))
      return noSay(Awaited.NeedsAll);
    // Those that both signal and wait are parties to a barrier.
    if (!IsHandedOn && any_of(Other.Waits, [&](const Wait &Theirs) {
          return Theirs.Time > Release.Time && Theirs.isOn(Awaited.cell());
        }))
      return CanEnd;
    // A count of users has nothing from one that has not begun.
    const auto CountsItself = [&](const Write &Each) {
      return Each.By == &Other && Each.Time < Release.Time &&
             isStep(Each, -signOf(Release.Step));
    };
    const Event Point{Release.Site, Release.Time, Release.Assumed};
    if (Held && Release.Step &&
        isPastLockWhenCounted(Graph, Release, Awaited, *Held))
      return CanEnd;
    if (Release.Step && !stepAfter(W, Waited, Awaited) &&
        !(Held && contender(Graph, Other, Point, *Open.front(), *Held)) &&
        ((isInDestructor(Release.Site) && !Other.descendsFrom(Waited.By) &&
          !Awaited.cell().Root->Maker) ||
         (Other.Children.empty() &&
          any_of(W.writesTo(Awaited.cell()), CountsItself))))
      return CanEnd;
    // What an ancestor did before the submit is already in the waiter's view.
    for (const Activation *Child = Waited.By; Child->Parent;
         Child = Child->Parent)
      if (Child->Parent == &Other && Release.Time < Child->Submitted.Time &&
          atStart(Make, Awaited.Test) == Make.One)
        return noSay(Awaited.NeedsAll);
    return judgeReaching(Other, Point);
  }

  Verdict judgeOwnRelease(const Wait &Waited, const Condition &Awaited,
                          const Write &Own) {
    const bool IsOnThisPath = !Graph.areExclusive(Own.Assumed, Waited.Assumed);
    if (Own.Time > Waited.Time && IsOnThisPath)
      return countsTheWaiter(Graph, Waited, Awaited, Own) ||
                     awaitsIdlePool(Graph, Waited, Awaited)
                 ? because(Stall::Itself, Waited.By)
                 : noSay(Awaited.NeedsAll);
    // Only a worker that is free takes from the queue that it waits to see
    // empty.
    if (const Executor *Pool = Graph.executorOf(*Waited.By);
        Pool && Awaited.NeedsAll &&
        Awaited.cell().Parent == Waited.By->On->Place->Parent &&
        Awaited.cell().Field == W.Size && Full.contains(Pool) &&
        Waited.By->Helps.empty() &&
        !isAtLeast(Make, Pool->Threads.Count, Graph.mostOutstanding(*Pool)))
      return because(Stall::Queued, Waited.By);
    // Before it made what it waits on, it ended the wait of an earlier
    // instance.
    if (const Object &Awaits = *Awaited.cell().Root;
        Awaits.Maker == Waited.By && Own.Time < Awaits.Birth)
      return CanEnd;
    // Doing the work itself is no help on a path where it was queued instead.
    const bool IsInsteadOfQueuing =
        any_of(Awaited.Releases, [&](const Write *Other) {
          return Other->By->Parent == Waited.By &&
                 Graph.areExclusive(Other->By->Submitted.Assumed, Own.Assumed);
        });
    const bool IsUndone =
        IsOnThisPath &&
        (atStart(Make, Awaited.Test) == Make.One ||
         any_of(W.writesTo(Awaited.cell()), [&](const Write &Each) {
           return Each.By == Waited.By && !Each.Step && Own.Time < Each.Time &&
                  Each.Time < Waited.Began &&
                  !is_contained(Awaited.Releases, &Each) &&
                  commonPrefix(Each.Assumed, Waited.Assumed) == Each.Assumed;
         }));
    return IsInsteadOfQueuing || IsUndone ? noSay(Awaited.NeedsAll) : CanEnd;
  }

  /// Whether \p Other is kept from getting as far as \p Point.
  Verdict judgeReaching(const Activation &Other, const Event &Point,
                        bool IsSubmitted = false) {
    for (const Wait *Each : Open)
      if (Each->By == &Other)
        return Each->Time < Point.Time ? Verdict(Stall{}) : CanEnd;
    if (const Executor *Employer = Graph.employerOf(Other);
        Employer && Other.What == Activation::Thread)
      return judgeWorker(Other, *Employer, Point);

    if (const Locking *Wanted =
            Held ? contender(Graph, Other, Point, *Open.front(), *Held)
                 : nullptr)
      return Stall{Stall::Locked, {{Open.back(), &Other}}, false, Wanted};
    Verdict Found = judgeWaitsBefore(Other, Point);
    for (const Executor *Pool = Graph.executorOf(Other); Pool;
         Pool = Pool->Host) {
      const bool IsStranded = isStranded(Other, *Pool);
      if ((!IsStranded && !Full.contains(Pool) && !Pool->Host) ||
          Started.includes(Other, *Pool, Open))
        break;
      if (IsStranded)
        return because(Stall::Stranded, &Other);
      if (Full.contains(Pool) &&
          (!hasCause(Found) || Graph.runsOn(*Open.front()->By, *Pool)))
        return because(Stall::Queued, &Other);
    }
    if (hasCause(Found) || IsSubmitted || !Other.Parent ||
        any_of(Open, [&](const Wait *Each) {
          return Each->By->descendsFrom(&Other);
        }))
      return Found;
    if (Verdict Unsent = judgeReaching(*Other.Parent, Other.Submitted))
      return Unsent;
    return Found;
  }

  Verdict judgeWorker(const Activation &Worker, const Executor &Employer,
                      const Event &Point) {
    if (isSeenLeaving(Graph, *Open.back(), Worker, Employer))
      return CanEnd;
    const bool IsAfterWork = all_of(Employer.Queues, [&](const Queue *Served) {
      return all_of(Served->Consumers, [&](const Consumer &Each) {
        return Each.By != &Worker || Each.Time < Point.Time;
      });
    });
    const Wait *Inside = IsAfterWork ? openWaitOn(Employer) : nullptr;
    // A worker ends only after all the tasks.
    if (Held && IsAfterWork && !Inside && Point.Site &&
        !hasHeardFrom(*Open.back(), Worker) &&
        Point.Site->InnerLoop == Worker.Start->InnerLoop)
      return judgeAllOf(Employer, *Open.back());
    // A worker's writes between tasks are made by any worker that is free.
    // If each submit starts one, the thread that is joined is an earlier one.
    if (!Inside || findsNoUser(W, *Inside) || !Point.Site ||
        !Employer.Threads.Count ||
        Point.Site->InnerLoop != Worker.Start->InnerLoop)
      return CanEnd;
    return Inside == Open.back() ? because(Stall::Itself, Inside->By) : Stall{};
  }

  Verdict judgeWaitsBefore(const Activation &Other, const Event &Point) {
    uint32_t Reached = 0;
    for (const Wait *Each : Open)
      Reached = std::max(Reached, Other.timeLeadingTo(*Each->By));
    Verdict Found;
    for (const Wait &Theirs : Other.Waits) {
      if (Theirs.Time < Reached || Theirs.Time >= Point.Time ||
          Graph.areExclusive(pathInto(Theirs), Point.Assumed))
        continue;
      if (Verdict Inner = judge(Theirs))
        Found = std::move(Inner);
      if (hasCause(Found)) {
        Found->Chain.insert(Found->Chain.begin(), {Open.back(), &Other});
        break;
      }
    }
    return Found;
  }

  /// Whether \p Task goes to one of several single threads by a number that no
  /// test has looked at, and the waiter's own is among them.
  bool mayBeDealtToWaiter(const Activation &Task, const Wait &Waited) const {
    const Executor *Pool = Graph.executorOf(Task);
    if (!Task.IsDealt || Task.Parent != Waited.By || !Pool ||
        !Pool->canStarve() || Pool->Threads.Count != Make.One ||
        !Graph.runsOn(*Waited.By, *Pool) || Started.includes(Task, *Pool, Open))
      return false;
    const auto IsTwin = [&](const Write *Each) {
      return Each->By->Signature == Task.Signature;
    };
    const auto CountsTurns = [](Term Fact) {
      return Fact->is(Node::IsNegative) && Fact->has(Node::HasCarried) &&
             !Fact->has(Node::HasShared | Node::HasInherited);
    };
    const auto IsElsewhere = [&](const Write *Each) {
      return !Graph.runsOn(*Each->By, *Pool);
    };
    return all_of(Waited.Conditions,
                  [&](const Condition &Each) {
                    return all_of(Each.Releases, IsTwin) &&
                           any_of(Each.Releases, IsElsewhere);
                  }) &&
           all_of(factsSince(pathInto(Waited), Waited.By->Submitted.Assumed),
                  CountsTurns);
  }

  /// Whether \p Task goes where some object was dealt before, which may be the
  /// waiter's own thread, and the waiter never does the work itself instead.
  static bool keepsDeal(const Activation &Task, const Wait &Waited) {
    const Trail *Step = Task.Route;
    while (Step && Step->What != Trail::Dealt)
      Step = Step->Before;
    return Step && none_of(Waited.Conditions, [&](const Condition &Each) {
             return is_contained(
                 map_range(Each.Releases, std::mem_fn(&Write::By)), Waited.By);
           });
  }

  /// Whether \p Task is the waiter's own child, and is stuck behind it.
  bool isStranded(const Activation &Task, const Executor &Pool) const {
    if (Task.Parent != Open.back()->By || !Graph.runsOn(*Task.Parent, Pool) ||
        !Pool.IsEstablished)
      return false;
    if (Pool.IsOneOfMany)
      return Pool.Threads.Count == Make.One &&
             (Task.IsDealt || keepsDeal(Task, *Open.back()));
    return Pool.Strands || Task.Options & models::Strands;
  }

  const TaskGraph &Graph;
  const Solution &W;
  Terms &Make;
  const ExecutorSet &Full;
  /// What the first waiter holds, if it is supposed to keep others out.
  const Locking *const Held;
  const StartedTasks Started{Graph};
  /// The waits being judged, from the first to the one in hand.
  SmallVector<const Wait *, 8> Open;
  /// Those that were found able to end.
  SmallPtrSet<const Wait *, 16> Ending;
  /// How many waits it has looked at.
  unsigned Effort = 0;
};

} // namespace

StallSearchResult findStall(const TaskGraph &Graph, const ExecutorSet &Full,
                            const Wait &Waited, const Locking *Held) {
  StallSearch Search(Graph, Full, Held);
  Verdict Found = Search.judge(Waited);
  if (StallSearch::hasCause(Found))
    return {std::move(Found)};
  return {CanEnd, Search.CutBy};
}

} // namespace pooltidy
