//===- Workers.cpp - How many threads an executor has ---------------------===//

#include "graph/Workers.h"

using namespace llvm;

namespace pooltidy {

/// The number that \p Limit cannot exceed, if it is the lesser of that and a
/// count of work.
static Term fixedBound(Terms &Make, Term Limit) {
  if (!Limit->is(Node::Select))
    return Limit;
  Term Left = (*Limit)[1], Right = (*Limit)[2];
  if (Limit != Make.min(Left, Right) && Limit != Make.min(Right, Left))
    return Limit;
  const auto Varies = [](Term Each) {
    return Each->has(Node::HasShared | Node::HasCarried);
  };
  return Varies(Left) ? Right : Varies(Right) ? Left : Limit;
}

/// For a worker that is started on demand: the count that it must stay below.
static Term limitOnSpawning(const TaskGraph &Graph, const Activation &Worker) {
  auto CountsItIn = [&](const Write &Each) {
    const Context *Call = Worker.OwnerCall.Site;
    return Each.By == Worker.Parent && isStep(Each, 1) &&
           (!Call || Call->contains(Each.Site)) &&
           !areExclusive(Each.Assumed, Worker.Submitted.Assumed);
  };
  auto IsCount = [&](Term Atom) {
    return Atom->is(Node::Carried) ||
           (Atom->is(Node::Shared) &&
            any_of(Graph.W.writesTo(*Atom->cell()), CountsItIn));
  };
  const auto Facts =
      factsSince(Worker.Submitted.Assumed, Worker.OwnerCall.Assumed);
  for (Term Fact : reverse(Facts))
    if (Term Gap = asNegative(Graph.Make, Fact))
      for (auto [Atom, Times] : Linear(Gap).Parts)
        if (Term Limit = fixedBound(Graph.Make, Graph.Make.subtract(Atom, Gap));
            Times == 1 && IsCount(Atom) &&
            !Limit->has(Node::HasShared | Node::HasCarried))
          return Limit;
  return nullptr;
}

/// Whether \p Started is started only if a flag says that none has been yet.
static bool isGuardedByFlag(const TaskGraph &Graph, const Activation &Started) {
  const Activation &Starter = *Started.Parent;
  const Event &Since =
      Started.What == Activation::Task ? Starter.Submitted : Started.OwnerCall;
  return any_of(factsSince(Started.Submitted.Assumed, Since.Assumed),
                [&](Term Fact) { return testsFlagOf(Graph.W, Fact, Starter); });
}

/// Whether \p Worker is started only if a static is unset, which its starter
/// then sets, by a line that starts an \p Earlier worker too.
static bool isStartedAlready(const TaskGraph &Graph, const Activation &Worker,
                             ArrayRef<Activation *> Earlier) {
  const auto IsOnceFlag = [&](const Cell &Flag) {
    return !Flag.IsCounter && !Flag.Root->Maker &&
           any_of(Graph.W.writesTo(Flag), [&](const Write &Each) {
             return Each.By == Worker.Parent && Each.Stored != Graph.Make.Zero;
           });
  };
  const auto IsUnset = [&](Term Fact) {
    return Fact->is(Node::IsZero) && (*Fact)[0]->is(Node::Shared) &&
           IsOnceFlag(*(*Fact)[0]->cell());
  };
  return Worker.Parent &&
         any_of(Earlier,
                [&](const Activation *Other) {
                  return Other->Signature == Worker.Signature;
                }) &&
         any_of(factsSince(Worker.Submitted.Assumed,
                           Worker.Parent->Submitted.Assumed),
                IsUnset);
}

/// Whether the call that submits \p Task starts \p Worker each time.
static bool isStartedFor(const TaskGraph &Graph, const Activation &Worker,
                         const Activation &Task) {
  const Context *Call = Worker.OwnerCall.Site;
  return Worker.Parent == Task.Parent && Call && Call->Receiver &&
         Call->contains(Task.Start) &&
         Worker.Start->InnerLoop == Task.Start->InnerLoop &&
         !isGuardedByFlag(Graph, Worker);
}

/// Whether each nested task, or else each task, brings a worker of its own.
static bool growsWithTasks(const TaskGraph &Graph, const Executor &Pool) {
  auto HasWorker = [&](const Activation *Task) {
    return any_of(Pool.Workers, [&](const Activation *Worker) {
      return isStartedFor(Graph, *Worker, *Task);
    });
  };
  auto Nested = make_filter_range(Pool.Tasks, [&](const Activation *Task) {
    return Graph.runsOn(*Task->Parent, Pool);
  });
  if (!Nested.empty())
    return all_of(Nested, HasWorker);
  return Pool.Tasks.size() > 1 && all_of(Pool.Tasks, HasWorker);
}

/// For an executor whose workers are tasks of another. A strand has one under
/// way; any other has as many as were submitted.
static Size countBorrowed(const TaskGraph &Graph, const Executor &Pool) {
  if (any_of(Pool.Workers, [&](const Activation *Drain) {
        return isGuardedByFlag(Graph, *Drain);
      }))
    return {Graph.Make.One};
  return Graph.sizeOf({Graph.peak(*Pool.Place, [&](const Activation &Each) {
    return Graph.oneIf(is_contained(Pool.Workers, &Each));
  })});
}

/// How many instances of \p Worker serve \p Pool. The loops that go through an
/// array of pools add none to one of them.
static Term copiesFor(const TaskGraph &Graph, const Activation &Worker,
                      const Cell &Pool) {
  const Context *Call = Worker.OwnerCall.Site;
  if (!Pool.IsSummary || !Call || Call->Receiver != &Pool) {
    Term Copies = Graph.instances(Worker.Submitted, Pool);
    const Context *Making = Pool.Root->Made->InnerLoop;
    // As many threads as a loop has made executors are one for each.
    return Making && Copies == Making->Facts->Trips &&
                   Graph.isOneOfMany(Pool, Worker.Start)
               ? Graph.Make.One
               : Copies;
  }
  Term Count = Graph.Make.One;
  for (const Context *Loop = Worker.Start->InnerLoop; Call->contains(Loop);
       Loop = Loop->Parent->InnerLoop)
    Count = Graph.Make.multiply(Count,
                                Graph.tripsOf(*Loop, Worker.Submitted.Assumed));
  return Count;
}

/// Copies of \p Worker that each serve one of the executors in a container are
/// spread over those.
static Term shareOf(const TaskGraph &Graph, const Activation &Worker,
                    const Queue &Served, Term Copies) {
  const auto ContainerOf = [](const Cell &Place) {
    return Place.Parent ? (Place.Parent->Extent ? Place.Parent : nullptr)
                        : Place.Root->Container;
  };
  const Cell *Container = ContainerOf(*Served.Place);
  if (!Served.IsModelled || !Container || !Copies->is(Node::Integer))
    return Copies;
  const int64_t Executors = count_if(Graph.W.Queues, [&](const Queue &Each) {
    return ContainerOf(*Each.Place) == Container &&
           any_of(Each.Consumers,
                  [&](const Consumer &Serves) { return Serves.By == &Worker; });
  });
  return Executors > 1
             ? Graph.Make.integer(divideCeilSigned(Copies->Number, Executors))
             : Copies;
}

namespace {
/// Workers of which only one is started in any run, as by the modes of a
/// program, and the most copies that one has.
struct Shift {
  SmallVector<const Activation *, 2> Rivals;
  Term Most;
};
} // namespace

static void addShift(const TaskGraph &Graph, SmallVectorImpl<Shift> &Shifts,
                     const Activation &Worker, Term Copies) {
  const auto Excludes = [&](const Activation *Rival) {
    return Rival->Parent == Worker.Parent &&
           Graph.areExclusive(Rival->Submitted.Assumed,
                              Worker.Submitted.Assumed);
  };
  for (Shift &Each : Shifts)
    if (all_of(Each.Rivals, Excludes)) {
      Each.Rivals.push_back(&Worker);
      Each.Most = Graph.Make.max(Each.Most, Copies);
      return;
    }
  Shifts.push_back({{&Worker}, Copies});
}

bool isToppedUp(const Executor &Pool) {
  return count_if(Pool.Workers, [](const Activation *Worker) {
           const Context *Loop = Worker->Start->InnerLoop;
           Term Trips = Loop && Loop->At ? Loop->Facts->Trips : nullptr;
           return Trips && Trips->is(Node::Unknown) && Trips->is(Node::Fresh) &&
                  Trips->context() == Loop && Worker->OwnerCall.Site &&
                  Worker->OwnerCall.Site->Receiver &&
                  Loop->In->owner() == Worker->OwnerCall.Site->Receiver->Holds;
         }) > 1;
}

Size countWorkers(const TaskGraph &Graph, const Executor &Pool) {
  Terms &Make = Graph.Make;
  const Queue &Source = *Pool.Queues.front();
  Value Total = Source.IsModelled ? Source.Threads : Value{Make.Zero};
  if (boundsOf(Total.Known).High < 0 || !Pool.ReusesThreads)
    return {};
  if (!Source.IsModelled && Pool.Host)
    return countBorrowed(Graph, Pool);

  bool Grows = growsWithTasks(Graph, Pool);
  SmallVector<Shift, 2> Counted;
  for (const auto [Index, Worker] : enumerate(Pool.Workers)) {
    if (isStartedAlready(Graph, *Worker,
                         ArrayRef(Pool.Workers).take_front(Index)))
      continue;
    const Activation *Starter = Worker->Parent;
    const Context *Loop = Worker->Start->InnerLoop;
    const bool IsByPool = Starter && (Graph.runsOn(*Starter, Pool) ||
                                      Graph.employerOf(*Starter) == &Pool);
    const bool IsOnDemand =
        IsByPool || any_of(Pool.Tasks, [&](const Activation *Task) {
          return isStartedFor(Graph, *Worker, *Task);
        });
    if (Term Limit = IsOnDemand ? limitOnSpawning(Graph, *Worker) : nullptr)
      return Graph.sizeOf({Limit});
    Grows |= IsByPool && Loop == Starter->Start->InnerLoop;
    Term Count = Starter ? shareOf(Graph, *Worker, Source,
                                   copiesFor(Graph, *Worker, *Pool.Place))
                         : Make.One;
    Grows |= IsOnDemand && !Graph.sizeOf({Count}).Count->isConstant() && Loop &&
             !Worker->OwnerCall.Site->contains(Loop);
    addShift(Graph, Counted, *Worker, Count);
    if (Loop && !Total.From)
      Total.From = Loop->Facts->TripsOrigin;
  }
  for (const Shift &Each : Counted)
    Total.Known = Make.add(Total.Known, Each.Most);
  return Grows ? Size{} : Graph.sizeOf(Total);
}

} // namespace pooltidy
