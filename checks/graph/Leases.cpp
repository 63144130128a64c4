//===- Leases.cpp - Resource pools, and who holds how many ----------------===//

#include "graph/Leases.h"
#include "graph/Operations.h"
#include "pooltidy/sizing.h"
#include "solve/Solver.h"

using namespace llvm;

namespace pooltidy {
namespace {

class Finder {
public:
  explicit Finder(const TaskGraph &Graph)
      : Graph(Graph), W(Graph.W), Make(Graph.Make) {}

  std::deque<ResourcePool> run() && {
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
      for (const Activation *Each : reverse(W.Activations))
        addDemand(Pool, *Each);
      std::ranges::reverse(Pool.Demands);
      total(Pool);
    }
    erase_if(Pools, [&](const ResourcePool &Pool) {
      return Pool.Demands.empty() && !Graph.declared(*Pool.Place, "demand");
    });
    return std::move(Pools);
  }

private:
  struct Acquire {
    const Wait *Waited;
    ResourcePool *Pool;
  };

  void addIfAcquire(const Wait &Waited) {
    if (Waited.HasInnerWait || submitAfter(W, Waited) ||
        isLeftToTasks(W, *Waited.By, Waited.Site))
      return;
    ResourcePool *Pool = nullptr;
    SmallVector<ResourcePool::Count, 2> Counts;
    for (const Condition &Each : Waited.Conditions) {
      const Write *Taken =
          Each.cell().IsCounter ? stepAfter(W, Waited, Each) : nullptr;
      if (!Taken || !Graph.headroomOf(Each, 1))
        continue;
      Counts.push_back({&Each.cell(), -signOf(Taken->Step)});
      Pool = Pool ? Pool : PoolOf.lookup(&Each.cell());
    }
    if (Counts.empty())
      return;
    if (!Pool)
      Pool = &Pools.emplace_back(
          ResourcePool{.Place = ownerOf(*Counts.front().Place, Waited)});
    for (const ResourcePool::Count Each : Counts)
      if (PoolOf.try_emplace(Each.Place, Pool).second)
        Pool->Counts.push_back(Each);
    for (const Condition &Each : Waited.Conditions)
      if (Each.cell().IsCounter && Each.Direction &&
          !PoolOf.contains(&Each.cell()) &&
          any_of(Waited.Conditions,
                 [&](const Condition &Other) {
                   return Other.Test == Each.Test &&
                          PoolOf.contains(&Other.cell());
                 }) &&
          none_of(Pool->Limits, [&](const ResourcePool::Count &Known) {
            return Known.Place == &Each.cell();
          }))
        Pool->Limits.push_back({&Each.cell(), Each.Direction});
    Acquires[Waited.By].push_back({&Waited, Pool});
  }

  /// The object whose own code waits on \p Count.
  Cell *ownerOf(Cell &Count, const Wait &Waited) const {
    Cell *Owner = Count.Parent ? Count.Parent : &Count;
    if (!Count.isNamedField() && Count.Field != W.All.Size && Count.Field)
      return Owner;
    for (const Context *Site = Waited.Site;
         Site && Site->What != Context::Start; Site = Site->Parent)
      if (Site->What == Context::Call && !Site->Callee->IsModel &&
          Site->Receiver && Site->Receiver->contains(&Count))
        return Site->Receiver;
    return Owner;
  }

  bool isReleased(const ResourcePool::Count &Each) const {
    return any_of(writesTo(W, *Each.Place), [&](const Write &Step) {
      return Step.Step && signOf(Step.Step) == Each.Direction;
    });
  }

  void describe(ResourcePool &Pool) {
    // A count of what is lent says it all; a list of spares then adds nothing.
    const auto *Lent =
        find_if(Pool.Counts, [&](const ResourcePool::Count &Each) {
          return Each.Place->Field != W.All.Size && isReleased(Each);
        });
    if (Lent != Pool.Counts.end())
      Pool.Counts = {ResourcePool::Count(*Lent)};
    Pool.Made = Pool.Place->Built ? Pool.Place->Built : Pool.Place->Root->Made;
    const Activation *Measured = nullptr;
    for (const Activation *Each : W.Activations)
      for (const Acquire &Taken : Acquires.lookup(Each))
        if (Taken.Pool == &Pool &&
            (!Measured || Measured->Parent == Each->Parent)) {
          Measured = Each;
          const Size Room = Graph.sizeOf({capacitySeen(Pool, *Taken.Waited),
                                          originOf(Pool, *Taken.Waited)});
          if (!Pool.Inferred.Count ||
              (Room.Count != Pool.Inferred.Count &&
               isAtLeast(Make, Room.Count, Pool.Inferred.Count)))
            Pool.Inferred = Room;
        }
    Pool.Capacity = Pool.Inferred;
    if (const auto Given = Graph.declared(*Pool.Place, "capacity");
        Given && Given->arguments().size() == 1 &&
        Given->arguments()[0].Value > 0)
      Pool.Capacity = {Make.integer(Given->arguments()[0].Value), nullptr,
                       false, false, Given};
    Pool.IsEstablished =
        !Pool.Place->IsSummary && !Pool.Place->Root->IsMany &&
        Pool.Capacity.Count && boundsOf(Pool.Capacity.Count).High > 0 &&
        !(W.All.Options.Partial &&
          (Graph.isExposed(*Pool.Place) || Pool.Capacity.IsExternal));
  }

  const Trail *originOf(const ResourcePool &Pool, const Wait &Waited) const {
    const Value Declared = W.Capacities.lookup(Pool.Counts.front().Place);
    return Declared ? Declared.From : Waited.Origin;
  }

  const ResourcePool::Count *countFor(const ResourcePool &Pool,
                                      const Condition &Awaited) const {
    const auto *Found =
        find_if(Pool.Counts, [&](const ResourcePool::Count &Each) {
          return Each.Place == &Awaited.cell();
        });
    return Found == Pool.Counts.end() ? nullptr : Found;
  }

  /// How many more single acquires would get through the test of \p Waited.
  Term headroom(const ResourcePool &Pool, const Wait &Waited,
                bool IgnoresNeed) const {
    Term Sum = Make.Zero;
    SmallPtrSet<const Cell *, 2> Seen;
    for (const Condition &Each : Waited.Conditions)
      if (const auto *Count = countFor(Pool, Each);
          Count && Seen.insert(Count->Place).second)
        if (Term Room = IgnoresNeed && Count->Direction > 0
                            ? Make.onEntry(Make.ownView(Each.Read))
                            : Graph.headroomOf(Each, Count->Direction))
          Sum = Make.add(Sum, Room);
    return Sum;
  }

  Term capacitySeen(const ResourcePool &Pool, const Wait &Waited) const {
    return simplify(Make,
                    Make.add(headroom(Pool, Waited, true),
                             held(Pool, *Waited.By, Waited.PerThread)),
                    Waited.Assumed);
  }

  Term tally(Cell &Counted, const Store &In) const {
    const Value Found = In.get(W.tallyOf(Counted).Id);
    return Found ? Found.Known : Make.Zero;
  }

  Term held(const ResourcePool &Pool, const Activation &By,
            const Store &In) const {
    // The thread that filled the pool starts from where it first took from it.
    const Store *Start = &By.PerThreadOnEntry;
    if (Pool.Place->Root->Maker == &By || !By.Parent)
      if (const Wait *First = firstAcquire(Pool, By))
        Start = &First->PerThread;
    Term Sum = Make.Zero;
    for (const ResourcePool::Count Each :
         concat<const ResourcePool::Count>(Pool.Counts, Pool.Limits))
      Sum = Make.add(
          Sum,
          Make.subtract(tally(*Each.Place, In), tally(*Each.Place, *Start)),
          -Each.Direction);
    return Sum;
  }

  const Wait *firstAcquire(const ResourcePool &Pool,
                           const Activation &By) const {
    if (const auto Found = Acquires.find(&By); Found != Acquires.end())
      for (const Acquire &Each : Found->second)
        if (Each.Pool == &Pool)
          return Each.Waited;
    return nullptr;
  }

  /// The most held during \p Waited, in the last turn of every loop around it.
  Term mostHeld(const ResourcePool &Pool, const Wait &Waited) const {
    Term Most = simplify(Make, held(Pool, *Waited.By, Waited.PerThread),
                         Waited.Assumed);
    for (const Context *Loop = Waited.Site->InnerLoop;
         Loop && Waited.By->Start->contains(Loop);
         Loop = Loop->Parent->InnerLoop) {
      Term Step = Make.Zero;
      for (const ResourcePool::Count Each : Pool.Counts)
        if (Term Added = Loop->Facts->Steps.lookup(&W.tallyOf(*Each.Place)))
          Step = Make.add(Step, Added, -Each.Direction);
      if (Step->is(Node::Integer) && Step->Number > 0)
        Most = Make.add(
            Most, Make.multiply(
                      Step, Make.subtract(Graph.tripsOf(*Loop, Waited.Assumed),
                                          Make.One)));
    }
    // A recursion that holds more at each level goes as deep as its data.
    for (const Context *Call = Waited.Site; Call != Waited.By->Start && Call;
         Call = Call->Parent)
      if (Call->Recurs &&
          any_of(Acquires.lookup(Waited.By), [&](const Acquire &Outer) {
            return Outer.Waited->Time < Waited.Time &&
                   Call->contains(Outer.Waited->Site) &&
                   boundsOf(Make.subtract(Most, held(Pool, *Waited.By,
                                                     Outer.Waited->PerThread)))
                           .Low > 0;
          }))
        return Make.add(Make.integer(std::max<int64_t>(1, boundsOf(Most).Low)),
                        Make.symbol(Node::Unknown, Call, 4));
    return Graph.sizeOf({extreme(Most, isExact(Pool, *Waited.By))}).Count;
  }

  /// \p Held with every condition in it at its worst, or at its best.
  Term extreme(Term Held, bool IsHighest) const {
    Linear Form(Held), Bound;
    Bound.Constant = Form.Constant;
    for (auto [Atom, Times] : Form.Parts)
      if (!Atom->isCondition())
        Bound.add(Atom, Times);
      else if ((Times > 0) == IsHighest)
        Bound.Constant += Times;
    return Make.sum(Bound);
  }

  Term heldOnExit(const ResourcePool &Pool, const Activation &By) const {
    return By.PerThreadOnExit
               ? simplify(Make, held(Pool, By, *By.PerThreadOnExit),
                          By.AssumedOnExit)
               : Make.Zero;
  }

  /// Whether its account balances on every path. If not, some test was not
  /// understood, and it is taken to hold only what it must.
  bool isExact(const ResourcePool &Pool, const Activation &By) const {
    return boundsOf(heldOnExit(Pool, By)).High <= 0;
  }

  /// A thread whose releases were not all seen may hold less than it seems to.
  bool givesAllBack(const ResourcePool &Pool, const Activation &By) const {
    if (W.All.Options.Partial && !By.BlindAt.empty())
      return false;
    const bool Releases =
        any_of(Pool.Counts, [&](const ResourcePool::Count &Each) {
          return any_of(writesTo(W, *Each.Place), [&](const Write &Step) {
            return Step.By == &By && Step.Step &&
                   signOf(Step.Step) == Each.Direction &&
                   Step.Time > firstAcquire(Pool, By)->Time;
          });
        });
    return Releases && boundsOf(extreme(heldOnExit(Pool, By), false)).High <= 0;
  }

  void addDemand(ResourcePool &Pool, const Activation &By) {
    const Wait *First = firstAcquire(Pool, By);
    if (!First || !Pool.Inferred.Count || !givesAllBack(Pool, By))
      return;
    Demand Made{.By = &By, .First = First, .Held = Make.One};
    const Wait *Outer = First;
    auto Consider = [&](const Wait &Waited, Term Wanted,
                        const Wait *Delegated) {
      if (!boundsOf(held(Pool, By, Waited.PerThread)).isFinite() &&
          (!isExact(Pool, By) || !By.PerThreadOnExit))
        return;
      Term Held = mostHeld(Pool, Waited);
      if (boundsOf(Held).High <= 0) {
        Outer = Delegated ? Outer : &Waited;
        return;
      }
      if (Term Most = Make.add(Held, Wanted); !isAtLeast(Make, Made.Held, Most))
        Made = {&By, Outer, &Waited, Delegated, Most};
    };
    for (const Wait &Waited : By.Waits) {
      if (any_of(Acquires[&By], [&](const Acquire &Each) {
            return Each.Waited == &Waited && Each.Pool == &Pool;
          })) {
        Term Need = Make.add(Make.subtract(headroom(Pool, Waited, true),
                                           headroom(Pool, Waited, false)),
                             Make.One);
        Consider(Waited, Graph.sizeOf({Need}).Count, nullptr);
      } else if (Waited.Time > First->Time) {
        for (const Demand &Other : Pool.Demands)
          if (Other.By->Parent == &By && Other.By->JoinSite == Waited.Site)
            Consider(Waited, Other.Held, Other.First);
      }
    }
    if (Made.Nested)
      findGate(Pool, Made);
    Pool.Demands.push_back(Made);
  }

  /// A mutex, another pool or a reserve that limits how many can hold at once.
  void findGate(const ResourcePool &Pool, Demand &Made) {
    const Activation &By = *Made.By;
    By.PerThreadOnEntry.compare(
        Made.First->PerThread, UINT32_MAX, [&](uint32_t Id, Value, Value) {
          Cell &Tally = W.cell(Id);
          if (!Tally.IsTally || !Tally.Parent->IsMutex)
            return;
          Cell &Mutex = *Tally.Parent;
          auto IsHeld = [&](const Wait &At) {
            return boundsOf(Make.subtract(tally(Mutex, At.PerThread),
                                          tally(Mutex, By.PerThreadOnEntry)))
                       .High < 0;
          };
          if (Mutex.Root->Maker != &By && IsHeld(*Made.First) &&
              IsHeld(*Made.Nested))
            std::tie(Made.Gate, Made.Admits) = std::pair(&Mutex, Make.One);
        });
    for (const ResourcePool &Other : Pools)
      if (&Other != &Pool && !Made.Gate && Other.Capacity.Count &&
          boundsOf(mostHeld(Other, *Made.First)).Low > 0 &&
          boundsOf(mostHeld(Other, *Made.Nested)).Low > 0)
        std::tie(Made.Gate, Made.Admits) =
            std::pair(Other.Place, Other.Capacity.Count);
    Term Admitted = Graph.sizeOf({headroom(Pool, *Made.First, false)}).Count;
    const bool TakesOne =
        any_of(Made.First->Conditions, [&](const Condition &Each) {
          const Write *Taken =
              countFor(Pool, Each) ? stepAfter(W, *Made.First, Each) : nullptr;
          return Taken && Taken->Step->is(Node::Integer) &&
                 std::abs(Taken->Step->Number) == 1 &&
                 Taken->Site->InnerLoop ==
                     Made.First->Site->InnerLoop->Parent->InnerLoop;
        });
    if (!Made.Gate && Made.First->Site->InnerLoop && TakesOne &&
        isAtLeast(Make, Pool.Inferred.Count, Make.add(Admitted, Make.One)))
      std::tie(Made.Gate, Made.Admits) = std::pair(Pool.Place, Admitted);
  }

  /// For people, a count that is not known is taken to reach its limit.
  Term smaller(Term Count, Term Limit, bool IsForPeople) const {
    if (!Limit || isAtLeast(Make, Limit, Count))
      return Count;
    return IsForPeople || isAtLeast(Make, Count, Limit)
               ? Limit
               : Make.min(Count, Limit);
  }

  /// How many threads can at once be holders that reach \p Level.
  Term holdersAt(const ResourcePool &Pool, Term Level, bool IsForPeople) const {
    MapVector<const void *, std::pair<Term, SmallVector<const Demand *, 4>>>
        Groups;
    SmallVector<const Demand *, 8> All;
    for (const Demand &Each : Pool.Demands) {
      if (!isAtLeast(Make, Each.Held, Level))
        continue;
      const Executor *On = Graph.executorOf(*Each.By);
      auto &[Limit, Members] =
          Groups[Each.Gate ? static_cast<const void *>(Each.Gate) : On];
      Term Threads = On ? On->Threads.Count : nullptr;
      Limit = Each.Gate ? Each.Admits : Threads;
      Members.push_back(&Each);
      All.push_back(&Each);
    }
    auto PeakOf = [&](ArrayRef<const Demand *> Members) {
      return Graph.peak(*Pool.Place, [&](const Activation &Task) -> Weight {
        const auto *Found = find_if(
            Members, [&](const Demand *Each) { return Each->By == &Task; });
        return Found == Members.end()
                   ? Weight{}
                   : Weight{Make.One, ((*Found)->Nested ? (*Found)->Nested
                                                        : (*Found)->First)
                                          ->Time};
      });
    };
    Term Sum = Make.Zero, Alone = Make.Zero;
    for (auto &[Key, Group] : Groups) {
      auto &[Limit, Members] = Group;
      Term Count = smaller(PeakOf(Members), Limit, IsForPeople);
      if (const Executor *On = Graph.executorOf(*Members.front()->By);
          On && all_of(Members, [&](const Demand *Each) {
            return Each->By->On == Members.front()->By->On;
          }))
        Count = smaller(Count, On->Threads.Count, IsForPeople);
      // Work done at start-up, before the tasks, does not add to theirs.
      SmallVector<const Demand *, 8> Others;
      copy_if(All, std::back_inserter(Others),
              [&](const Demand *Each) { return !is_contained(Members, Each); });
      if (!Key && !Others.empty() && PeakOf(Others) == PeakOf(All))
        Alone = Count;
      else
        Sum = Make.add(Sum, Count);
    }
    Sum = isAtLeast(Make, Sum, Alone) ? Sum : Make.max(Sum, Alone);
    return smaller(PeakOf(All), Sum, IsForPeople);
  }

  /// Adds up Cm - 1 over the holders, a level of Cm at a time.
  void total(ResourcePool &Pool) const {
    SmallVector<Term, 4> Levels;
    for (const Demand &Each : Pool.Demands)
      if (Each.Nested && !is_contained(Levels, Each.Held))
        Levels.push_back(Each.Held);
    stable_sort(Levels, [](Term Left, Term Right) {
      return boundsOf(Left).High < boundsOf(Right).High;
    });
    Pool.Needed = Pool.Sufficient = Pool.MostHeld = Make.One;
    for (Term Level : Levels) {
      Term Holders = holdersAt(Pool, Level, true),
           More = Make.subtract(Level, Pool.MostHeld);
      Pool.Holders = Pool.Holders ? Pool.Holders : Holders;
      const auto Exact =
          Holders->is(Node::Integer) && More->is(Node::Integer) &&
                  More->Number > 0
              ? connections_needed(Holders->Number, More->Number + 1)
              : std::nullopt;
      Pool.Needed =
          Make.add(Pool.Needed, Exact ? Make.integer(int64_t(*Exact) - 1)
                                      : Make.multiply(Holders, More));
      Pool.Sufficient = Make.add(
          Pool.Sufficient, Make.multiply(holdersAt(Pool, Level, false), More));
      Pool.MostHeld = Level;
    }
    if (!Pool.Holders)
      Pool.Holders = holdersAt(Pool, Make.One, true);
  }

  const TaskGraph &Graph;
  World &W;
  Terms &Make;
  std::deque<ResourcePool> Pools;
  DenseMap<const Cell *, ResourcePool *> PoolOf;
  DenseMap<const Activation *, SmallVector<Acquire, 2>> Acquires;
};

} // namespace

std::deque<ResourcePool> findResourcePools(const TaskGraph &Graph) {
  return Finder(Graph).run();
}

} // namespace pooltidy
