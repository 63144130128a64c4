//===- UndersizedConnections.cpp - pool-undersized-connections ------------===//

#include "explain/Causes.h"
#include "graph/Demands.h"
#include "pooltidy/sizing.h"
#include "rules/Declared.h"
#include "rules/Rules.h"

using namespace llvm;

namespace pooltidy {

static std::string spellNeeded(const Narrator &Tell, const ResourcePool &Pool) {
  SmallPtrSet<Term, 2> Unknowns;
  forEachSymbol(Pool.Needed, [&](Term Symbol) { Unknowns.insert(Symbol); });
  if (!Pool.MostHeld->is(Node::Integer))
    return "threads * (held - 1) + 1";
  if (Unknowns.size() <= 1 &&
      (Pool.Holders->isSymbol() ||
       !Pool.Needed->has(~(Node::HasCores | Node::HasCondition))))
    return Tell.spell(Pool.Needed, "threads");
  return Pool.MostHeld->equals(2)
             ? "threads + 1"
             : std::to_string(Pool.MostHeld->Number - 1) + " * threads + 1";
}

/// Of those that hold the most, the one with the shortest way to show. A task
/// is preferred to code that runs once.
static const Demand *clearestDemand(const ResourcePool &Pool) {
  auto DepthOf = [](const Demand &Each) {
    return Each.Nested->Site->Depth - Each.By->Start->Depth;
  };
  auto RunsOnce = [](const Demand &Each) {
    return !Each.By->Parent && !Each.By->Start->InnerLoop;
  };
  const Demand *Best = nullptr;
  for (const Demand &Each : Pool.Demands)
    if (Each.Nested && Each.Held == Pool.MostHeld &&
        (!Best || DepthOf(Each) < DepthOf(*Best) ||
         (RunsOnce(*Best) && Each.By->Parent)))
      Best = &Each;
  return Best;
}

static Position placeOf(const Narrator &Tell, const Demand &Nesting) {
  return Tell.place(*Nesting.Nested, Nesting.First == Nesting.Nested
                                         ? nullptr
                                         : Nesting.First->Site);
}

/// The caller adds the advice.
static Finding &reportNesting(const Evidence &Known, const ResourcePool &Pool,
                              const Demand *Worst, const std::string &Text,
                              Verdicts &Out) {
  const Narrator &Tell = Known.Tell;
  const Position Where = placeOf(Tell, *Worst);
  Finding &Found = Out.add(Where, Text);
  const Executor *On = Known.Graph.executorOf(*Worst->By);
  if (Worst->By->Parent)
    Tell.addSubmit(Found, *Worst->By,
                   On ? "task submitted to " + Tell.describe(*On) + " here"
                      : "threads started here");
  if (Worst->First != Worst->Nested)
    addNote(Found, Tell.place(*Worst->First, Worst->Nested->Site),
            "first connection taken here");
  Tell.addCalls(Found, Worst->Nested->Site);
  const Wait &Inner = Worst->Delegated ? *Worst->Delegated : *Worst->Nested;
  if (Tell.place(Inner) != Where)
    addNote(Found, Tell.place(Inner),
            Worst->Delegated ? "the awaited task takes another here"
                             : "another taken here while it is held");
  addCauses(Found, Tell, *Pool.Place, Pool.Made, *Worst->By, Inner.Site);
  for (const Demand &Other : Pool.Demands)
    if (Other.Nested)
      Out.Faulty.push_back({Other.By, Pool.Place});
  Tell.addOrigin(Found, Pool);
  return Found;
}

/// "4 threads holding 2 each"
static std::string spellHolders(const Narrator &Tell,
                                const ResourcePool &Pool) {
  const bool AreMany = !Pool.Holders->equals(1);
  std::string Held = "several";
  if (Pool.MostHeld->is(Node::Integer)) {
    const bool SomeHoldLess = any_of(Pool.Demands, [&](const Demand &Each) {
      return Each.Nested && Each.Held != Pool.MostHeld;
    });
    Held =
        (AreMany && SomeHoldLess ? "up to " : "") + Tell.spell(Pool.MostHeld);
  }
  return Tell.counted(Pool.Holders,
                      any_of(Pool.Demands, std::mem_fn(&Demand::Suspends))
                          ? "coroutine"
                          : "thread") +
         " holding " + Held + (AreMany ? " each" : "");
}

/// Whether code that is out of view decides how many threads hold.
static bool hasUnseenHolders(const TaskGraph &Graph, const ResourcePool &Pool) {
  return Graph.isPartial() && (Pool.Needed->has(Node::HasExternal) ||
                               any_of(Pool.Demands, [&](const Demand &Each) {
                                 const Executor *On =
                                     Graph.executorOf(*Each.By);
                                 return On && !On->IsEstablished;
                               }));
}

static bool isTooSmall(Terms &Make, const ResourcePool &Pool) {
  return !isAtLeast(Make, Pool.Capacity.Count, Pool.Needed) &&
         !isAtLeast(Make, Pool.Capacity.Count, Pool.Sufficient);
}

/// \p Pool as it would be if threads nested only as in \p Nestings.
static ResourcePool withOnly(const TaskGraph &Graph, ResourcePool Pool,
                             ArrayRef<const Demand *> Nestings) {
  for (Demand &Own : Pool.Demands) {
    Own = {.By = Own.By, .First = Own.First, .Held = Graph.Make.One};
    for (const Demand *Each : Nestings)
      if (Each->By == Own.By && !isAtLeast(Graph.Make, Own.Held, Each->Held))
        Own = *Each;
  }
  Pool.Holders = nullptr;
  addUpDemands(Graph, Pool);
  return Pool;
}

/// Reports each line that nests. One that could deadlock without the others is
/// a fault of its own; one that only adds to the need follows the clearest.
static void reportNestings(const Evidence &Known, const ResourcePool &Pool,
                           const std::string &Text, const Twine &Advice,
                           Verdicts &Out) {
  const TaskGraph &Graph = Known.Graph;
  const Demand *Clearest = clearestDemand(Pool);
  const Position Fault = placeOf(Known.Tell, *Clearest);
  addAdvice(reportNesting(Known, Pool, Clearest, Text, Out), Advice);

  std::map<Position, SmallVector<const Demand *, 2>> Lines;
  for (const Demand &Each : Pool.Nestings)
    Lines[placeOf(Known.Tell, Each)].push_back(&Each);
  // All that nests within one first connection has one repair.
  std::map<Position, Position> Faults{
      {Known.Tell.place(*Clearest->First, Clearest->Nested->Site), Fault}};
  for (const auto &[Where, Here] : Lines) {
    if (Where == Fault)
      continue;
    const Demand &Shown = *Here.front();
    Position Leader = Fault;
    if (isTooSmall(Graph.Make, withOnly(Graph, Pool, Here))) {
      const Position First = Known.Tell.place(*Shown.First, Shown.Nested->Site);
      Leader = Faults.try_emplace(First, Where).first->second;
    } else {
      SmallVector<const Demand *, 8> Others;
      for (const Demand &Each : Pool.Nestings)
        if (none_of(Here,
                    [&](const Demand *Own) { return Own->By == Each.By; }))
          Others.push_back(&Each);
      Term Without = withOnly(Graph, Pool, Others).Needed;
      append_range(Others, Here);
      const ResourcePool With = withOnly(Graph, Pool, Others);
      if (With.Needed == Without || !isTooSmall(Graph.Make, With))
        continue;
    }
    Finding &Found = reportNesting(Known, Pool, &Shown, Text, Out);
    addAdvice(Found, Advice);
    if (Leader != Where)
      Found.Follows = Leader;
  }
}

static void checkSuspended(const Evidence &Known, const ResourcePool &Pool,
                           Verdicts &Out) {
  const Narrator &Tell = Known.Tell;
  Term Wanting = excessiveCoroutines(Known.Graph, Pool);
  if (!Wanting)
    return;
  const Demand &Shown = *find_if(Pool.Demands, std::mem_fn(&Demand::Suspends));
  Finding &Found = Out.add(Tell.place(*Shown.First, Shown.Suspends->Site),
                           Tell.quoted(*Pool.Place) + " has " +
                               Tell.counted(Pool.Capacity.Count, "connection") +
                               ", but " + Tell.counted(Wanting, "coroutine") +
                               " can each hold one while suspended");
  Tell.addSubmit(Found, *Shown.By,
                 "coroutine started on " +
                     Tell.describe(*Known.Graph.executorOf(*Shown.By)) +
                     " here");
  addNote(Found, Tell.place(Shown.Suspends->Site),
          "it suspends here, and keeps the connection");
  addCauses(Found, Tell, *Pool.Place, Pool.Made, *Shown.By, Shown.First->Site);
  Tell.addOrigin(Found, Pool);
  addAdvice(Found,
            "the rest block the threads that would resume the holders; return "
            "the connection before suspending, or await one without blocking");
  Out.Faulty.push_back({Shown.By, Pool.Place});
}

static void checkOrder(const Evidence &Known, const ResourcePool &First,
                       const ResourcePool &Second, Verdicts &Out) {
  const Narrator &Tell = Known.Tell;
  const auto Waits = findOppositeOrders(Known.Graph, First, Second);
  if (!Waits)
    return;
  const auto [Forward, Backward] = *Waits;
  const std::string One = Tell.quoted(*First.Place),
                    Other = Tell.quoted(*Second.Place);
  const auto PlaceOf = [&](const Wait &Later, const ResourcePool &Held) {
    const auto Earlier = find_if(Later.By->Waits, [&](const Wait &Each) {
      return any_of(Each.Conditions,
                    [&](const Condition &On) { return Held.countFor(On); });
    });
    return Tell.place(Later, Earlier == Later.By->Waits.end() ? nullptr
                                                              : Earlier->Site);
  };
  Finding &Found = Out.add(PlaceOf(*Backward, Second),
                           "tasks take from " + One + " and " + Other +
                               " in opposite orders, and can empty both");
  Tell.addSubmit(Found, *Backward->By,
                 "this task holds from " + Other + " and waits for " + One);
  Tell.addSubmit(Found, *Forward->By, "this task holds from " + One);
  addNote(Found, PlaceOf(*Forward, First), "it waits for " + Other + " here");
  addCauses(Found, Tell, *First.Place, First.Made, *Backward->By,
            Backward->Site);
  Tell.addOrigin(Found, First);
  Tell.addOrigin(Found, Second);
  addAdvice(Found, "take from the two pools in the same order everywhere");
  Out.Faulty.insert(Out.Faulty.end(),
                    {{Backward->By, First.Place}, {Forward->By, Second.Place}});
}

static void checkInferred(const Evidence &Known, const ResourcePool &Pool,
                          Verdicts &Out) {
  Terms &Make = Known.Graph.Make;
  const Narrator &Tell = Known.Tell;
  if (!Pool.IsEstablished || hasUnseenHolders(Known.Graph, Pool))
    return;
  if (Pool.MostHeld == Make.One)
    return checkSuspended(Known, Pool, Out);
  const std::string Has = Tell.quoted(*Pool.Place) + " has ";
  const std::string Holders = spellHolders(Tell, Pool);
  if (isTooSmall(Make, Pool)) {
    const std::string Needed = spellNeeded(Tell, Pool);
    return reportNestings(
        Known, Pool,
        Has + Tell.counted(Pool.Capacity.Count, "connection") + ", but " +
            Holders + (Pool.Holders == Make.One ? " needs" : " need") +
            (Pool.Needed->is(Node::Integer) ? " " : " capacity >= ") + Needed,
        "pass the held connection down, take them all in one step, or make "
        "capacity >= " +
            Needed,
        Out);
  }
  const auto Declared = Known.Graph.declared(*Pool.Place, "demand");
  const auto Numbers = Declared ? numbersOf(*Declared) : std::nullopt;
  if (Numbers && (exceeds(Make, Pool.Holders, Make.integer((*Numbers)[0])) ||
                  exceeds(Make, Pool.MostHeld, Make.integer((*Numbers)[1])))) {
    Finding &Found =
        reportNesting(Known, Pool, clearestDemand(Pool),
                      Has + Holders + ", more than its declared demand", Out);
    addNote(Found, Declared->position(),
            "nest less, or declare the demand that the code has");
  }
}

/// Judges a declared demand against the declared or the inferred capacity.
static void checkDeclared(const Evidence &Known, const Declaration &Demanded,
                          Declarable Subject, Verdicts &Out) {
  Terms &Make = Known.Graph.Make;
  const auto Numbers = numbersOf(Demanded);
  const auto Capacity =
      declaredNumbers(Known.Graph.annotations(), Subject, "capacity");
  Term Has = Capacity ? Make.integer((*Capacity)[0]) : nullptr;
  for (const ResourcePool &Pool : Known.Resources)
    if (const auto Its = Known.Graph.declared(*Pool.Place, "demand");
        Its && Its->Facts == Demanded.Facts) {
      // The code's own finding says it better.
      if (any_of(Out.Faulty, [&](const Verdicts::Edge &Each) {
            return Each.To == Pool.Place;
          }))
        return;
      Has = Pool.IsEstablished ? Pool.Capacity.Count : Has;
    }
  if (!Numbers || !Has)
    return;
  const int64_t Threads = (*Numbers)[0], Held = (*Numbers)[1];
  const auto Needed = connections_needed(Threads, Held);
  if (!Needed || isAtLeast(Make, Has, Make.integer(int64_t(*Needed))))
    return;
  Finding &Found =
      Out.add(Demanded.position(),
              "'" + subjectName(Demanded) + "' has " +
                  Known.Tell.counted(Has, "connection") + ", but " +
                  Known.Tell.counted(Make.integer(Threads), "thread") +
                  " holding " + Twine(Held) +
                  (Threads == 1 ? " needs " : " each need ") + Twine(*Needed));
  addAdvice(Found,
            "make capacity >= " + Twine(*Needed) + ", or hold fewer at once");
}

void checkUndersizedConnections(const Evidence &Known, Verdicts &Out) {
  for (const auto [Index, Pool] : enumerate(Known.Resources)) {
    checkInferred(Known, Pool, Out);
    for (const ResourcePool &Later : drop_begin(Known.Resources, Index + 1))
      checkOrder(Known, Pool, Later, Out);
  }
  for (const auto &[Subject, Given] : Known.Graph.annotations())
    for (const Declaration &Each : Given)
      if (Each.name() == "demand" && isOnVariable(Each))
        checkDeclared(Known, Each, Subject, Out);
}

} // namespace pooltidy
