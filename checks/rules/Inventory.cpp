//===- Inventory.cpp - The pools of a program, for people to read ---------===//

#include "rules/Rules.h"

using namespace llvm;

namespace pooltidy {

static std::string spellSize(const Narrator &Tell, Term Count) {
  if (!Count)
    return "unlimited";
  const std::string Text = Tell.spell(Count);
  return Text == "n" ? "unknown" : Text;
}

/// The same pool can be reached from several programs or entry points.
static int addOnce(Report &Into, Pool Added) {
  const auto Found = find_if(Into.Pools, [&](const Pool &Other) {
    return std::tie(Other.What, Other.Name, Other.Made, Other.Size) ==
           std::tie(Added.What, Added.Name, Added.Made, Added.Size);
  });
  const int Index = int(Found - Into.Pools.begin());
  if (Found == Into.Pools.end())
    Into.Pools.push_back(std::move(Added));
  return Index;
}

void listPools(const Evidence &Known, const Verdicts &Judged, Report &Into) {
  const TaskGraph &Graph = Known.Graph;
  const Narrator &Tell = Known.Tell;
  DenseMap<const Cell *, int> Numbers;
  for (const Executor &Each : Graph.Executors) {
    const int Number = Numbers[Each.Place] =
        addOnce(Into, {Pool::Executor,
                       Tell.name(*Each.Place),
                       Tell.place(Each.Made),
                       spellSize(Tell, Each.Threads.Count),
                       Tell.origin(Each.Threads, Each.Made),
                       {},
                       "",
                       "",
                       ""});
    for (const Activation *Task : Each.Tasks)
      if (const Position Where = Tell.submitOf(*Task);
          Task->DidWork && !is_contained(Into.Pools[Number].Tasks, Where))
        Into.Pools[Number].Tasks.push_back(Where);
  }
  auto Use = [&](const Activation &By, const Cell &On, PoolUse::Kind What) {
    const Executor *From = Graph.executorOf(By);
    const bool IsFaulty =
        What != PoolUse::Submits &&
        any_of(Judged.Faulty, [&](const Verdicts::Edge &Each) {
          return Each.From == &By && Each.To == &On;
        });
    Into.Uses.push_back({From ? Numbers[From->Place] : PoolUse::Outside,
                         Numbers[&On], What, IsFaulty});
  };
  for (const ResourcePool &Each : Known.Resources) {
    Numbers[Each.Place] = addOnce(Into, {Pool::Resources,
                                         Tell.name(*Each.Place),
                                         Tell.place(Each.Made),
                                         spellSize(Tell, Each.Capacity.Count),
                                         Tell.origin(Each.Capacity, Each.Made),
                                         {},
                                         spellSize(Tell, Each.Holders),
                                         spellSize(Tell, Each.MostHeld),
                                         spellSize(Tell, Each.Needed)});
    for (const Demand &Held : Each.Demands)
      Use(*Held.By, *Each.Place, PoolUse::Holds);
  }
  for (const Verdicts::Edge &Each : Judged.Faulty)
    if (Each.To && Numbers.contains(Each.To) &&
        Into.Pools[Numbers[Each.To]].What == Pool::Executor)
      Use(*Each.From, *Each.To, PoolUse::Waits);
  for (const Activation *Each : Graph.W.Activations) {
    const Executor *On = Graph.executorOf(*Each);
    if (On && Each->DidWork) {
      Use(*Each->Parent, *On->Place, PoolUse::Submits);
      if (Each->JoinSite && !isInDestructor(Each->JoinSite))
        Use(*Each->Parent, *On->Place, PoolUse::Waits);
    }
    if (!On || any_of(Each->Children,
                      [](const Activation *Child) { return Child->Repeats; }))
      continue;
    for (const Wait &Waited : Each->Waits)
      if (Waited.What == Wait::Blocks &&
          (On->IsEstablished
               ? all_of(Waited.Conditions,
                        [&](const Condition &Awaited) {
                          return Awaited.Releases.empty() &&
                                 Graph.Make.ownView(Awaited.Test) !=
                                     Graph.Make.Zero;
                        })
               : true))
        Into.UnresolvedWaits.push_back(Tell.place(Waited));
  }
}

} // namespace pooltidy
