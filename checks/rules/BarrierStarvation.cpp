//===- BarrierStarvation.cpp - pool-barrier-starvation --------------------===//

#include "rules/Rules.h"

using namespace llvm;

namespace pooltidy {
namespace {

/// A wait at which a thread counts itself in, and stays until all have.
struct Meeting {
  const Wait *Waited;
  Cell *Arrivals;
  int Direction;
  Term Parties;
};

} // namespace

/// How many arrivals it takes, from none, to change \p Test.
static Term partiesIn(const TaskGraph &Graph, Term Test, Term Read,
                      int Direction) {
  Terms &Make = Graph.Make;
  Term Inner = Test->is(Node::Not) ? (*Test)[0] : Test;
  const int64_t Weight =
      Inner->is(Node::And) ? 0 : Linear((*Inner)[0]).coefficient(Read);
  if (std::abs(Weight) != 1)
    return nullptr;
  Term Tested = Make.rewrite((*Inner)[0], Node::HasShared, [&](Term Part) {
    return Part == Read ? Make.onEntry(Make.ownView(Read)) : nullptr;
  });
  const bool Falls = Weight * Direction < 0;
  Term Left = Make.multiply(Tested, Make.integer(Falls ? 1 : -1));
  const int Extra = (Inner->is(Node::IsNegative) && Falls) + 1;
  return Graph.sizeOf({Make.add(Left, Make.integer(Extra))}).Count;
}

static std::optional<Meeting> asMeeting(const TaskGraph &Graph,
                                        const Wait &Waited) {
  auto ArrivalOn = [&](Term Read) -> const Write * {
    for (const Write &Each : writesTo(Graph.W, *Read->cell()))
      if (Each.By == Waited.By && Each.Step && Each.Time < Waited.Time &&
          !areExclusive(Each.Assumed, Waited.Assumed))
        return &Each;
    return nullptr;
  };
  // Whoever takes what it waited for is acquiring, not meeting.
  if (any_of(Waited.Conditions, [&](const Condition &Awaited) {
        return Awaited.Direction && stepAfter(Graph.W, Waited, Awaited);
      }))
    return std::nullopt;
  for (const Condition &Awaited : Waited.Conditions) {
    // It waits on the count itself, or on a sign that the last to come gives.
    if (Awaited.cell().Field == Graph.W.All.Size &&
        Awaited.Test->is(Node::IsZero))
      continue;
    const Write *Arrival =
        Awaited.cell().IsCounter ? ArrivalOn(Awaited.Read) : nullptr;
    if (Arrival && is_contained(Awaited.Releases, Arrival) && Awaited.Direction)
      if (Term Parties =
              partiesIn(Graph, Awaited.Test, Awaited.Read, Awaited.Direction))
        return Meeting{&Waited, &Awaited.cell(), Awaited.Direction, Parties};
    for (const Write *Release : Awaited.Releases)
      for (Term Fact :
           factsSince(Release->Assumed, Waited.By->Submitted.Assumed)) {
        std::optional<Meeting> Found;
        forEachSymbol(Fact, [&](Term Read) {
          const Write *Counted = Release->By == Waited.By &&
                                         Read->is(Node::Shared) &&
                                         Read->cell() != &Awaited.cell() &&
                                         !Graph.executorOf(*Waited.By)
                                              ->Place->contains(Read->cell())
                                     ? ArrivalOn(Read)
                                     : nullptr;
          if (Term Parties =
                  Counted ? partiesIn(Graph, Fact, Read, signOf(Counted->Step))
                          : nullptr)
            Found = {&Waited, Read->cell(), signOf(Counted->Step), Parties};
        });
        if (Found)
          return Found;
      }
  }
  return std::nullopt;
}

static void judge(const Evidence &Known, const Executor &Pool,
                  ArrayRef<Meeting> Meetings, Verdicts &Out) {
  const TaskGraph &Graph = Known.Graph;
  Terms &Make = Graph.Make;
  const Meeting &First = Meetings.front();
  auto MeetingOf = [&](const Activation &Task) {
    return find_if(Meetings, [&](const Meeting &Each) {
      return Each.Waited->By == &Task;
    });
  };
  Term Waiting = Graph.peak(*First.Arrivals, [&](const Activation &Task) {
    return MeetingOf(Task) == Meetings.end()
               ? Weight{}
               : Weight{Make.One, MeetingOf(Task)->Waited->Time};
  });
  // Parties that need no thread of this pool for long, or that bring their own.
  Term Others =
      Graph.peak(*First.Arrivals, [&](const Activation &Each) -> Weight {
        const bool Arrives =
            MeetingOf(Each) == Meetings.end() &&
            any_of(writesTo(Graph.W, *First.Arrivals), [&](const Write &Step) {
              return Step.By == &Each && Step.Step &&
                     signOf(Step.Step) == First.Direction;
            });
        return {Arrives ? Make.One : nullptr, Activation::Never - 1};
      });
  const bool IsLentAThread =
      any_of(Graph.W.Activations, [&](const Activation *Outside) {
        return !Graph.runsOn(*Outside, Pool) && !Graph.employerOf(*Outside) &&
               any_of(Outside->Helps, [&](const Help &Each) {
                 return Graph.executorOf(Each.Of) == &Pool &&
                        (Each.Stolen || !Each.Of->IsModelled) &&
                        !isInDestructor(Each.Site);
               });
      });
  Term Threads = Make.add(Make.max(Pool.Threads.Count, Make.One),
                          Make.integer(IsLentAThread));
  Term Inside = Make.subtract(First.Parties, Others);
  if (isAtLeast(Make, Threads, Waiting) || isAtLeast(Make, Threads, Inside) ||
      isAtLeast(Make, Threads, First.Parties) ||
      (Graph.W.All.Options.Partial &&
       ((Inside->Traits | Waiting->Traits) & Node::HasExternal)))
    return;

  const Narrator &Tell = Known.Tell;
  const Activation &Task = *First.Waited->By;
  const Position Where = Tell.place(*First.Waited);
  Term Needed =
      isAtLeast(Make, Inside, Waiting) || Inside->has(Node::HasUnknown)
          ? Waiting
          : Inside;
  Finding &Found =
      Out.add(Where, Tell.counted(Needed, "task") + " must meet here, but " +
                         Tell.quoted(*Pool.Place) + " has " +
                         Tell.counted(Pool.Threads.Count, "thread"));
  addNote(Found, Tell.submitOf(Task),
          "tasks submitted to " + Tell.quoted(*Pool.Place) + " here");
  Tell.addCalls(Found, First.Waited->Site);
  if (const Cell *Barrier = First.Arrivals->Parent; Barrier && Barrier->Built)
    addNote(Found, Tell.place(Barrier->Built),
            Tell.quoted(*Barrier) + " expects " +
                Tell.counted(First.Parties, "arrival"));
  Tell.addOrigin(Found, Pool.Threads, *Pool.Place, Pool.Made, "thread");
  Found.Notes.push_back(
      {Where, "those that arrive keep their threads, so the rest never start; "
              "derive the number of parties "
              "from the pool's size, or let only the submitter wait"});
  Out.Faulty.push_back({&Task, Pool.Place});
}

void checkBarrierStarvation(const Evidence &Known, Verdicts &Out) {
  for (const Executor &Pool : Known.Graph.Executors) {
    MapVector<const Cell *, SmallVector<Meeting, 2>> ByBarrier;
    for (const Activation *Task :
         Pool.canStarve() ? ArrayRef(Pool.Tasks) : ArrayRef<Activation *>())
      for (const Wait &Each : Task->Waits) {
        const bool Helps = any_of(Task->Helps, [&](const Help &Helped) {
          return Helped.Time > Each.Began;
        });
        if (const std::optional<Meeting> Found =
                Helps || Each.HasInnerWait ? std::nullopt
                                           : asMeeting(Known.Graph, Each))
          if (!(Known.Graph.W.All.Options.Partial && !Task->BlindAt.empty()))
            ByBarrier[Found->Arrivals].push_back(*Found);
      }
    for (auto &[Barrier, Meetings] : ByBarrier)
      judge(Known, Pool, Meetings, Out);
  }
}

} // namespace pooltidy
