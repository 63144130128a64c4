//===- Leases.cpp - Finding the resource pools and their capacity ---------===//

#include "graph/Leases.h"
#include "graph/Awaited.h"
#include "graph/Demands.h"
#include "graph/Operations.h"

using namespace llvm;

namespace pooltidy {
namespace {

/// The function that waits, if it only takes things in, as a push does.
const Function *handsOutNothing(const Wait &Waited) {
  const Context *Line = Waited.Site;
  while (Line->In && Line->In->IsModel && Line->caller())
    Line = Line->caller();
  const bool Matches = Line->In &&
                       Line->In->result().How == facts::Passing::None &&
                       !Line->In->parameters().empty() &&
                       none_of(Line->In->parameters(), [](Parameter Each) {
                         return Each.How == facts::Passing::Reference;
                       });
  return Matches ? Line->In : nullptr;
}

/// Whether a method takes one of its object's spares for the object's own use,
/// as a stream takes a buffer to put its caller's bytes in.
bool keepsSpare(const Wait &Waited, const Cell &Count) {
  const Function *Taker = handsOutNothing(Waited);
  const Cell *Owner = Count.Parent ? Count.Parent->Parent : nullptr;
  return Taker && Owner && Taker->owner() == Owner->Holds &&
         none_of(Taker->parameters(), [](Parameter Each) {
           return isCallable(Each.Of) ||
                  (Each.Of &&
                   (!Each.Of->isScalar() || isPointer(Each.Of->element()) ||
                    hasOwnFields(innermost(Each.Of))));
         });
}

/// \p Count on the paths where opening the connections has not failed.
Term ifFilled(Terms &Make, Term Count) {
  if (!Count->is(Node::Select))
    return Count;
  Term Then = ifFilled(Make, (*Count)[1]),
       Otherwise = ifFilled(Make, (*Count)[2]);
  const auto IsCutShort = [&](Term Arm) {
    return Arm == Make.Zero || Arm->is(Node::Carried);
  };
  return IsCutShort(Then)        ? Otherwise
         : IsCutShort(Otherwise) ? Then
                                 : Make.select((*Count)[0], Then, Otherwise);
}

class PoolFinder {
public:
  explicit PoolFinder(const TaskGraph &Graph)
      : Graph(Graph), W(Graph.W), Make(Graph.Make) {}

  std::deque<ResourcePool> run() && {
    for (const Activation *Each : W.Activations)
      for (const Wait &Waited : Each->Waits)
        for (const Condition &Awaited : Waited.Conditions)
          if (Awaited.Direction > 0 && stepAfter(W, Waited, Awaited))
            TakenFrom.insert(&Awaited.cell());
    for (const Activation *Each : W.Activations)
      for (const Wait &Waited : Each->Waits)
        addIfAcquire(Waited);
    for (auto [Count, Start] : W.Capacities)
      if (!PoolOf.contains(Count) && Graph.declared(*Count, "demand"))
        Pools.push_back({.Place = Count->Parent,
                         .Counts = {{Count, 1}},
                         .Inferred = Graph.sizeOf(Start)});
    for (ResourcePool &Pool : Pools)
      describe(Pool);
    for (ResourcePool &Pool : Pools) {
      findDemands(Graph, Acquires, Pools, Pool);
      addUpDemands(Graph, Pool);
      findLeaks(Graph, Acquires, Pool);
    }
    erase_if(Pools, [&](const ResourcePool &Pool) {
      return Pool.Demands.empty() && Pool.Leaks.empty() &&
             !Graph.declared(*Pool.Place, "demand");
    });
    return std::move(Pools);
  }

private:
  void addIfAcquire(const Wait &Waited) {
    if (Waited.HasInnerWait || submitAfter(W, Waited) ||
        W.isLeftToTasks(*Waited.By, Waited.Site))
      return;
    ResourcePool *Pool = nullptr;
    SmallVector<ResourcePool::Count, 2> Counts;
    for (const Condition &Each : Waited.Conditions) {
      const Write *Taken =
          Each.cell().IsCounter ? stepAfter(W, Waited, Each) : nullptr;
      // In a bounded channel, waiting for room is part of giving back.
      const bool Fills =
          Each.Direction < 0 &&
          (TakenFrom.contains(&Each.cell()) ||
           (Each.cell().Field == W.Size && handsOutNothing(Waited)));
      if (!Taken || Fills || !Graph.headroomOf(Each, 1))
        continue;
      if (Each.cell().Field == W.Size && keepsSpare(Waited, Each.cell()))
        return;
      Counts.push_back({&Each.cell(), -signOf(Taken->Step)});
      Pool = Pool ? Pool : PoolOf.lookup(&Each.cell());
    }
    if (Counts.empty())
      return;
    // What is opened on demand comes back to a list that may not be in use yet.
    for (const Condition &Each : Waited.Conditions)
      if (Each.cell().Field == W.Size && Each.Direction > 0 &&
          !stepAfter(W, Waited, Each))
        Counts.push_back({&Each.cell(), 1});
    if (!Pool)
      Pool = &Pools.emplace_back(
          ResourcePool{.Place = ownerOf(*Counts.front().Place, Waited)});
    for (const ResourcePool::Count Each : Counts)
      if (PoolOf.try_emplace(Each.Place, Pool).second)
        Pool->Counts.push_back(Each);
    addLimits(*Pool, Waited);
    Acquires[Waited.By].push_back({&Waited, Pool});
  }

  /// Notes the other counters that \p Waited compares a pool's count with.
  void addLimits(ResourcePool &Pool, const Wait &Waited) {
    for (const Condition &Each : Waited.Conditions) {
      Cell &Limit = Each.cell();
      if (!Limit.IsCounter || !Each.Direction || PoolOf.contains(&Limit))
        continue;
      const bool IsCompared =
          any_of(Waited.Conditions, [&](const Condition &Other) {
            return Other.Test == Each.Test && PoolOf.contains(&Other.cell());
          });
      const bool IsKnown =
          any_of(Pool.Limits, [&](const ResourcePool::Count &Known) {
            return Known.Place == &Limit;
          });
      if (IsCompared && !IsKnown)
        Pool.Limits.push_back({&Limit, Each.Direction});
    }
  }

  /// The object whose own code waits on \p Count.
  Cell *ownerOf(Cell &Count, const Wait &Waited) const {
    Cell *Owner = Count.Parent ? Count.Parent : &Count;
    bool IsFound =
        !Count.isNamedField() && Count.Field != W.Size && Count.Field;
    for (const Context *Site = Waited.Site;
         Site && Site->What != Context::Start; Site = Site->Parent) {
      if (Site->What != Context::Call || Site->Callee->IsModel ||
          !Site->Receiver || !Site->Receiver->contains(&Count))
        continue;
      // A semaphore is only part of a pool that hands out what it has taken.
      const bool IsSemaphore =
          !hasOwnFields(Owner->Holds) ||
          (Owner == Count.Parent && !Count.isNamedField()) ||
          Owner->Holds->Facts->Fields.Size == 1;
      const bool GivesBack = any_of(W.writesTo(Count), [&](const Write &Each) {
        return Site->contains(Each.Site) && isStep(Each, 1);
      });
      if (!std::exchange(IsFound, true) ||
          (IsSemaphore && !GivesBack && Site->Receiver->Holds &&
           !Site->Receiver->Holds->is(facts::TypeKind::Closure) &&
           !Site->Callee->is(facts::Callee::Constructor)))
        Owner = Site->Receiver;
    }
    return Owner;
  }

  bool isReleased(const ResourcePool::Count &Each) const {
    return any_of(W.writesTo(*Each.Place), [&](const Write &Step) {
      return isStep(Step, Each.Direction);
    });
  }

  void describe(ResourcePool &Pool) {
    // A count of what is lent says it all; a list of spares then adds nothing.
    const auto *Lent =
        find_if(Pool.Counts, [&](const ResourcePool::Count &Each) {
          return (Each.Place->Field != W.Size || Each.Direction < 0) &&
                 isReleased(Each);
        });
    if (Lent != Pool.Counts.end())
      Pool.Counts = {ResourcePool::Count(*Lent)};
    Pool.Made = Pool.Place->Built ? Pool.Place->Built : Pool.Place->Root->Made;
    inferCapacity(Pool);
    Pool.Capacity = Graph.declaredOr(Pool.Inferred, *Pool.Place, "capacity");
    SmallVector<const Context *, 8> Users;
    for (const auto &[By, Own] : Acquires)
      if (By->Parent &&
          is_contained(map_range(Own, std::mem_fn(&Acquire::Pool)), &Pool))
        Users.push_back(By->Start);
    const bool IsOneObject = Pool.Place->Root->Kind != Object::Opaque &&
                             !Pool.Place->Root->IsMany &&
                             !Graph.isOneOfMany(*Pool.Place, Users);
    const bool MayBeResized =
        Graph.isPartial() &&
        (Graph.isExposed(*Pool.Place) || Pool.Capacity.IsExternal);
    Pool.IsEstablished = IsOneObject && !MayBeResized && Pool.Capacity.Count &&
                         boundsOf(Pool.Capacity.Count).High > 0 &&
                         boundsOf(Pool.Capacity.Count).Low < Unlimited;
  }

  /// The most that the first thread to take from it, or a sibling, sees there.
  void inferCapacity(ResourcePool &Pool) const {
    const Value Modelled = W.Capacities.lookup(Pool.Counts.front().Place);
    const Activation *Measured = nullptr;
    for (const Activation *By : W.Activations) {
      if (Measured && Measured->Parent != By->Parent)
        continue;
      const Account Own(Graph, Acquires, Pool, *By);
      for (const Wait *Waited : Own.acquires()) {
        Measured = By;
        Term Whole = Make.add(Own.available(*Waited), Own.heldAt(*Waited));
        const Size Seen = Graph.sizeOf(
            {ifFilled(Make, simplify(Make, Whole, Waited->Assumed)),
             Modelled ? Modelled.From : Waited->Origin});
        if (!Pool.Inferred.Count ||
            (Seen.Count != Pool.Inferred.Count &&
             isAtLeast(Make, Seen.Count, Pool.Inferred.Count)))
          Pool.Inferred = Seen;
      }
    }
    if (Pool.Inferred.Count == Make.Zero)
      if (const Value Left = leftByMaker(Pool.Counts.front()))
        Pool.Inferred = Graph.sizeOf({ifFilled(Make, Left.Known), Left.From});
  }

  /// What a list of spares held when its maker started its last thread or task.
  /// A further root does not start from that.
  static Value leftByMaker(ResourcePool::Count Spares) {
    const Activation *Maker = Spares.Place->Root->Maker;
    return Maker && Spares.Direction > 0 && !Maker->Children.empty()
               ? Maker->Children.back()->Body.From.Memory.get(Spares.Place->Id)
               : Value{};
  }

  const TaskGraph &Graph;
  const Solution &W;
  Terms &Make;
  std::deque<ResourcePool> Pools;
  DenseMap<const Cell *, ResourcePool *> PoolOf;
  AcquireTable Acquires;
  /// The counts that some thread waits to see rise, and then lowers.
  SmallPtrSet<const Cell *, 8> TakenFrom;
};

} // namespace

std::deque<ResourcePool> findResourcePools(const TaskGraph &Graph) {
  return PoolFinder(Graph).run();
}

} // namespace pooltidy
