//===- Demands.cpp - What each thread asks of a resource pool -------------===//

#include "graph/Demands.h"
#include "graph/Operations.h"

using namespace llvm;

namespace pooltidy {

/// The demand of \p By, without its gate. Those of its children are known. Adds
/// each of its nestings to \p Nestings.
static Demand demandOf(const TaskGraph &Graph, const ResourcePool &Pool,
                       const Account &Own, const Activation &By,
                       std::vector<Demand> &Nestings) {
  Terms &Make = Graph.Make;
  const Wait *First = Own.acquires().front(), *Outer = First;
  Demand Made{.By = &By, .First = First, .Held = Make.One};
  auto Consider = [&](const Wait &Waited, Term Wanted, const Wait *Delegated) {
    if (!boundsOf(Own.heldAt(Waited)).isFinite() &&
        (!Own.isExact() || !By.PerThreadOnExit))
      return;
    Term Held = Own.mostHeld(Waited);
    // What it never gives back is a leak, and no nesting.
    if (boundsOf(Held).High <= 0 ||
        (By.PerThreadOnExit && Own.heldOnExit() != Make.Zero &&
         isAtLeast(Make, Own.heldOnExit(), Own.heldAt(Waited)))) {
      Outer = Delegated ? Outer : &Waited;
      return;
    }
    Nestings.push_back(
        {&By, Outer, &Waited, Delegated, Make.add(Held, Wanted)});
    if (!isAtLeast(Make, Made.Held, Nestings.back().Held))
      Made = Nestings.back();
  };
  for (const Wait &Waited : By.Waits) {
    if (is_contained(Own.acquires(), &Waited)) {
      Term Extra = Make.subtract(Own.available(Waited), Own.admitted(Waited));
      Consider(Waited, Graph.sizeOf({Make.add(Extra, Make.One)}).Count,
               nullptr);
    } else if (Waited.Time > First->Time) {
      for (const Demand &Other : Pool.Demands)
        if (Other.By->Parent == &By && Other.By->JoinSite == Waited.Site)
          Consider(Waited, Other.Held, Other.First);
    }
  }
  for (const Suspension &Each : reverse(By.Suspensions))
    if (Own.fewest(simplify(Make, Own.held(Each.PerThread), Each.Assumed)) > 0)
      Made.Suspends = &Each;
  return Made;
}

/// A mutex that others share, held from the first acquire to the nested one.
static const Cell *mutexAround(const Solution &Solved, const Demand &Made) {
  const auto Later = mutexesHeldAt(Solved, *Made.Nested);
  for (const Cell *Mutex : mutexesHeldAt(Solved, *Made.First))
    if (is_contained(Later, Mutex))
      return Mutex;
  return nullptr;
}

/// Whether the acquire \p Waited takes one, and is not repeated to take more.
static bool takesOne(const Solution &Solved, const ResourcePool &Pool,
                     const Wait &Waited) {
  const Context *Loop = Waited.Site->InnerLoop;
  return Loop && any_of(Waited.Conditions, [&](const Condition &Each) {
           const Write *Taken =
               Pool.countFor(Each) ? stepAfter(Solved, Waited, Each) : nullptr;
           return Taken &&
                  (Taken->Step->equals(1) || Taken->Step->equals(-1)) &&
                  Taken->Site->InnerLoop == Loop->Parent->InnerLoop;
         });
}

/// A mutex, another pool or a reserve that limits how many can hold at once.
static std::pair<const Cell *, Term> gateOf(const TaskGraph &Graph,
                                            const AcquireTable &Acquires,
                                            const std::deque<ResourcePool> &All,
                                            const ResourcePool &Pool,
                                            const Demand &Made) {
  if (const Cell *Mutex = mutexAround(Graph.W, Made))
    return {Mutex, Graph.instances({Mutex->Root->Made}, *Pool.Place)};
  for (const ResourcePool &Other : All) {
    const Account Theirs(Graph, Acquires, Other, *Made.By);
    if (&Other != &Pool && Other.Capacity.Count &&
        boundsOf(Theirs.mostHeld(*Made.First)).Low > 0 &&
        boundsOf(Theirs.mostHeld(*Made.Nested)).Low > 0)
      return {Other.Place, Other.Capacity.Count};
  }
  const Account Own(Graph, Acquires, Pool, *Made.By);
  Term Admitted = Graph.sizeOf({Own.admitted(*Made.First)}).Count;
  if (takesOne(Graph.W, Pool, *Made.First) &&
      exceeds(Graph.Make, Pool.Inferred.Count, Admitted))
    return {Pool.Place, Admitted};
  return {};
}

void findDemands(const TaskGraph &Graph, const AcquireTable &Acquires,
                 const std::deque<ResourcePool> &All, ResourcePool &Pool) {
  if (!Pool.Inferred.Count)
    return;
  // Children first, since a parent that waits for one asks for what that does.
  for (const Activation *By : reverse(Graph.W.Activations)) {
    const Account Own(Graph, Acquires, Pool, *By);
    if (!Own.givesAllBack())
      continue;
    Pool.Demands.push_back(demandOf(Graph, Pool, Own, *By, Pool.Nestings));
    for (const ResourcePool &Other : All)
      for (const Wait *Waited : Own.acquires())
        if (const Account Theirs(Graph, Acquires, Other, *By);
            &Other != &Pool && Theirs.givesAllBack() &&
            boundsOf(Theirs.mostHeld(*Waited)).Low > 0)
          Pool.Crossings.push_back({Waited, Other.Place});
  }
  for (Demand &Made : concat<Demand>(Pool.Demands, Pool.Nestings))
    if (Made.Nested)
      std::tie(Made.Gate, Made.Admits) =
          gateOf(Graph, Acquires, All, Pool, Made);
  std::ranges::reverse(Pool.Demands);
}

} // namespace pooltidy
