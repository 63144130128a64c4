//===- Barriers.cpp - Tasks that must all meet ----------------------------===//

#include "graph/Barriers.h"
#include "graph/Helping.h"
#include "graph/Operations.h"

using namespace llvm;

namespace pooltidy {

/// How many arrivals it takes, from none, to change \p Test.
static Term partiesIn(const TaskGraph &Graph, Term Test, Term Read,
                      int Direction) {
  Terms &Make = Graph.Make;
  Term Inner = withoutNot(Test);
  const int64_t Weight =
      Inner->is(Node::And) ? 0 : Linear((*Inner)[0]).coefficient(Read);
  if (std::abs(Weight) != 1)
    return nullptr;
  Term Tested = withStartOf(Make, (*Inner)[0], Read);
  const bool Falls = Weight * Direction < 0;
  Term Left = Make.multiply(Tested, Make.integer(Falls ? 1 : -1));
  const int Extra = (Inner->is(Node::IsNegative) && Falls) + 1;
  return Graph.sizeOf({Make.add(Left, Make.integer(Extra))}).Count;
}

/// The step that the waiter has made to \p Count on its way to \p Waited.
static const Write *arrivalOn(const TaskGraph &Graph, Cell &Count,
                              const Wait &Waited) {
  for (const Write &Each : Graph.W.writesTo(Count))
    if (Each.By == Waited.By && Each.Step && Each.Time < Waited.Time &&
        !areExclusive(Each.Assumed, Waited.Assumed))
      return &Each;
  return nullptr;
}

/// It waits on the count itself.
static std::optional<Meeting> meetingOnCount(const TaskGraph &Graph,
                                             const Wait &Waited,
                                             const Condition &Awaited) {
  if (!Awaited.cell().IsCounter || !Awaited.Direction ||
      !is_contained(Awaited.Releases, arrivalOn(Graph, Awaited.cell(), Waited)))
    return std::nullopt;
  if (Term Parties =
          partiesIn(Graph, Awaited.Test, Awaited.Read, Awaited.Direction))
    return Meeting{&Waited, &Awaited.cell(), Awaited.Direction, Parties};
  return std::nullopt;
}

/// It waits on a sign that the last to come gives, on a test of the count.
static std::optional<Meeting> meetingOnSign(const TaskGraph &Graph,
                                            const Wait &Waited,
                                            const Condition &Awaited) {
  const Cell &Pool = *Graph.executorOf(*Waited.By)->Place;
  std::optional<Meeting> Found;
  auto Consider = [&](Term Fact, Term Read) {
    if (!Read->is(Node::Shared) || Read->cell() == &Awaited.cell() ||
        Pool.contains(Read->cell()))
      return;
    // A mark that the waiters move up themselves is no number of parties.
    if (readsShared(Fact, [&](Cell &Other) {
          return &Other != Read->cell() &&
                 any_of(Graph.W.writesTo(Other), [&](const Write &Each) {
                   return Each.By == Waited.By && !Each.Step;
                 });
        }))
      return;
    if (const Write *Arrival = arrivalOn(Graph, *Read->cell(), Waited);
        Arrival && Arrival->Step->is(Node::Integer))
      if (Term Parties = partiesIn(Graph, Fact, Read, signOf(Arrival->Step));
          Parties && boundsOf(Parties).High > 1)
        Found = {&Waited, Read->cell(), signOf(Arrival->Step), Parties};
  };
  // A sign that the waiter takes back before it waits was for someone else.
  const auto IsTakenBack = [&](const Write &Sign) {
    return any_of(Graph.W.writesTo(Awaited.cell()), [&](const Write &Each) {
      return Each.By == Waited.By && Sign.Time < Each.Time &&
             Each.Time < Waited.Time && !is_contained(Awaited.Releases, &Each);
    });
  };
  for (const Write *Sign : Awaited.Releases)
    if (Sign->By == Waited.By && !IsTakenBack(*Sign))
      // The nearest test is the one that chose to give it, and the wait does
      // not lie behind that.
      for (const auto Facts = factsSince(Sign->Assumed, Waited.Assumed);
           Term Fact : reverse(Facts)) {
        forEachSymbol(Fact, [&](Term Read) { Consider(Fact, Read); });
        if (Found)
          return Found;
      }
  return std::nullopt;
}

static std::optional<Meeting> asMeeting(const TaskGraph &Graph,
                                        const Wait &Waited) {
  const bool Helps = any_of(Waited.By->Helps, [&](const Help &Helped) {
    return Helped.Time > Waited.Began;
  });
  // Whoever takes what it waited for is acquiring, and whoever moves the count
  // on is working, or taking its turn.
  const bool Takes = any_of(Waited.Conditions, [&](const Condition &Awaited) {
    const Write *Next = stepAfter(Graph.W, Waited, Awaited);
    return (Next && (Awaited.Direction ||
                     (Next->Time > Waited.Time &&
                      !areExclusive(Next->Assumed, pathInto(Waited))))) ||
           endsItself(Waited, Awaited) || takesTurn(Waited, Awaited) ||
           fillsEntriesToo(Waited, Awaited);
  });
  const bool WantsWork = any_of(Waited.Conditions, [&](const Condition &Each) {
    return Each.cell().Field == Graph.W.Size && Each.Test->is(Node::IsZero) &&
           Each.cell().Parent == Waited.By->On->Place->Parent;
  });
  if (Helps || Takes || WantsWork || Waited.HasInnerWait ||
      Waited.MayHaveNoLimit || submitAfter(Graph.W, Waited))
    return std::nullopt;
  for (const Condition &Awaited : Waited.Conditions) {
    // It waits for an item to come, or for its own key to go.
    if (Awaited.cell().Field == Graph.W.Size &&
        (Awaited.Test->is(Node::IsZero) ||
         any_of(Awaited.cell().Parent->Children, std::mem_fn(&Cell::IsKeyed))))
      continue;
    if (const auto Found = meetingOnCount(Graph, Waited, Awaited))
      return Found;
    if (const auto Found = meetingOnSign(Graph, Waited, Awaited))
      return Found;
  }
  return std::nullopt;
}

/// How many tasks must meet, if that can be more than \p Pool has threads.
static Term excessiveParties(const TaskGraph &Graph, const Executor &Pool,
                             ArrayRef<Meeting> Meetings) {
  Terms &Make = Graph.Make;
  const Meeting &First = Meetings.front();
  auto WaitOf = [&](const Activation &Task) -> const Wait * {
    for (const Meeting &Each : Meetings)
      if (Each.Waited->By == &Task)
        return Each.Waited;
    return nullptr;
  };
  Term Waiting = Graph.peak(*First.Arrivals, [&](const Activation &Task) {
    const Wait *Waited = WaitOf(Task);
    return Waited
               ? Weight{.Amount = Make.One, .At = Waited->Time, .Stays = Waited}
               : Weight{};
  });
  // Parties that need no thread of this pool for long, or that bring their own.
  Term Others = Graph.peak(*First.Arrivals, [&](const Activation &Each) {
    const bool Arrives = !WaitOf(Each) && isSteppedBy(Graph.W, *First.Arrivals,
                                                      Each, First.Direction);
    return Arrives ? Weight{Make.One, Activation::Never - 1} : Weight{};
  });
  Term Threads =
      Make.add(Make.max(Pool.Threads.Count, Make.One),
               Make.integer(isLentAThread(Graph, Pool, /*OrSteals=*/true)));
  Term Inside = Make.subtract(First.Parties, Others);
  const bool Fits = isAtLeast(Make, Threads, Waiting) ||
                    isAtLeast(Make, Threads, Inside) ||
                    isAtLeast(Make, Threads, First.Parties);
  const bool IsChosenElsewhere =
      Graph.isPartial() &&
      (Inside->has(Node::HasExternal) || Waiting->has(Node::HasExternal));
  if (Fits || IsChosenElsewhere || Waiting == Make.One || Inside == Make.One)
    return nullptr;
  return isAtLeast(Make, Inside, Waiting) || Inside->has(Node::HasUnknown)
             ? Waiting
             : Inside;
}

std::vector<CrowdedMeeting> findCrowdedMeetings(const TaskGraph &Graph,
                                                const Executor &Pool) {
  MapVector<const Cell *, SmallVector<Meeting, 2>> ByBarrier;
  for (const Activation *Task : Pool.Tasks)
    if (Pool.canStarve() && !Graph.callsUnseen(*Task))
      for (const Wait &Each : Task->Waits)
        if (const std::optional<Meeting> Found = asMeeting(Graph, Each))
          ByBarrier[Found->Arrivals].push_back(*Found);
  std::vector<CrowdedMeeting> Crowded;
  for (const auto &[Barrier, Meetings] : ByBarrier)
    if (Term Needed = excessiveParties(Graph, Pool, Meetings))
      Crowded.push_back({Meetings.front(), Needed});
  return Crowded;
}

} // namespace pooltidy
