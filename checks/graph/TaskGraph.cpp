//===- TaskGraph.cpp - Executors and their tasks --------------------------===//

#include "graph/TaskGraph.h"
#include "graph/Workers.h"
#include "models/Primitives.h"

using namespace llvm;

namespace pooltidy {

TaskGraph::TaskGraph(const Solution &Solved) : W(Solved), Make(Solved.Make) {
  HasBlindCalls = any_of(W.Activations, [&](const Activation *Each) {
    return callsUnseen(*Each);
  });
  findFloors();
  for (const Queue &Source : W.Queues)
    if (roleOf(*Source.Place).Work == &Source &&
        (Source.IsModelled ? Source.Threads && Source.DeclaredInPass == W.Pass
                           : !Source.Consumers.empty()))
      add(Source);
  for (Executor &Pool : Executors)
    describe(Pool);
  for (Executor &Pool : Executors)
    if (Pool.Host)
      append_range(Pool.Host->Tasks, Pool.Tasks);
}

/// Queues that one thread takes from are one executor.
void TaskGraph::add(const Queue &Source) {
  const bool HasThreads = any_of(Source.Consumers, [](const Consumer &Each) {
    return Each.By->What == Activation::Thread;
  });
  // A root that runs the work beside real workers is only helping them.
  SmallVector<Activation *, 2> Workers;
  for (const Consumer &Each : Source.Consumers)
    if (Source.IsModelled || !HasThreads || Each.By->What == Activation::Thread)
      Workers.push_back(Each.By);
  Executor *Pool = nullptr;
  for (const Activation *Worker : Workers)
    if (!Source.IsModelled && Worker->What == Activation::Thread && !Pool)
      Pool = employerOf(*Worker);
  if (!Pool)
    Pool = &Executors.emplace_back();
  Pool->Queues.push_back(&Source);
  ByQueue[&Source] = Pool;
  append_range(Pool->Tasks, Source.Tasks);
  for (Activation *Worker : Workers)
    if (!is_contained(Pool->Workers, Worker)) {
      Pool->Workers.push_back(Worker);
      ByWorker.try_emplace(Worker, Pool);
    }
}

/// The object that a user would call the pool: the one whose code starts
/// \p Worker and that has \p Items inside, or else that outlasts its workers.
Cell *TaskGraph::ownerOf(Cell &Items, const Activation &Worker) const {
  Cell *Starter = nullptr;
  for (const Context *Call = Worker.Submitted.Site;
       Call && Call->What != Context::Start; Call = Call->Parent) {
    Cell *Object = Call->What == Context::Call && !Call->Callee->IsModel
                       ? Call->Receiver
                       : nullptr;
    if (!Object || !Object->Holds ||
        Object->Holds->is(facts::TypeKind::Closure) ||
        Object->Holds->has(facts::Type::Sealed))
      continue;
    if (Object->contains(&Items))
      return Object;
    const Context *Loop = Object->Root->Made->InnerLoop;
    if (!Starter && !Object->IsSummary &&
        Object->Root->Birth < Items.Root->Birth &&
        (!Loop || Loop->contains(Items.Root->Made)))
      Starter = Object;
  }
  if (Starter)
    return Starter;
  Cell *Container = Items.Field == W.Elements ? Items.Parent : &Items;
  while (Container->Parent &&
         (!Container->isNamedField() || Container->IsSummary))
    Container = Container->Parent;
  return Container->Parent ? Container->Parent : Container;
}

bool TaskGraph::isOneOfMany(const Cell &Place,
                            ArrayRef<const Context *> Uses) const {
  // Each that a loop puts in one variable replaces the last.
  const Cell *Owner = Place.Root->NamedBy;
  const auto IsReplacedIn = [&](const Context &Loop) {
    return Owner && Owner->Holds &&
           Owner->Holds->Name.ends_with("::unique_ptr") && !Owner->IsSummary &&
           !Owner->Root->Container && !Loop.contains(Owner->Root->Made);
  };
  for (const Context *Loop = Place.Root->Made->InnerLoop; Loop;
       Loop = Loop->Parent->InnerLoop)
    if (isMadeIn(*Loop, Place) && !IsReplacedIn(*Loop) &&
        any_of(Uses,
               [&](const Context *Each) { return !Loop->contains(Each); }))
      return true;
  // Each thread has its own.
  return Place.IsSummary || Place.isThreadLocal();
}

static bool isStack(const Cell &Items) {
  return (Items.Ends & Cell::PushedBack && Items.Ends & Cell::PoppedBack) ||
         (Items.Ends & Cell::PushedFront && Items.Ends & Cell::PoppedFront);
}

void TaskGraph::describe(Executor &Pool) {
  const Queue &Source = *Pool.Queues.front();
  const Cell &Items = *Source.Place;
  Pool.Place = Source.Place;
  Pool.Host = executorOf(Source.Host);
  Pool.Strands = Source.Options & models::Strands;
  Pool.Rejects = Source.Options & models::Rejects;
  Pool.IsFifo = !(Source.Options & models::Unordered) && !isStack(Items);
  Pool.Made = Source.Sized;
  if (!Source.IsModelled) {
    Pool.Place = ownerOf(*Source.Place, *Pool.Workers.front());
    Pool.Made = Pool.Workers.front()->Submitted.Site;
    Pool.ReusesThreads = any_of(
        Source.Consumers, [](const Consumer &Each) { return Each.TakesMany; });
  }
  if (Pool.Place->Built)
    Pool.Made = Pool.Place->Built;
  Pool.Inferred = countWorkers(*this, Pool);
  Pool.Threads = declaredOr(Pool.Inferred, *Pool.Place, "threads");

  const auto Starts = to_vector_of<const Context *>(
      map_range(Pool.Tasks, std::mem_fn(&Activation::Start)));
  Pool.IsOneOfMany = isOneOfMany(*Pool.Place, Starts);
  // With a queue for each worker and no stealing, idle workers are no help.
  Pool.Strands |= !Source.IsModelled && !Pool.IsOneOfMany &&
                  Pool.Queues.size() == 1 && !Source.IsStolenFrom &&
                  Items.Field == W.Elements && isOneOfMany(Items, Starts);
  Pool.Strands |= Source.IsLane && !Source.IsStolenFrom && !Pool.IsOneOfMany;
  Term Count = Pool.Threads.Count;
  const bool MayHaveUnseenWorkers =
      isPartial() && !Pool.Threads.Declared &&
      (isExposed(*Pool.Place) ||
       (Count && (Count->has(Node::HasExternal) || Pool.Threads.IsExternal)));
  Pool.IsEstablished = Count != Make.Zero && !MayHaveUnseenWorkers &&
                       (Pool.Threads.Declared || !isToppedUp(Pool));
}

bool TaskGraph::mayHide(const Activation &Task, const Cell &Place,
                        uint32_t First, uint32_t Last) const {
  return any_of(Task.Gaps, [&](const Gap &Each) {
    return First <= Each.Time && Each.Time <= Last &&
           W.All.mayTouch(Each, Place);
  });
}

bool TaskGraph::isExposed(const Cell &Place) const {
  for (const Cell *Outer = &Place; Outer; Outer = Outer->Parent)
    if (roleOf(*Outer).HasEscaped)
      return true;
  return Place.Root->Kind == Object::External ||
         (HasBlindCalls && !Place.Root->Maker);
}

Term TaskGraph::headroomOf(const Condition &Awaited, int Direction) const {
  Term Gap = asNegative(Make, Awaited.Test);
  if (Gap)
    Gap = Make.add(Gap, Make.One);
  else if (Awaited.Test->is(Node::IsZero))
    Gap = Make.multiply(
        (*Awaited.Test)[0],
        Make.integer(Direction *
                     Linear((*Awaited.Test)[0]).coefficient(Awaited.Read)));
  return Gap ? withStartOf(Make, Gap, Awaited.Read) : nullptr;
}

std::optional<Declaration> TaskGraph::declared(const Cell &Place,
                                               StringRef Name) const {
  for (const Cell *Outer = &Place; Outer; Outer = Outer->holder())
    for (const auto &[Annotated, Given] : W.Annotated)
      if (Annotated == Outer && Given.name() == Name)
        return Given;
  return std::nullopt;
}

Size TaskGraph::declaredOr(const Size &Inferred, const Cell &Place,
                           StringRef Name) const {
  const std::optional<Declaration> Given = declared(Place, Name);
  if (!Given || Given->arguments().size() != 1 ||
      Given->arguments()[0].Value <= 0)
    return Inferred;
  return {.Count = Make.integer(Given->arguments()[0].Value),
          .Declared = Given};
}

bool TaskGraph::runsOn(const Activation &Task, const Executor &Pool) const {
  const Executor *Own = executorOf(Task);
  return Own && (Own == &Pool || Own->Host == &Pool);
}

/// The ancestors of the two, or the two themselves, that share a parent.
static std::pair<const Activation *, const Activation *>
siblingsOf(const Activation &First, const Activation &Second) {
  for (const Activation *Left = &First; Left->Parent; Left = Left->Parent)
    for (const Activation *Right = &Second; Right->Parent;
         Right = Right->Parent)
      if (Left->Parent == Right->Parent && Left != Right)
        return {Left, Right};
  return {};
}

bool TaskGraph::endsBefore(const Activation &First,
                           const Activation &Second) const {
  auto [Left, Right] = siblingsOf(First, Second);
  for (const Activation *Step = &First; Left && Step != Left;
       Step = Step->Parent)
    if (Step->JoinTime == Activation::Never)
      return false;
  return Left && Left->JoinTime < Right->Submitted.Time;
}

bool TaskGraph::startsBefore(const Activation &First,
                             const Activation &Second) const {
  if (&First == &Second || Second.descendsFrom(&First) ||
      endsBefore(First, Second))
    return true;
  auto [Left, Right] = siblingsOf(First, Second);
  const Executor *Pool = executorOf(First);
  return Left == &First && Pool && Pool->IsFifo && runsOn(Second, *Pool) &&
         !(Right->Options & models::Unordered) &&
         First.Submitted.Time < Right->Submitted.Time;
}

} // namespace pooltidy
