//===- Workers.cpp - Threads, tasks and home-made executors ---------------===//
//
// An executor is recognised by what it does: some thread takes an item that
// others left in a place, and calls it. From the next pass on, each store to
// that place starts a task. The task is one turn of the worker's own loop with
// that item, so whatever the pool does around a task is seen too.
//
//===----------------------------------------------------------------------===//

#include "solve/Interpreter.h"
#include "llvm/ADT/Hashing.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace llvm;
using pooltidy::facts::Op;

namespace pooltidy {

constexpr size_t MostActivations = 4000;
constexpr unsigned MostStartsFromOnePlace = 256, MostStartsIfLarge = 16;

Interpreter::Interpreter(World &Here, Activation &Self, uint64_t Budget)
    : W(Here), All(Here.All), Make(Here.Make), Self(Self),
      LastStep(Here.Steps + Budget), Began(Here.Clock) {}

void Interpreter::runRoot(Function &Entry, ArrayRef<Global *> Statics) {
  Frame Outside{.Code = &Entry, .Entry = Self.Start, .Where = Self.Start};
  F = &Outside;
  Now.IsLive = true;
  Self.Handle = &allocate(&Self, nullptr, Object::Heap);
  Self.Handle->Root->StartsAsZero = true;
  for (Global *Variable : Statics)
    global(*Variable);
  Value This;
  if (Type *Class = Entry.owner(); Entry.is(facts::Callee::Method)) {
    // A class's entry points share one object, unless they make it.
    const bool Makes = Entry.is(facts::Callee::Constructor);
    Cell &Receiver = Makes ? allocate(Class, Class, Object::Heap)
                           : W.object(Class, &All, Class, Object::External);
    if (!Makes)
      constructExternal(Receiver, Class, true);
    This = address(Receiver);
  }
  enter(Entry, &Entry, {}, This, externalArguments(Entry));
  noteExit();
}

void Interpreter::runStarted(const Consumer *On) {
  Worker = On;
  const bool IsItem = Self.What == Activation::Task && !Self.On->IsModelled;
  const Continuation &Code = IsItem ? Worker->Resume : Self.Body;
  Frame Own = Code.In;
  Own.Caller = nullptr;
  Own.Entry = Own.Where = Self.Start;
  Own.Jumps.clear();
  Own.Cleanups.clear();
  Own.BranchedFrom.reset();
  F = &Own;

  Now = Code.From;
  if (IsItem) {
    // The worker's own variables, and otherwise the submitter's view.
    const bool WorkerIsNewer = Worker->By->Parent == Self.Parent &&
                               Worker->By->Submitted.Time > Self.Submitted.Time;
    Now.Memory.merge(
        Self.Body.From.Memory, 0, [&](uint32_t Id, Value Mine, Value Given) {
          const bool IsWorkers =
              W.cell(Id).Root->Maker == Worker->By || WorkerIsNewer;
          return Mine && (IsWorkers || !Given) ? Mine : Given;
        });
  } else if (!(Self.Options & models::Inherits)) {
    Now.PerThread = Worker ? Worker->Resume.From.PerThread : Store{};
    Now.Locks = 0;
  }
  if (IsItem && Code.Code->Code != Op::Loop) {
    Now.PerThread = {};
    Now.Locks = 0;
  }
  Own.AssumedOnEntry = Now.Assumed = Self.Submitted.Assumed;
  Now.Phase = IsItem ? State::Fetching : State::Running;
  Now.LastHelp = Now.TookAt = 0;
  Now.TookFrom = nullptr;
  Self.DidWork = !IsItem;
  LastShared = W.tick();
  Self.PerThreadOnEntry = Now.PerThread;
  if (Self.On && !(Self.Options & models::Inherits))
    Store().compare(
        Self.PerThreadOnEntry, UINT32_MAX, [&](uint32_t Id, Value, Value Set) {
          if (Cell &Place = W.cell(Id); Self.threads()->Dirty.contains(&Place))
            setOwnValue(Place, inherited(Place, Set.Known), Now);
        });

  if (Self.What == Activation::Callback) {
    invoke(Self.Pins.front().second, {});
  } else if (Code.Code->Code == Op::Loop) {
    State Leaving;
    Term Test = nullptr;
    runIteration(*Code.Code, Leaving, Test);
    if (!Now.IsLive)
      land(0, [](const Jump &Pending) {
        return Pending.What != Jump::Throw &&
               Pending.Carried.Phase == State::Running;
      });
  } else {
    runChildren(*Code.Code);
    land(0, [](const Jump &Pending) { return Pending.What == Jump::Return; });
  }
  noteExit();
}

static void watchReadSince(Cell &Object, uint32_t Time) {
  Object.IsWatched |= Object.IsCounter && Object.ReadAt >= Time;
  for (Cell *Part : Object.Children)
    watchReadSince(*Part, Time);
}

Activation &Interpreter::start(Activation::Kind What, const void *Which) {
  Context &Site = site(Which);
  Activation &Started =
      W.activation(W.context(Site, Context::Start, nullptr, nullptr));
  if (Started.Parent)
    return Started;
  Now.WorkedAt = W.tick();
  Started.IsDealt =
      std::exchange(DealtAt, 0) >
          (Self.Children.empty() ? Began
                                 : Self.Children.back()->Submitted.Time) ||
      (!Self.Children.empty() && Self.Children.back()->IsDealt &&
       areExclusive(Self.Children.back()->Submitted.Assumed, Now.Assumed));
  Started.What = What;
  Started.Parent = &Self;
  Started.Submitted = {&Site, W.tick(), Now.Assumed};
  Started.Handle = &allocate(&Started, nullptr, Object::Heap);
  Started.Handle->Root->StartsAsZero = true;
  Started.Body = {*F, nullptr, Now};
  for (const Frame *Outer = F; Outer; Outer = Outer->Caller) {
    const Context *Known = Started.OwnerCall.Site;
    if (Outer->Code->IsModel || Outer->Code->is(facts::Callee::Synthetic))
      continue;
    if (Known && Outer->Entry->Receiver != Known->Receiver)
      break;
    Started.OwnerCall = {Outer->Entry, Outer->Began, Outer->AssumedOnEntry};
    if (!Outer->Entry->Receiver)
      break;
  }
  // A submit that may also start a worker tests some counts against limits.
  if (const Context *Owner = Started.OwnerCall.Site;
      Owner && Owner->Receiver && !Self.Children.empty() &&
      Self.Children.back()->What != What &&
      Self.Children.back()->OwnerCall.Site == Owner &&
      Site.InnerLoop == Owner->InnerLoop)
    watchReadSince(*Owner->Receiver, Started.OwnerCall.Time);
  Self.Children.push_back(&Started);
  LastShared = W.tick();

  for (const Frame *Outer = F; Outer; Outer = Outer->Caller) {
    Started.Signature = hash_combine(Started.Signature, Outer->At);
    const Context *Owner = Started.OwnerCall.Site;
    if (!Outer->Code->IsModel &&
        !(Owner && Owner->Receiver && Owner->contains(Outer->Entry)) &&
        !Outer->Code->takesCallable())
      break;
  }
  // A chain of tasks is followed as recursion is.
  constexpr unsigned Usual = 2, Steered = 12, MostSteered = 24;
  unsigned Repeats = 0;
  Activation *Earliest = nullptr;
  for (Activation *Ancestor = &Self; Ancestor; Ancestor = Ancestor->Parent)
    if (Ancestor->Signature == Started.Signature) {
      ++Repeats;
      Earliest = Ancestor;
    }
  const unsigned Starts = ++W.StartsBySignature[Started.Signature];
  if (Repeats >= Steered || (Repeats && Starts > MostSteered) ||
      (Repeats >= Usual &&
       !isSteeredByConstants(Now.Assumed, Earliest->Submitted.Assumed))) {
    Started.Repeats = Earliest;
    Started.IsSkipped = true;
  } else if (Starts >
                 (W.IsSelective ? MostStartsIfLarge : MostStartsFromOnePlace) ||
             W.Activations.size() > MostActivations) {
    noteLimit("too many threads and tasks to follow them all");
    Started.IsSkipped = true;
  }
  return Started;
}

/// Starts the block of the current primitive as a thread or a task.
Value Interpreter::startBlock(Activation::Kind What, unsigned Options,
                              Queue *On, const Trail *Route) {
  Activation &Started = start(What, On);
  if (!Started.Body.Code) {
    Started.Body.Code = F->At + 1;
    Started.Options = Options;
    Started.On = On;
    Started.Route = Route;
    if (On)
      On->Tasks.push_back(&Started);
  }
  return address(*Started.Handle);
}

/// Code that cannot be read may call what it is given, on any thread.
void Interpreter::startCallback(Value Callable) {
  if (!Now.IsLive)
    return;
  const SaveAndRestore Often(
      F->Where,
      &W.context(*F->Where, Context::Loop, F->Code, F->At, nullptr, &Self));
  F->Where->Facts->Trips = Make.fresh(Node::Unknown, F->Where);
  Activation &Started = start(Activation::Callback, onlyTarget(Callable));
  Started.Pins.emplace_back(nullptr, Callable);
}

void Interpreter::enqueue(Cell &Place, Value Item) {
  Queue &Work = *Place.Work;
  if (Work.IsModelled || Now.Phase != State::Running ||
      !Item.Known->has(Node::HasAddress) ||
      (Item.mark() && Item.mark()->What == Trail::Taken &&
       Item.mark()->Place == &Place))
    return;
  Activation &Started = start(Activation::Task, &Place);
  if (Started.On)
    return;
  Started.On = &Work;
  for (const Frame *Outer = F; Outer; Outer = Outer->Caller)
    if (Outer->Entry == Started.OwnerCall.Site)
      Started.Route = Outer->Route;
  Started.Pins.emplace_back(
      &Place,
      Value{Item.Known, W.trail(Trail::Pinned, nullptr, &Place, nullptr)});
  Work.Tasks.push_back(&Started);
  Filling = &Started;
}

/// Marks what was read from \p Place as work, if a worker may be taking it.
Value Interpreter::markIfQueued(Cell &Place, Value Found, bool IsForeign) {
  if (Place.Work ? Place.Work->IsModelled
                 : !IsForeign || Place.IsRecycled || Found.mark())
    return Found;
  Found.From = W.trail(Trail::Taken, Found.From, &Place, &site());
  // The items are run elsewhere, so a few are enough to stand for them here.
  constexpr size_t Sample = 3;
  if (Place.Work && Found.Known->is(Node::List))
    Found.Known = Make.list(Found.Known->Operands.take_front(Sample));
  if (!Place.Work || !Place.Work->HoldsData || Self.What != Activation::Thread)
    return Found;
  for (const OpenLoop *Loop : Loops)
    if (Loop->Code == Place.Work->WorkerLoop) {
      // The rest of this turn is left to the tasks.
      addConsumer(*Place.Work, Loop);
      Now = {};
    }
  return Found;
}

/// A thread that has joined a queue itself is waiting its turn, not serving it.
bool Interpreter::hasAddedTo(Cell &Elements) const {
  return Elements.Log &&
         any_of(W.trafficOf(Elements).Now, [&](const Write &Each) {
           return Each.By == &Self && Each.Stored->is(Node::Address) &&
                  Each.Time < Now.TookAt;
         });
}

/// Whether calling \p Callee means running some item of a work queue, which the
/// tasks of that queue account for.
bool Interpreter::isQueuedWork(Value Callee, bool IsClosure) {
  const Trail *Mark = Callee.mark();
  if (!Mark)
    return false;
  if (Mark->What == Trail::Pinned) {
    Self.DidWork |= Callee.Known != Make.Zero;
    Now.Phase = State::Running;
    return false;
  }
  Cell &Source = *Mark->Place;
  const OpenLoop *Loop = nullptr;
  for (const OpenLoop *Open : Loops)
    if (Open->Code->Code == Op::Loop && Open->Where->contains(Mark->Site) &&
        !(Loop && Self.What == Activation::Thread))
      Loop = Open;
  const bool CanBeWorker =
      Self.Start->contains(Mark->Site) &&
      (Self.What == Activation::Thread ||
       (Loop &&
        (Self.What == Activation::Root ||
         // A task that works through a queue of its own is a strand.
         (Self.On && Now.Phase == State::Running &&
          Source.Field == All.Elements &&
          (!Source.Work || (Source.Work->Host && Source.Work != Self.On))))));
  const bool IsConsumed =
      Source.Field == All.Elements
          ? (IsClosure ? (Source.Ends & Cell::Consumed) != 0
                       : Now.TookFrom == &Source && Now.TookAt >= Mark->Time &&
                             !hasAddedTo(Source))
          : Loop != nullptr;
  if (!Source.Work && (!CanBeWorker || !IsConsumed || Source.IsRecycled))
    return false;
  Queue &Work = W.queueAt(Source);
  if (Work.HoldsData || !Self.Start->contains(Mark->Site))
    return false;
  Work.HoldsClosures |= IsClosure;
  Work.IsStolenFrom |=
      Loop && (DealtAt > Loop->Began || Mark->Site->InnerLoop != Loop->Where);
  if (CanBeWorker)
    addConsumer(Work, Loop);
  if (CanBeWorker && Self.On)
    Work.Host = Self.threads();
  if (Now.Phase == State::Running) {
    help(Work, nullptr, false);
    Self.Helps.back().Scope = Loop ? Loop->Where : nullptr;
  }
  return true;
}

/// A thread's loop that waits for a container to fill, and takes from it, is a
/// worker even if it never calls what it takes.
void Interpreter::noteDataQueue(const OpenLoop &Loop) {
  Cell *Source = Now.TookFrom;
  if (!Source || Now.TookAt < Loop.Began || Loop.Code->Code != Op::Loop ||
      Self.What != Activation::Thread || Source->Work || Source->IsRecycled ||
      hasAddedTo(*Source))
    return;
  const Cell &Size = W.child(*Source->Parent, All.Size);
  bool WaitsForIt = Loop.Pauses && Size.ReadAt > Loop.Began &&
                    Source->Ends & (Cell::PoppedFront | Cell::PoppedBack);
  for (const Wait &Each : Self.Waits)
    for (Term Guard : Each.Guards)
      forEachSymbol(Guard, [&](Term Read) {
        WaitsForIt |=
            Each.Time > Loop.Began && Each.What == Wait::Blocks &&
            Read->is(Node::Shared) &&
            (Read->cell() == &Size || (Read->cell()->Root == Size.Root &&
                                       !Read->cell()->isNamedField()));
      });
  if (!WaitsForIt)
    return;
  W.queueAt(*Source).HoldsData = true;
  Source->Work->WorkerLoop = Loop.Code;
}

void Interpreter::addConsumer(Queue &From, const OpenLoop *Loop) {
  Context *Scope = Loop ? Loop->Where : Self.Start;
  if (any_of(From.Consumers,
             [&](const Consumer &Known) { return Known.Scope == Scope; }))
    return;
  Consumer &Added = From.Consumers.emplace_back(
      Consumer{event(), &Self, Scope, Self.Body, !Loops.empty()});
  if (!Loop)
    return;
  Added.Resume = {*Loop->In, Loop->Code, Loop->Head};
  for (Cell *&Local : Added.Resume.In.Locals)
    Local = Local && Scope->contains(Local->Root->Made) ? nullptr : Local;
}

void Interpreter::help(Queue &Of, Activation *Stolen, bool IsIsolated) {
  Self.Helps.push_back({event(), &Of, Stolen, IsIsolated});
  Now.LastHelp = W.Clock;
}

void Interpreter::recordWait(Wait Made) {
  if (Now.Phase != State::Running)
    return;
  Made.By = &Self;
  Made.Tested = Made.Tested ? Made.Tested : Made.Site;
  Made.Origin = LastOrigin;
  Made.Began = Made.Began ? Made.Began : Made.Time;
  for (Activation *Child : Self.Children)
    if (Child->JoinSite == Made.Site)
      Child->JoinTime = std::min(Child->JoinTime, Made.Time);
  Self.Waits.push_back(std::move(Made));
}

/// From the next pass on, these counters are read as symbols, and what each
/// thread adds to them is tallied.
void Interpreter::watchCounters(size_t FirstRead) {
  for (Cell *Counter :
       drop_begin(CounterReads, std::min(FirstRead, CounterReads.size()))) {
    W.Learned += Counter->IsCounter && !Counter->IsWatched;
    Counter->IsWatched |= Counter->IsCounter;
  }
}

/// The thread sleeps until another wakes it. What it is waiting for is what the
/// loop or the function around it has just found to be false.
void Interpreter::block(bool HasTimedForm) {
  const Frame *Tester = F;
  for (unsigned Written = 0; Tester->Caller; Tester = Tester->Caller)
    if (!Tester->Code->IsModel && ++Written == 2)
      break;
  const Path *Since = Tester->AssumedOnEntry;
  OpenLoop *Loop = Loops.empty() ? nullptr : Loops.back();
  const bool IsRetried =
      Loop && Loop->Began > Tester->Began && Loop->Code->Code == Op::Loop;
  Wait Made{event()};
  Made.PerThread = Now.PerThread;
  Made.HasTimedForm = HasTimedForm;
  Made.Began = IsRetried ? Loop->Began : Made.Time;
  Made.Tested = IsRetried ? Loop->Where : nullptr;
  Made.FirstTerm = IsRetried ? Loop->FirstTerm : 0;
  for (Term Fact :
       factsSince(Now.Assumed, IsRetried ? Loop->Head.Assumed : Since))
    if (Fact->has(Node::HasShared))
      Made.Guards.push_back(Fact);
  if (Term Full = IsRetried ? allClaimed(*Loop) : nullptr)
    Made.Guards = {Full};
  for (OpenLoop *Open : Loops)
    (Open == Loop && IsRetried ? Open->Blocks : Open->HasInnerWait) = true;
  if (IsRetried)
    watchCounters(Loop->FirstCounterRead);
  recordWait(std::move(Made));
}

void Interpreter::pause(bool IsSleep) {
  for (OpenLoop *Open : Loops) {
    Open->Pauses = true;
    Open->Sleeps |= IsSleep;
  }
  Self.Pauses.push_back(event());
}

} // namespace pooltidy
