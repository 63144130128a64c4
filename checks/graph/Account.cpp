//===- Account.cpp - What one thread holds of one pool --------------------===//

#include "graph/Account.h"

using namespace llvm;

namespace pooltidy {

SmallVector<const Cell *, 2> mutexesHeldAt(const Solution &Solved,
                                           const Wait &Waited) {
  SmallVector<const Cell *, 2> Held;
  for (const Locking *Each : Solved.locksHeld(Waited))
    if (!Each->isShared() && Each->Mutex->Root->Maker != Waited.By)
      Held.push_back(Each->Mutex);
  return Held;
}

/// \p Held with every condition in it at its worst, or at its best.
static Term extreme(Terms &Make, Term Held, bool IsHighest) {
  Linear Form(Held), Bound;
  Bound.Constant = Form.Constant;
  for (auto [Atom, Times] : Form.Parts)
    if (!Atom->isCondition())
      Bound.add(Atom, Times);
    else if ((Times > 0) == IsHighest)
      Bound.Constant += Times;
  return Make.sum(Bound);
}

Account::Account(const TaskGraph &Graph, const AcquireTable &All,
                 const ResourcePool &Pool, const Activation &By)
    : Graph(Graph), Make(Graph.Make), Pool(Pool), By(By) {
  if (const auto Found = All.find(&By); Found != All.end())
    OfAnyPool = Found->second;
  for (const Acquire &Each : OfAnyPool)
    if (Each.Pool == &Pool)
      Own.push_back(Each.Waited);
}

Term Account::held(const Store &In) const {
  // The thread that filled the pool starts from where it first took from it.
  const bool Filled = Pool.Place->Root->Maker == &By || !By.Parent;
  const Store &Start =
      Filled && !Own.empty() ? Own.front()->PerThread : By.PerThreadOnEntry;
  Term Sum = Make.Zero;
  for (const ResourcePool::Count Each :
       concat<const ResourcePool::Count>(Pool.Counts, Pool.Limits))
    Sum = Make.add(Sum,
                   Make.subtract(Graph.W.tallyIn(In, *Each.Place),
                                 Graph.W.tallyIn(Start, *Each.Place)),
                   -Each.Direction);
  return Sum;
}

int64_t Account::fewest(Term Held) const {
  return boundsOf(extreme(Make, Held, /*IsHighest=*/false)).Low;
}

Term Account::heldOnExit() const {
  return By.PerThreadOnExit
             ? simplify(Make, held(*By.PerThreadOnExit), By.AssumedOnExit)
             : Make.Zero;
}

Term Account::gainIn(const Context &Loop) const {
  Term Step = Make.Zero;
  for (const ResourcePool::Count Each : Pool.Counts)
    if (Term Added = Loop.Facts->Steps.lookup(roleOf(*Each.Place).Tally))
      Step = Make.add(Step, Added, -Each.Direction);
  return Step;
}

Term Account::room(const Wait &Waited, bool IgnoresNeed) const {
  Term Sum = Make.Zero;
  SmallPtrSet<const Cell *, 2> Seen;
  for (const Condition &Each : Waited.Conditions)
    if (const auto *Count = Pool.countFor(Each);
        Count && Seen.insert(Count->Place).second)
      if (Term Room = IgnoresNeed && Count->Direction > 0
                          ? atStart(Make, Each.Read)
                          : Graph.headroomOf(Each, Count->Direction))
        Sum = Make.add(Sum, Room);
  return Sum;
}

bool Account::holdsMoreAtEachLevel(const Context &Call, const Wait &Waited,
                                   Term Held) const {
  return Call.Recurs && any_of(OfAnyPool, [&](const Acquire &Each) {
           const Wait &Outer = *Each.Waited;
           return Outer.Time < Waited.Time && Call.contains(Outer.Site) &&
                  boundsOf(Make.subtract(Held, heldAt(Outer))).Low > 0;
         });
}

Term Account::mostHeld(const Wait &Waited) const {
  Term Most = simplify(Make, heldAt(Waited), Waited.Assumed);
  for (const Context *Loop = Waited.Site->InnerLoop;
       Loop && By.Start->contains(Loop); Loop = Loop->Parent->InnerLoop) {
    Term Step = gainIn(*Loop);
    if (Step->is(Node::Integer) && Step->Number > 0) {
      Term EarlierTurns =
          Make.subtract(Graph.tripsOf(*Loop, Waited.Assumed), Make.One);
      Most = Make.add(Most, Make.multiply(Step, EarlierTurns));
    }
  }
  // Such a recursion goes as deep as its data.
  for (const Context *Call = Waited.Site; Call && Call != By.Start;
       Call = Call->Parent)
    if (holdsMoreAtEachLevel(*Call, Waited, Most))
      return Make.add(Make.integer(std::max<int64_t>(1, boundsOf(Most).Low)),
                      anyNumber(Make, Call));
  return Graph.sizeOf({extreme(Make, Most, isExact())}).Count;
}

bool Account::anyRelease(function_ref<bool(const Write &)> Matches) const {
  return any_of(Pool.Counts, [&](const ResourcePool::Count &Count) {
    return any_of(Graph.W.writesTo(*Count.Place), [&](const Write &Each) {
      return isStep(Each, Count.Direction) && Matches(Each);
    });
  });
}

bool Account::givesAllBack() const {
  if (Own.empty() || Graph.callsUnseen(By))
    return false;
  const bool Releases = anyRelease([&](const Write &Step) {
    // The rest of a coroutine is another task.
    return (Step.By == &By ||
            (!By.Suspensions.empty() && Step.By->descendsFrom(&By))) &&
           Step.Time > Own.front()->Time;
  });
  // Many leases in a row can make the tally too intricate to keep.
  Term Kept = Make.rewrite(
      extreme(Make, heldOnExit(), /*IsHighest=*/false), Node::HasUnknown,
      [&](Term Part) {
        const bool IsLost = Part->is(Node::Unknown) && !Part->Subject;
        return IsLost ? Make.Zero : Part->isCondition() ? Part : nullptr;
      });
  return Releases &&
         boundsOf(extreme(Make, Kept, /*IsHighest=*/false)).High <= 0;
}

} // namespace pooltidy
