//===- Leaks.cpp - Tasks that keep a connection ---------------------------===//
//
// A thread's tally at its end depends on the branches that it took. A leak is a
// branch, in the user's own code, after which the tally cannot come back to 0.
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
             const ResourcePool &Pool, const Activation &Task)
      : Graph(Graph), Make(Graph.Make), Acquires(Acquires), Pool(Pool),
        Task(Task), Own(Graph, Acquires, Pool, Task) {}

  std::optional<Leak> run() const {
    if (Own.acquires().empty() || !Task.Parent || !Task.PerThreadOnExit ||
        Own.isExact() || !boundsOf(Own.heldOnExit()).isFinite() ||
        Task.isBlindBetween(Own.acquires().front()->Time, Activation::Never) ||
        !canDrain() || isReturnedByOthers())
      return std::nullopt;
    // With no user that returns it, it may be a count of something else.
    if (Own.fewest(Own.heldOnExit()) > 0)
      return Pool.Demands.empty() || isHandedOn(nullptr)
                 ? std::nullopt
                 : std::optional(Leak{Own.acquires().back(), nullptr});
    for (const Choice &Each : Task.Choices)
      if (const Wait *Taken = acquireBefore(Each);
          Taken && isUsers(Each, *Taken))
        for (Term Fact : {Each.Test, Make.negate(Each.Test)})
          if (keepsOne(Each, Fact) && !keepsOne(Each, Make.negate(Fact)) &&
              !isHandedOn(Fact))
            return Leak{Taken, &Each};
    return std::nullopt;
  }

private:
  bool anyRelease(function_ref<bool(const Write &)> Matches) const {
    return any_of(Pool.Counts, [&](const ResourcePool::Count &Count) {
      return any_of(Graph.W.writesTo(*Count.Place), [&](const Write &Each) {
        return isStep(Each, Count.Direction) && Matches(Each);
      });
    });
  }

  /// Whether it can be run as often as the pool has connections.
  bool canDrain() const {
    Term Runs = Graph.instances(Task.Submitted, *Pool.Place);
    for (const Context *Loop = Task.Start->InnerLoop; Loop;
         Loop = Loop->Parent->InnerLoop)
      if (!Loop->At && !Loop->contains(Pool.Place->Root->Made))
        return true;
    return Runs != Make.One && !exceeds(Make, Pool.Capacity.Count, Runs);
  }

  /// Whether some thread, once the pool is filled, returns what it never took.
  bool isReturnedByOthers() const {
    return anyRelease([&](const Write &Release) {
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
  bool isInPool(const Context *Site) const {
    while (Site->What != Context::Start &&
           (Site->What != Context::Call || Site->Callee->IsModel))
      Site = Site->Parent;
    const bool Takes = any_of(Own.acquires(), [&](const Wait *Each) {
      return Site->contains(Each->Site);
    });
    return Takes != anyRelease([&](const Write &Each) {
             return Site->contains(Each.Site);
           });
  }

  /// Whether the test is the user's, and not of what the pool has handed out.
  bool isUsers(const Choice &Made, const Wait &Taken) const {
    const Context *Taking = Taken.Site;
    while (!Taking->Parent->contains(Made.Site))
      Taking = Taking->Parent;
    bool IsPools = false;
    forEachSymbol(Made.Test, [&](Term Symbol) {
      const Cell *Read = dyn_cast_if_present<Cell *>(Symbol->Subject);
      IsPools |= Read ? Pool.Place->contains(Read)
                      : Taking->contains(Symbol->context()) ||
                            (Pool.Place->Built &&
                             Pool.Place->Built->contains(Symbol->context()));
    });
    return !IsPools && !isInDestructor(Made.Site) && !isInPool(Made.Site);
  }

  bool keepsOne(const Choice &Made, Term Fact) const {
    Term Kept = Make.rewrite(simplify(Make, Own.heldOnExit(), Made.Assumed),
                             Node::HasCondition, [&](Term Part) {
                               return Part == withoutNot(Fact)
                                          ? Make.integer(Part == Fact)
                                          : nullptr;
                             });
    return Own.fewest(Kept) > 0;
  }

  /// Whether the task may store it, or pass it on, where \p Fact holds.
  bool isHandedOn(Term Fact) const {
    const auto IsOnPath = [&](const Event &Each) {
      return Each.Time > Own.acquires().front()->Time &&
             (!Fact || simplify(Make, Fact, Each.Assumed) != Make.Zero);
    };
    return any_of(Task.HandOvers,
                  [&](const Event &Each) {
                    return IsOnPath(Each) && !isInPool(Each.Site);
                  }) ||
           any_of(Task.Children,
                  [&](const Activation *Child) {
                    return IsOnPath(Child->Submitted);
                  }) ||
           any_of(Task.Suspensions, IsOnPath);
  }

  const TaskGraph &Graph;
  Terms &Make;
  const AcquireTable &Acquires;
  const ResourcePool &Pool;
  const Activation &Task;
  const Account Own;
};

} // namespace

void findLeaks(const TaskGraph &Graph, const AcquireTable &Acquires,
               ResourcePool &Pool) {
  if (!Pool.IsEstablished)
    return;
  for (const Activation *Task : Graph.W.Activations)
    if (const auto Found = LeakFinder(Graph, Acquires, Pool, *Task).run())
      Pool.Leaks.push_back(*Found);
}

} // namespace pooltidy
