//===- Leaks.cpp - Tasks that keep a connection ---------------------------===//
//
// A thread's tally at the end of a task, or of one turn of a loop, depends on
// the branches that it took. A leak is a branch after which the tally cannot
// come back to where it began.
//
//===----------------------------------------------------------------------===//

#include "graph/Demands.h"
#include "graph/Operations.h"

using namespace llvm;

namespace pooltidy {

namespace {

class LeakFinder {
public:
  LeakFinder(const TaskGraph &Graph, const AcquireTable &Acquires,
             const ResourcePool &Pool, ArrayRef<const Context *> Filling,
             const Activation &Task)
      : Graph(Graph), Make(Graph.Make), Acquires(Acquires), Pool(Pool),
        Filling(Filling), Task(Task), Own(Graph, Acquires, Pool, Task) {}

  /// At most one for each connection that the task takes.
  SmallVector<Leak, 1> run() const {
    if (Own.acquires().empty() ||
        Task.isBlindBetween(Own.acquires().front()->Time, Activation::Never))
      return {};
    const Round Whole{nullptr, Own.acquires().front(), Own.heldOnExit()};
    // With no user that returns it, it may be a count of something else.
    if (Task.Parent && Own.fewest(Whole.Gain) > 0 && !Pool.Demands.empty()) {
      if (!isLoss(Whole, nullptr))
        return {};
      return {{Own.acquires().back(), nullptr}};
    }
    SmallVector<Leak, 1> Found;
    for (const bool MustDecide : {true, false})
      for (const Choice &Each : Task.Choices)
        if (const Wait *Taken = acquireBefore(Each);
            Taken &&
            !is_contained(map_range(Found, std::mem_fn(&Leak::Taken)), Taken) &&
            loses(Each, *Taken, MustDecide, /*IsFirst=*/Found.empty()))
          Found.push_back({Taken, &Each});
    return Found;
  }

private:
  /// What is repeated: one turn of a loop, a call, or else the whole task.
  struct Round {
    Context *Scope;
    const Wait *First;
    /// How many more it holds at its end.
    Term Gain;
  };

  /// Whether one way from \p Made keeps what was \p Taken. Unless the choice
  /// \p MustDecide that, both may, in a call that should return it.
  bool loses(const Choice &Made, const Wait &Taken, bool MustDecide,
             bool IsFirst) const {
    if (!isUsers(Made, Taken) || isReturnedBy(Made, Taken))
      return false;
    for (const Round &Span : roundsAround(Made, Taken)) {
      // One leak shows in all the rounds around it, whatever else they take.
      if ((!IsFirst && Span.First != &Taken) ||
          (!MustDecide && (Span.First != &Taken || !isConfined(Span.Scope) ||
                           Span.Scope->Callee != Made.Site->In)))
        continue;
      for (Term Fact : {Made.Test, Make.negate(Made.Test)})
        if (keepsOne(Span, Made, Fact) &&
            (!MustDecide || givesBack(Span, Made, Make.negate(Fact))) &&
            isLoss(Span, Fact))
          return true;
    }
    return false;
  }

  /// What a call does not return, its caller cannot pass on.
  static bool isConfined(const Context *Scope) {
    const Function *Called = Scope ? Scope->Callee : nullptr;
    return Called && !Called->is(facts::Callee::Constructor) &&
           (!Called->result().Of || isFlag(Called->result().Of));
  }

  SmallVector<Round, 2> roundsAround(const Choice &Made,
                                     const Wait &Taken) const {
    SmallVector<Round, 2> Rounds;
    for (Context *Loop = Made.Site->InnerLoop; Task.Start->contains(Loop);
         Loop = Loop->Parent->InnerLoop)
      if (Loop->contains(Taken.Site) && Loop != Taken.Tested &&
          !mayKeepForLater(*Loop, Made, Taken))
        Rounds.push_back({Loop, firstAcquireIn(*Loop), Own.gainIn(*Loop)});
    for (const LeaseScope &Call : Task.LeaseScopes)
      if (Call.Site->contains(Made.Site) && Call.Site->contains(Taken.Site) &&
          isOnlyReturnedIn(Call)) {
        const Wait *First = firstAcquireIn(*Call.Site);
        Rounds.push_back(
            {Call.Site, First,
             Make.subtract(Own.held(Call.PerThread), Own.heldAt(*First))});
      }
    // A task is one turn of its worker's loop.
    if (!Task.On || none_of(Task.On->Consumers, [&](const Consumer &Worker) {
          return remembers(*Worker.Scope, Made, Taken);
        }))
      Rounds.push_back({nullptr, Own.acquires().front(), Own.heldOnExit()});
    return Rounds;
  }

  const Wait *firstAcquireIn(const Context &Scope) const {
    return *find_if(Own.acquires(), [&](const Wait *Each) {
      return Scope.contains(Each->Site);
    });
  }

  /// Whether \p Call should give back, as it does on some path or as other
  /// users do, and its caller does not after it.
  bool isOnlyReturnedIn(const LeaseScope &Call) const {
    const auto IsLater = [&](const Write &Each) {
      const Wait *Last = acquireBefore({.Time = Each.Time});
      return Each.By == &Task && Each.Time > Call.Time && Last &&
             Last->Time < Call.Time;
    };
    return !Own.anyRelease(IsLater) &&
           ((isConfined(Call.Site) && !Pool.Demands.empty()) ||
            Own.anyRelease([&](const Write &Each) {
              return Call.Site->contains(Each.Site);
            }));
  }

  /// Whether the taking or the choice depends on what an earlier turn of \p
  /// Loop left in a variable, other than its index.
  bool remembers(const Context &Loop, const Choice &Made,
                 const Wait &Taken) const {
    SmallVector<Term, 4> Tests =
        factsSince(Taken.Assumed, Task.Submitted.Assumed);
    Tests.push_back(Made.Test);
    bool Found = false;
    for (Term Test : Tests)
      forEachSymbol(Test, [&](Term Symbol) {
        Found |= Symbol->is(Node::Carried) && Symbol->context() == &Loop &&
                 !Symbol->is(Node::AnotherTurn) &&
                 !is_contained(Loop.Facts->Rising, Symbol);
      });
    return Found;
  }

  /// Whether a later turn of \p Loop, or the code after it, may give back what
  /// one turn keeps.
  bool mayKeepForLater(const Context &Loop, const Choice &Made,
                       const Wait &Taken) const {
    return remembers(Loop, Made, Taken) ||
           Own.anyRelease([&](const Write &Each) {
             return Each.By == &Task && Each.Time > Made.Time &&
                    !Loop.contains(Each.Site);
           });
  }

  /// Whether what \p Span keeps where \p Fact holds can empty the pool.
  bool isLoss(const Round &Span, Term Fact) const {
    return boundsOf(Span.Gain).isFinite() && canDrain(Span) &&
           !isHandedOn(Span, Fact) && !isReturnedByOthers();
  }

  /// Whether it can be run as often as the pool has connections.
  bool canDrain(const Round &Span) const {
    Term Runs = Graph.instances(
        {Span.Scope ? Span.Scope : Task.Start, 0, Task.Submitted.Assumed},
        *Pool.Place);
    for (const Context *Loop = Task.Start->InnerLoop; Loop;
         Loop = Loop->Parent->InnerLoop)
      if (!Loop->At && !Loop->contains(Pool.Place->Root->Made))
        return true;
    // An accept that starts the next one is a loop too.
    if (any_of(Graph.activations(), [&](const Activation *Cut) {
          return Cut->Repeats && Cut->Repeats->Start->contains(Task.Start) &&
                 !Cut->Repeats->Start->contains(Pool.Place->Root->Made);
        }))
      return true;
    return Runs != Make.One && !exceeds(Make, Pool.Capacity.Count, Runs);
  }

  /// Whether some thread, once the pool is filled, returns what it never took.
  bool isReturnedByOthers() const {
    return Own.anyRelease([&](const Write &Release) {
      for (const Activation *Child = &Task; Child->Parent;
           Child = Child->Parent)
        if (Child->Parent == Release.By && Release.Time < Child->Submitted.Time)
          return false;
      const Account Theirs(Graph, Acquires, Pool, *Release.By);
      return Theirs.acquires().empty() ||
             Release.Time < Theirs.acquires().front()->Time;
    });
  }

  const Wait *acquireBefore(const Event &Later) const {
    const auto Earlier = reverse(Own.acquires());
    const auto Found = find_if(
        Earlier, [&](const Wait *Each) { return Each->Time < Later.Time; });
    return Found == Earlier.end() ? nullptr : *Found;
  }

  /// Whether \p Site is in the code that takes, or in that which returns, and
  /// not in the code that uses both.
  bool isInPool(const Context *Site, bool OrTaking = true) const {
    while (Site->Parent && Site->What != Context::Start &&
           (Site->What != Context::Call || Site->Callee->IsModel))
      Site = Site->Parent;
    const bool Takes = any_of(Own.acquires(), [&](const Wait *Each) {
      return Site->contains(Each->Site);
    });
    return (OrTaking || !Takes) &&
           Takes != Own.anyRelease([&](const Write &Each) {
             return Site->contains(Each.Site);
           });
  }

  /// Whether a guard may have returned what was \p Taken on the way to \p Made.
  bool isReturnedBy(const Choice &Made, const Wait &Taken) const {
    return Own.anyRelease([&](const Write &Each) {
      return Each.By == &Task && Taken.Time < Each.Time &&
             Each.Time < Made.Time && isInDestructor(Each.Site) &&
             !areExclusive(Each.Assumed, Made.Assumed);
    });
  }

  /// Whether \p Site is in the code that makes the connections.
  bool isInFilling(const Context *Site) const {
    return any_of(Filling,
                  [&](const Context *Each) { return Each->contains(Site); });
  }

  /// Whether the test is the user's, and not of what the pool has handed out.
  bool isUsers(const Choice &Made, const Wait &Taken) const {
    const Context *Taking = Taken.Site;
    while (!Taking->Parent->contains(Made.Site))
      Taking = Taking->Parent;
    bool IsPools = false;
    forEachSymbol(Made.Test, [&](Term Symbol) {
      const Cell *Read = dyn_cast_if_present<Cell *>(Symbol->Subject);
      IsPools |= Read ? Pool.Place->contains(Read) ||
                            (Read->Root->Kind == Object::Automatic
                                 ? Taking->contains(Read->Root->Made)
                                 : isInFilling(Read->Root->Made))
                      : Taking->contains(Symbol->context()) ||
                            isInFilling(Symbol->context());
    });
    return !IsPools && !isInDestructor(Made.Site) &&
           !isInPool(Made.Site, /*OrTaking=*/false);
  }

  /// Whether \p Span ends with one more where \p Fact holds, if it got one.
  bool keepsOne(const Round &Span, const Choice &Made, Term Fact) const {
    const auto There = [&](Term Held) {
      return Make.rewrite(simplify(Make, Held, Made.Assumed),
                          Node::HasCondition, [&](Term Part) {
                            return Part == withoutNot(Fact)
                                       ? Make.integer(Part == Fact)
                                       : nullptr;
                          });
    };
    Term Kept = There(Span.Gain);
    Term Got =
        There(Make.subtract(Own.held(Made.PerThread), Own.heldAt(*Span.First)));
    return Own.fewest(Kept) > 0 || (Kept == Got && boundsOf(Got).High > 0);
  }

  /// Whether the other way from \p Made is sound: it keeps nothing, or it
  /// returns what it took and leaves the loop.
  bool givesBack(const Round &Span, const Choice &Made, Term Fact) const {
    if (!keepsOne(Span, Made, Fact))
      return true;
    const Context *Loop = Made.Site->InnerLoop;
    const bool EndsLoop =
        Task.Start->contains(Loop) &&
        simplify(Make, Fact, Loop->Facts->Continues) == Make.Zero;
    return EndsLoop && Loop == Span.Scope &&
           Own.anyRelease([&](const Write &Each) {
             return Loop->contains(Each.Site) &&
                    simplify(Make, Fact, Each.Assumed) == Make.One;
           });
  }

  /// Whether the task may store it, or pass it on, where \p Fact holds.
  bool isHandedOn(const Round &Span, Term Fact) const {
    const auto IsOnPath = [&](const Event &Each) {
      return Each.Time > Own.acquires().front()->Time &&
             (!isConfined(Span.Scope) || Span.Scope->contains(Each.Site)) &&
             (!Fact || simplify(Make, Fact, Each.Assumed) != Make.Zero);
    };
    return any_of(Task.HandOvers,
                  [&](const Event &Each) {
                    return IsOnPath(Each) && !isInPool(Each.Site);
                  }) ||
           any_of(Task.Children,
                  [&](const Activation *Child) {
                    // A message that holds the lease is among the hand-overs.
                    return (Child->HasRun || Child->IsRedundant ||
                            Child->Repeats) &&
                           !(Child->On && Child->On->HoldsData) &&
                           IsOnPath(Child->Submitted);
                  }) ||
           any_of(Task.Suspensions, IsOnPath);
  }

  const TaskGraph &Graph;
  Terms &Make;
  const AcquireTable &Acquires;
  const ResourcePool &Pool;
  const ArrayRef<const Context *> Filling;
  const Activation &Task;
  const Account Own;
};

} // namespace

void findLeaks(const TaskGraph &Graph, const AcquireTable &Acquires,
               ResourcePool &Pool) {
  if (!Pool.IsEstablished)
    return;
  // The connections are made in its constructor, or in a loop of its own.
  SmallSetVector<const Context *, 2> Filling;
  if (Pool.Place->Built)
    Filling.insert(Pool.Place->Built);
  for (const ResourcePool::Count Count : Pool.Counts)
    for (const Write &Each : Graph.W.writesTo(*Count.Place))
      if (const Context *Loop = Each.Site->InnerLoop;
          isStep(Each, Count.Direction) && Loop && Loop->At &&
          Loop->In->owner() == Pool.Place->Holds)
        Filling.insert(Loop);
  for (const Activation *Task : Graph.W.Activations)
    append_range(
        Pool.Leaks,
        LeakFinder(Graph, Acquires, Pool, Filling.getArrayRef(), *Task).run());
}

} // namespace pooltidy
