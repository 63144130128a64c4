//===- Inventory.cpp - The pools of a program, for people to read ---------===//

#include "explain/Evidence.h"

using namespace llvm;

namespace pooltidy {

static std::string spellSize(const Narrator &Tell, Term Count) {
  if (!Count)
    return "unlimited";
  SmallPtrSet<Term, 2> Unknowns;
  forEachSymbol(Count, [&](Term Symbol) {
    if (!Symbol->is(Node::Cores))
      Unknowns.insert(Symbol);
  });
  // A formula says something only if it grows with one unknown.
  const std::string Text = Tell.spell(Count);
  const bool IsMeaningless = Text == "n" || Text.starts_with('-') ||
                             Unknowns.size() > 1 || boundsOf(Count).High <= 0;
  return IsMeaningless ? "unknown" : Text;
}

/// The same pool can be reached from several programs or entry points.
static int addOnce(Report &Into, Pool Added) {
  const auto Found = find_if(Into.Pools, [&](const Pool &Other) {
    return std::tie(Other.What, Other.Name, Other.Made) ==
               std::tie(Added.What, Added.Name, Added.Made) &&
           (Other.Size == Added.Size || Other.Size == "unknown" ||
            Added.Size == "unknown");
  });
  const int Index = int(Found - Into.Pools.begin());
  if (Found == Into.Pools.end())
    Into.Pools.push_back(std::move(Added));
  else if (Found->Size == "unknown")
    std::tie(Found->Size, Found->SizeOrigin) =
        std::tie(Added.Size, Added.SizeOrigin);
  return Index;
}

static Pool entryFor(const Narrator &Tell, Pool::Kind What, const Cell &Place,
                     const Context *Made, const Size &Given) {
  return {.What = What,
          .Name = Tell.name(Place),
          .Made = Tell.place(Made),
          .Size = spellSize(Tell, Given.Count),
          .SizeOrigin = Tell.origin(Given, Made)};
}

/// Whether \p Pool was made only to be handed to a library as its threads.
static bool isPartOfAnother(const TaskGraph &Graph, const Executor &Pool) {
  return Pool.Tasks.empty() && Pool.Threads.Origin &&
         Pool.Place->name().empty() &&
         any_of(Graph.Executors, [&](const Executor &Other) {
           return !Other.Place->name().empty() &&
                  Other.Threads.Origin == Pool.Threads.Origin;
         });
}

void listPools(const Evidence &Known, const Verdicts &Judged, Report &Into) {
  const TaskGraph &Graph = Known.Graph;
  const Narrator &Tell = Known.Tell;
  DenseMap<const Cell *, int> Numbers;
  for (const Executor &Each : Graph.Executors) {
    if (isPartOfAnother(Graph, Each))
      continue;
    const int Number = Numbers[Each.Place] =
        addOnce(Into, entryFor(Tell, Pool::Executor, *Each.Place, Each.Made,
                               Each.Threads));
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
    Pool Entry =
        entryFor(Tell, Pool::Resources, *Each.Place, Each.Made, Each.Capacity);
    Entry.Holders = spellSize(Tell, Each.Holders);
    Entry.MostHeld = spellSize(Tell, Each.MostHeld);
    Entry.Needed = spellSize(Tell, Each.Needed);
    Numbers[Each.Place] = addOnce(Into, std::move(Entry));
    for (const Demand &Held : Each.Demands)
      Use(*Held.By, *Each.Place, PoolUse::Holds);
  }
  for (const Verdicts::Edge &Each : Judged.Faulty)
    if (Each.To && Numbers.contains(Each.To) &&
        Into.Pools[Numbers[Each.To]].What == Pool::Executor)
      Use(*Each.From, *Each.To, PoolUse::Waits);
  for (const Activation *Each : Graph.W.Activations) {
    const Executor *On = Graph.executorOf(*Each);
    if (!On || !Each->DidWork)
      continue;
    Use(*Each->Parent, *On->Place, PoolUse::Submits);
    if (Each->JoinSite && !isInDestructor(Each->JoinSite))
      Use(*Each->Parent, *On->Place, PoolUse::Waits);
  }
}

} // namespace pooltidy
