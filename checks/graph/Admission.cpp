//===- Admission.cpp - Tests that let only a few tasks through ------------===//

#include "graph/Admission.h"
#include "graph/Account.h"
#include "graph/Operations.h"

using namespace llvm;

namespace pooltidy {

/// The last write to \p Place on the way of \p Thread to \p Point, through its
/// submitters.
static const Write *lastWriteBefore(const Solution &Solved, Cell &Place,
                                    const Activation &Thread,
                                    const Event &Point) {
  const Event *Reached = &Point;
  for (const Activation *By = &Thread; By;
       Reached = &By->Submitted, By = By->Parent)
    for (const Write &Each : reverse(Solved.writesTo(Place)))
      if (Each.By == By && Each.Time < Reached->Time &&
          !areExclusive(Each.Assumed, Reached->Assumed))
        return &Each;
  return nullptr;
}

/// How many can pass \p Fact if each then makes \p Claim to what it \p Read.
static Term admittedBy(const TaskGraph &Graph, Term Fact, Term Read,
                       const Write &Claim, const Path *Reached) {
  Terms &Make = Graph.Make;
  // A write on a way that parts from this one, as for an error, claims nothing.
  if (any_of(factsSince(Claim.Assumed, Reached), [&](Term Other) {
        return !readsShared(
            Other, [&](const Cell &Tested) { return &Tested == Read->cell(); });
      }))
    return nullptr;
  if (!Claim.Step) {
    // A count that is reset comes back by itself.
    if (Read->cell()->IsCounter)
      return nullptr;
    Term Afterwards = Make.rewrite(Fact, Node::HasShared, [&](Term Part) {
      return Part == Read ? Claim.Stored : nullptr;
    });
    return Afterwards == Make.Zero ? Make.One : nullptr;
  }
  Term Gap = asNegative(Make, Fact);
  if (!Gap || !Claim.Step->equals(Linear(Gap).coefficient(Read)))
    return nullptr;
  Term Room = Make.subtract(Make.Zero, withStartOf(Make, Gap, Read));
  return Room->has(Node::HasShared | Node::HasCarried)
             ? nullptr
             : Graph.sizeOf({Room}).Count;
}

std::optional<Admission> admissionTo(const TaskGraph &Graph, const Wait &Waited,
                                     const Cell &Shared) {
  const auto IsCommon = [&](const Cell &Tested) {
    return !Tested.IsSummary && Tested.Root->Kind != Object::Opaque &&
           Graph.instances({Tested.Root->Made}, Shared) == Graph.Make.One;
  };
  const auto Held = mutexesHeldAt(Graph.W, Waited);
  // Those that queue for a mutex keep their threads too.
  if (any_of(Held,
             [](const Cell *Mutex) { return roleOf(*Mutex).IsQueuedFor; }))
    return std::nullopt;
  if (!Held.empty() && IsCommon(*Held.front()))
    return Admission{Held.front(), Graph.Make.One};

  // A pool's own tests decide how a task is queued, and a barrier's who is
  // last.
  const Cell &Pool = *Graph.executorOf(*Waited.By)->Place;
  std::optional<Admission> Found;
  for (Term Fact : factsSince(Waited.Assumed, nullptr))
    forEachSymbol(Fact, [&](Term Read) {
      if (Found || !Read->is(Node::Shared))
        return;
      Cell &Tested = *Read->cell();
      if (Waited.isOn(Tested) || Pool.contains(&Tested) || &Tested == &Shared ||
          Tested.Field == Graph.W.Size || !IsCommon(Tested))
        return;
      if (const Write *Claim =
              lastWriteBefore(Graph.W, Tested, *Waited.By, Waited))
        if (Term Most = admittedBy(Graph, Fact, Read, *Claim, Waited.Assumed))
          Found = {&Tested, Most};
    });
  return Found;
}

bool isQueuedOnce(const TaskGraph &Graph, const Activation &Task) {
  const auto IsClaimed = [&](Term Fact) {
    Term Read =
        withoutNot(Fact)->is(Node::IsZero) ? (*withoutNot(Fact))[0] : Fact;
    if (!Read->is(Node::Shared) || Read->cell()->IsCounter)
      return false;
    const Write *Claim =
        lastWriteBefore(Graph.W, *Read->cell(), *Task.Parent, Task.Submitted);
    return Claim &&
           admittedBy(Graph, Fact, Read, *Claim, Task.Submitted.Assumed) &&
           any_of(Graph.W.writesTo(*Read->cell()),
                  [&](const Write &Each) { return Each.By == &Task; });
  };
  return any_of(
      factsSince(Task.Submitted.Assumed, Task.Parent->Submitted.Assumed),
      IsClaimed);
}

/// The object that the user's code calls on its way to \p Site.
static const Cell *receiverAt(const Context *Site) {
  while (Site && !Site->isVisible())
    Site = Site->Parent;
  return Site ? Site->Receiver : nullptr;
}

/// How many earlier instances of \p Child can be outstanding, if \p Before
/// awaits one of them in the way that the end awaits the last.
static Term windowAt(const TaskGraph &Graph, const Wait &Before,
                     const Activation &Child, const Context &Loop) {
  Terms &Make = Graph.Make;
  const Cell *Handle = receiverAt(Before.Site),
             *Last = receiverAt(Child.JoinSite);
  const auto IsAnothers = [&](const Condition &Each) {
    return Each.cell().IsCounter ||
           any_of(Each.Releases,
                  [&](const Write *End) { return End->By != &Child; });
  };
  if (any_of(Before.Conditions, IsAnothers) || !Handle || !Last ||
      Handle->Holds != Last->Holds)
    return nullptr;
  if (Handle->Parent && Handle->Parent->Extent)
    return Handle->Parent->Extent;
  for (Term Fact : factsSince(Before.Assumed, Child.Submitted.Assumed))
    if (Term Gap = Fact->is(Node::IsZero) ? (*Fact)[0]
                                          : asNegative(Make, Make.negate(Fact));
        Gap && Gap->has(Node::HasCarried))
      return Make.subtract(Make.Zero, atStart(Make, Gap));
  const bool IsAlone = !Handle->Root->Container &&
                       Handle->Root->Kind != Object::Opaque &&
                       !Loop.contains(Handle->Root->Made);
  return IsAlone ? Make.One : nullptr;
}

Term gateBefore(const TaskGraph &Graph, const Activation &Child,
                const Context &Loop) {
  auto IsByChild = [&](const Write *Opens) { return Opens->By == &Child; };
  for (const Wait &Before : Child.Parent->Waits) {
    if (Before.Time >= Child.Submitted.Time || !Loop.contains(Before.Site))
      continue;
    if (Term Window = windowAt(Graph, Before, Child, Loop))
      return Window;
    for (const Condition &Each : Before.Conditions)
      if (Each.cell().IsCounter && Each.cell().Field != Graph.W.Size &&
          Each.Direction && any_of(Each.Releases, IsByChild) &&
          !isLockAround(Graph.W, Each.cell(), Child))
        return Graph.headroomOf(Each, Each.Direction);
  }
  return nullptr;
}

Term checkedCount(const TaskGraph &Graph, const Activation &Child, Term Trips) {
  Terms &Make = Graph.Make;
  Term Count = Graph.sizeOf({Trips}).Count;
  // A loop that turns only for what other threads have added has turned.
  if (Count == Make.Zero && Trips->has(Node::HasShared))
    return Make.One;
  const Executor *Pool = Graph.executorOf(Child);
  if (Term Threads = Pool ? Pool->Threads.Count : nullptr)
    for (Term Most : {Make.subtract(Threads, Make.One), Threads})
      if (simplify(Make, Make.less(Most, Trips), Child.Submitted.Assumed) ==
          Make.Zero)
        return isAtLeast(Make, Most, Count) ? Count : Make.min(Count, Most);
  return Count;
}

} // namespace pooltidy
