//===- Counting.cpp - How many tasks can be under way at once -------------===//
//
// An activation stands for as many instances as the loops around its submit
// make, unless its submitter waits for each one before the next.
//
//===----------------------------------------------------------------------===//

#include "graph/Admission.h"
#include "llvm/ADT/DenseSet.h"

using namespace llvm;

namespace pooltidy {

/// How often \p Fact holds, if it keeps a count that \p Loop raises below a
/// number.
static Term roomIn(Terms &Make, const Context &Loop, Term Fact) {
  Term Gap = asNegative(Make, Fact);
  const Linear Form(Gap ? Gap : Make.Zero);
  if (Form.Parts.size() != 1 || Form.Parts[0].second != 1 ||
      !is_contained(Loop.Facts->Rising, Form.Parts[0].first))
    return nullptr;
  Term Room = Make.subtract(Make.Zero, Make.onEntry(Gap, &Loop));
  return Room->is(Node::Integer) && Room->Number > 0 ? Room : nullptr;
}

Term TaskGraph::tripsOf(const Context &Loop, const Path *Assumed) const {
  Term &Known = Trips[{&Loop, Assumed}];
  return Known ? Known : Known = countTrips(Loop, Assumed);
}

Term TaskGraph::countTrips(const Context &Loop, const Path *Assumed) const {
  auto CanComeBack = [&](Cell &Tested) {
    return Tested.IsCounter ||
           any_of(W.writesTo(Tested), [&](const Write &Each) {
             return Each.By->Parent && !Each.By->Start->contains(&Loop) &&
                    Each.Stored == Make.Zero;
           });
  };
  // An unknown object may be another in each turn.
  const auto IsOfAnyObject = [&](Term Carried) {
    return Carried->is(Node::InCell) &&
           W.cell(Carried->Number).Root->Kind == Object::Opaque;
  };
  // A test that holds only in the first or one other iteration, as in lazy
  // initialisation, makes it happen once.
  for (Term Fact : factsSince(Assumed, Loop.Facts->Continues)) {
    Term Own = Make.ownView(Fact);
    if (Term Room = roomIn(Make, Loop, Own);
        Room && Loop.Facts->Trips && !W.readsSharedSize(Fact))
      return Make.min(Loop.Facts->Trips, Room);
    const bool IsDenied = Own->is(Node::Not);
    Term Test = withoutNot(Own);
    if (!Test->is(Node::IsZero) || readsShared(Fact, CanComeBack))
      continue;
    Linear Form((*Test)[0]);
    // The last is picked out by the number of trips.
    erase_if(Form.Parts, [&](auto Part) {
      return !IsDenied && Loop.Facts->Trips &&
             Linear(Loop.Facts->Trips).coefficient(Part.first);
    });
    if (Form.Parts.size() == 1 && Form.Parts[0].first->is(Node::Carried) &&
        Form.Parts[0].first->context() == &Loop &&
        !IsOfAnyObject(Form.Parts[0].first) &&
        (!IsDenied || (Form.Constant == 0 && Make.onEntry(Own) == Make.One)))
      return Make.One;
  }
  return Loop.Facts->Trips ? Loop.Facts->Trips : Make.One;
}

/// Whether each iteration of \p Loop has a \p Shared of its own.
bool TaskGraph::isMadeIn(const Context &Loop, const Cell &Shared) const {
  return Loop.contains(Shared.Root->Made) &&
         tripsOf(Loop, Shared.Root->Assumed) != Make.One;
}

Term TaskGraph::instances(const Event &Begun, const Cell &Shared) const {
  Term Count = Make.One;
  for (const Context *Loop = Begun.Site->InnerLoop; Loop;
       Loop = Loop->Parent->InnerLoop)
    if (!Loop->contains(Shared.Root->Made) && Loop->At)
      Count = Make.multiply(Count, tripsOf(*Loop, Begun.Assumed));
  return Count;
}

bool TaskGraph::repeatsTogether(const Activation &First,
                                const Activation &Second,
                                const Cell &Shared) const {
  for (const Context *Loop = First.Start->InnerLoop; Loop;
       Loop = Loop->Parent->InnerLoop)
    if (Loop->contains(Second.Start) && !isMadeIn(*Loop, Shared) &&
        tripsOf(*Loop, First.Submitted.Assumed) != Make.One)
      return true;
  return false;
}

class TaskGraph::Counter {
public:
  Counter(const TaskGraph &Graph, const Cell &Shared, Weigh WeightOf)
      : Graph(Graph), Make(Graph.Make), Shared(Shared) {
    for (const Activation *Each : Graph.W.Activations)
      if (const Weight Own = Each->Repeats ? Weight{} : WeightOf(*Each);
          Own.Amount || Each->Repeats) {
        Weights[Each] = Own;
        for (const Activation *Above = Each;
             Above && Involved.insert(Above).second;)
          Above = Above->Parent;
        for (const Activation *Above = Each;
             Own.Amount && Above && Weighty.insert(Above).second;)
          Above = Above->Parent;
      }
  }

  Term total() {
    Term Sum = Make.Zero, Unseen = Make.Zero;
    for (const Activation *Each : Graph.W.Activations) {
      if (Each->Parent || !Involved.contains(Each))
        continue;
      const Context *Callers = Each->Start->InnerLoop;
      Term Peak = peakOf(*Each);
      if (Callers && !Graph.isMadeIn(*Callers, Shared))
        Peak = Make.multiply(Callers->Facts->Trips, Peak);
      // Nothing shows that these overlap with each other, or with the rest.
      if (Each->isFurtherRoot())
        Unseen = larger(Unseen, Peak);
      else
        Sum = Make.add(Sum, Peak);
    }
    return Unseen == Make.Zero ? Sum : larger(Sum, Unseen);
  }

private:
  struct Span {
    const Activation *Of;
    uint32_t Until;
    Term Amount;
  };

  Term larger(Term Left, Term Right) {
    if (isAtLeast(Make, Left, Right))
      return Left;
    return isAtLeast(Make, Right, Left) ? Right : Make.max(Left, Right);
  }

  /// Whether the line that submits \p Task submits another on the same path,
  /// which has tasks of its own.
  bool hasBusyTwin(const Activation &Task) const {
    return any_of(Task.Parent->Children, [&](const Activation *Twin) {
      return Twin != &Task &&
             Twin->Submitted.Site->At == Task.Submitted.Site->At &&
             Twin->On == Task.On && !Twin->Children.empty() &&
             !Graph.areExclusive(Twin->Submitted.Assumed,
                                 Task.Submitted.Assumed);
    });
  }

  /// Whether the turn that starts \p Next also leaves something that counts
  /// under way, as an accept leaves a session.
  bool leavesOneBehind(const Activation &Next) const {
    return any_of(Next.Parent->Children, [&](const Activation *Side) {
      return Side != &Next && Side->Signature != Next.Signature &&
             Weighty.contains(Side) && Side->JoinTime == Activation::Never &&
             !Graph.areExclusive(Side->Submitted.Assumed,
                                 Next.Submitted.Assumed);
    });
  }

  /// A chain of tasks that was cut at \p Cut has no bound if each turn adds to
  /// the peak: a task counts while the next is under way, or the chain
  /// branches.
  bool growsWithoutBound(const Activation &Cut) {
    bool HasWeight = false, Branches = false;
    for (const Activation *Next = &Cut; Next != Cut.Repeats;
         Next = Next->Parent) {
      const Weight Own = Weights.lookup(Next->Parent);
      if ((Own.Amount && Next->Submitted.Time < Own.At &&
           Own.At <= Next->JoinTime) ||
          leavesOneBehind(*Next))
        return true;
      HasWeight |= Own.Amount != nullptr;
      Branches |= Next != &Cut && Next->JoinTime == Activation::Never &&
                  (copiesOf(*Next, nullptr) != Make.One || hasBusyTwin(*Next));
    }
    return HasWeight && Branches;
  }

  /// How many of its pool's threads \p Task and its own children there keep,
  /// at the least, while something below them counts.
  int threadsTakenBy(const Activation &Task) {
    int Fewest = INT_MAX;
    for (const Activation *Child : Task.Children) {
      if (!Involved.contains(Child))
        continue;
      const bool KeepsAThread =
          Child->On == Task.On && !Weights.contains(Child) &&
          all_of(Child->Children,
                 [](const Activation *Work) { return Work->JoinSite; });
      Fewest = std::min(Fewest, KeepsAThread ? threadsTakenBy(*Child) : 0);
    }
    return Fewest == INT_MAX ? 1 : Fewest + 1;
  }

  /// How many instances of \p Child one parent has under way, if it waits for
  /// them at \p Ends.
  Term copiesOf(const Activation &Child, const Context *Ends) {
    // Its own tests may pick one out by its index.
    const Wait *Stays = Weights.lookup(&Child).Stays;
    const Event &Reached = Stays ? *Stays : Child.Submitted;
    Term Count = Make.One;
    for (const Context *Step = Child.Submitted.Site;
         Step && Step != Child.Parent->Start; Step = Step->Parent) {
      if (Step->What == Context::Loop && !Step->contains(Ends) &&
          !Graph.isMadeIn(*Step, Shared)) {
        Count = Make.multiply(
            Count,
            checkedCount(Graph, Child, Graph.tripsOf(*Step, Reached.Assumed)));
        if (Term Gate = Weights.lookup(&Child).IgnoresGates
                            ? nullptr
                            : gateBefore(Graph, Child, *Step))
          Count =
              Make.min(Count, Make.max(Graph.sizeOf({Gate}).Count, Make.One));
      }
      const bool Overlaps =
          Step->Recurs &&
          any_of(Child.Parent->Children, [&](const Activation *Later) {
            return Later->Submitted.Site->At == Child.Submitted.Site->At &&
                   Later->Submitted.Time > Child.Submitted.Time &&
                   Later->Submitted.Time < Child.JoinTime;
          });
      if (Overlaps && !Step->contains(Shared.Root->Made))
        Count = Make.multiply(Count, anyNumber(Make, Step));
    }
    // Tasks that see their own work through take turns on their pool's threads.
    const Executor *Pool = Graph.executorOf(Child);
    if (Pool && Pool->canStarve() && !Weights.lookup(&Child).Amount &&
        all_of(Child.Children, [&](const Activation *Work) {
          return !Involved.contains(Work) || Work->JoinSite;
        })) {
      Term Most = Make.max(
          Make.divide(Pool->Threads.Count, Make.integer(threadsTakenBy(Child))),
          Make.One);
      return isAtLeast(Make, Most, Count) ? Count : Make.min(Count, Most);
    }
    return Count;
  }

  /// The peak of a task that was not run, because it repeats an ancestor.
  Term peakOfCut(const Activation &Cut) {
    const bool HasOwnShared = Cut.Repeats->Start->contains(Shared.Root->Made);
    return !HasOwnShared && growsWithoutBound(Cut)
               ? anyNumber(Make, Shared.Root->Top)
               : Make.Zero;
  }

  /// What each child of \p Task adds, and for how long.
  SmallVector<Span, 8> spansOf(const Activation &Task) {
    SmallVector<Span, 8> Spans;
    for (const Activation *Child : Task.Children) {
      if (!Involved.contains(Child))
        continue;
      Term Each = Child->Repeats ? peakOfCut(*Child) : peakOf(*Child);
      if (Each == Make.Zero)
        continue;
      const Activation *Until = Weights.lookup(Child).Until;
      const bool EndsEarly = Until && Until->Parent == &Task &&
                             Until->Submitted.Time < Child->JoinTime;
      Spans.push_back(
          {Child, EndsEarly ? Until->Submitted.Time : Child->JoinTime,
           Make.multiply(Each,
                         copiesOf(*Child, EndsEarly ? Until->Submitted.Site
                                                    : Child->JoinSite))});
    }
    return Spans;
  }

  Term peakOf(const Activation &Task) {
    // These keep the work linear in the number of children.
    constexpr size_t MostPathsCompared = 8, MostMomentsTried = 64;
    const SmallVector<Span, 8> Spans = spansOf(Task);
    auto SumAt = [&](uint32_t Time, const Path *On) {
      Term Sum = Make.Zero;
      SmallVector<const Path *, 8> Paths{On};
      for (const Span &Each : reverse(Spans))
        if (Each.Of->Submitted.Time <= Time && Time <= Each.Until &&
            none_of(ArrayRef(Paths).take_front(MostPathsCompared),
                    [&](const Path *Taken) {
                      return Graph.areExclusive(Taken,
                                                Each.Of->Submitted.Assumed);
                    })) {
          Sum = Make.add(Sum, Each.Amount);
          Paths.push_back(Each.Of->Submitted.Assumed);
        }
      return Sum;
    };
    Term Peak = Make.Zero;
    if (const Weight Own = Weights.lookup(&Task); Own.Amount)
      Peak = Make.add(Own.Amount, SumAt(Own.At, nullptr));
    for (const Span &Each : ArrayRef(Spans).take_back(MostMomentsTried))
      Peak = larger(Peak,
                    SumAt(Each.Of->Submitted.Time, Each.Of->Submitted.Assumed));
    return Peak;
  }

  const TaskGraph &Graph;
  Terms &Make;
  const Cell &Shared;
  DenseMap<const Activation *, Weight> Weights;
  /// Those with a weight or a cut chain below them; and with a weight.
  DenseSet<const Activation *> Involved, Weighty;
};

Term TaskGraph::peak(const Cell &Shared, Weigh WeightOf) const {
  MapVector<const Cell *, Term> Limits;
  DenseMap<const Activation *, const Cell *> AdmittedBy;
  for (const Activation *Task : W.Activations)
    if (const Wait *Stays = Task->Repeats ? nullptr : WeightOf(*Task).Stays)
      if (const auto Test = admissionTo(*this, *Stays, Shared)) {
        Limits.insert({Test->Claimed, Test->Most});
        AdmittedBy[Task] = Test->Claimed;
      }
  auto PeakPast = [&](const Cell *Claimed) {
    return Counter(*this, Shared,
                   [&](const Activation &Task) {
                     return AdmittedBy.lookup(&Task) == Claimed ? WeightOf(Task)
                                                                : Weight{};
                   })
        .total();
  };
  Term Total = PeakPast(nullptr);
  for (const auto [Claimed, Most] : Limits)
    Total = Make.add(Total, Make.min(PeakPast(Claimed), Most));
  return Total;
}

Term TaskGraph::mostOutstanding(const Executor &Pool) const {
  Term &Most = Outstanding[&Pool];
  if (!Most)
    Most = peakOn(Pool, [&](const Activation &) {
      return Weight{.Amount = Make.One, .IgnoresGates = true};
    });
  return Most;
}

Term TaskGraph::peakOn(const Executor &Pool, Weigh WeightOf) const {
  Term Total = Make.Zero;
  for (const Executor &Each : Executors) {
    if (&Each != &Pool && Each.Host != &Pool)
      continue;
    Term Count = peak(*Pool.Place, [&](const Activation &Task) {
      return executorOf(Task) == &Each ? WeightOf(Task) : Weight{};
    });
    // A strand takes no more of its host's threads than it has itself.
    if (&Each != &Pool && Each.Threads.Count)
      Count = Make.min(Count, Each.Threads.Count);
    Total = Make.add(Total, Count);
  }
  return Total;
}

} // namespace pooltidy
