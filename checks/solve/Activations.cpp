//===- Activations.cpp - Starting and running threads and tasks -----------===//

#include "solve/Interpreter.h"
#include "llvm/ADT/Hashing.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace llvm;
using pooltidy::facts::Op;

namespace pooltidy {

Interpreter::Interpreter(World &Here, Activation &Self)
    : W(Here), All(Here.All), Make(Here.Make), Self(Self), Unseen(Here, Self),
      LastStep(Here.Steps + bounds::Steps.Most), Began(Here.Clock),
      IsGuessing(Self.IsGuessed || Self.isFurtherRoot()),
      IsInTask(Self.isInTask()) {}

void Interpreter::runRoot(ArrayRef<Global *> Statics) {
  Function &Entry = *Self.Entry;
  Frame Outside{.Code = &Entry, .Entry = Self.Start, .Where = Self.Start};
  F = &Outside;
  Now.IsLive = true;
  Self.Handle = &allocate(&Self, nullptr, Object::Heap);
  Self.Handle->Root->StartsAsZero = true;
  for (Global *Variable : Statics)
    global(*Variable);

  const bool IsUnseen = Self.isFurtherRoot();
  Value This;
  if (Type *Class = Entry.owner(); Entry.is(facts::Callee::Method)) {
    // A class's entry points share one object, unless they make it.
    const bool Makes = Entry.is(facts::Callee::Constructor);
    Cell &Receiver = Makes ? allocate(Class, Class, Object::Heap)
                     : IsUnseen
                         ? standIn(&Entry, Class, Object::Opaque)
                         : W.object(Class, &All, Class, Object::External);
    if (!Makes && !IsUnseen)
      constructExternal(Receiver, Class, true);
    This = address(Receiver);
  }
  const World::Entries Seen = W.Entered.lookup(&Entry);
  const auto Call = [&] {
    auto Given =
        unknownArguments(Entry, IsUnseen ? Object::Opaque : Object::External);
    // A number that turns a site off is believed.
    for (auto [Each, Number] : zip(Given, Seen.Numbers))
      if (Number && Each.How == facts::Passing::Value &&
          Self.From == Activation::Again)
        Each.Given = {Number};
    enter(Entry, &Entry, {}, This, Given);
  };
  if (Self.From == Activation::Unseen || (IsUnseen && Seen.IsRepeated)) {
    F->At = &Entry.instructions().back();
    repeat({unknown()}, nullptr, Call);
  } else if (Self.From != Activation::Statics) {
    Call();
  }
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
  Own.Absences.clear();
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
    repeat({Self.IsRepeated ? unknown() : Make.One}, nullptr,
           [&] { run(Self.Runs); });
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

/// The call into the object whose method is starting something. For a thread
/// that is the object with a work queue, if any has one, and not a wrapper.
Event Interpreter::ownerCall(bool IsForThread) const {
  auto IsWritten = [](const Frame *Each) {
    return !Each->Code->IsModel && !Each->Code->is(facts::Callee::Synthetic);
  };
  auto HasQueue = [&](const Frame *Each) {
    return Each->Entry->Receiver && any_of(W.Queues, [&](const Queue &Work) {
             return !Work.IsModelled &&
                    Each->Entry->Receiver->contains(Work.Place);
           });
  };
  const Frame *Owner = nullptr;
  for (const Frame *Outer = F; Outer && IsForThread && !Owner;
       Outer = Outer->Caller)
    Owner = IsWritten(Outer) && HasQueue(Outer) ? Outer : nullptr;
  for (const Frame *Outer = F; Outer && !Owner; Outer = Outer->Caller)
    Owner = IsWritten(Outer) && !(IsForThread && !Outer->Entry->Receiver &&
                                  Outer->Code->takesCallable())
                ? Outer
                : nullptr;
  if (!Owner)
    return {};
  for (const Frame *Outer = Owner; Outer && Owner->Entry->Receiver;
       Outer = Outer->Caller) {
    if (IsWritten(Outer) && Outer->Entry->Receiver != Owner->Entry->Receiver)
      break;
    Owner = IsWritten(Outer) ? Outer : Owner;
  }
  return {Owner->Entry, Owner->Began, Owner->AssumedOnEntry};
}

/// How the receiver of a call that is under way was reached.
const Trail *Interpreter::routeTo(const Event &Call) const {
  for (const Frame *Outer = F; Outer; Outer = Outer->Caller)
    if (Outer->Entry == Call.Site)
      return Outer->Route;
  return nullptr;
}

Activation &Interpreter::start(Activation::Kind What, const void *Which) {
  Context &Site = site(Which);
  Activation &Started =
      W.activation(W.context(Site, Context::Start, nullptr, nullptr));
  if (Started.Parent)
    return Started;
  Unseen.synchronise();
  Now.WorkedAt = W.tick();
  Started.IsDealt =
      std::exchange(DealtAt, 0) >
          (Self.Children.empty() ? Began
                                 : Self.Children.back()->Submitted.Time) ||
      (!Self.Children.empty() && Self.Children.back()->IsDealt &&
       areExclusive(Self.Children.back()->Submitted.Assumed, Now.Assumed));
  Started.What = What;
  Started.IsGuessed = IsGuessing;
  Started.Parent = &Self;
  Started.Submitted = {&Site, W.tick(), Now.Assumed};
  Started.Handle = &allocate(&Started, nullptr, Object::Heap);
  Started.Handle->Root->StartsAsZero = true;
  Started.Body = {*F, nullptr, Now};
  Started.OwnerCall = ownerCall(What == Activation::Thread);
  if (const Context *Call = Started.OwnerCall.Site;
      What == Activation::Thread && Call && Call->Receiver)
    Started.IsRedundant = Self.isOnlyReplaying(*Call->Receiver);
  // A submit that may also start a worker tests some counts against limits.
  if (const Activation *Last =
          Self.Children.empty() ? nullptr : Self.Children.back();
      Last && Last->What != What) {
    const Event &Owner =
        (What == Activation::Thread ? Started : *Last).OwnerCall;
    if (Owner.Site && Owner.Site->Receiver &&
        Owner.Site->contains(Last->Start) && Owner.Site->contains(&Site) &&
        Site.InnerLoop == Owner.Site->InnerLoop)
      watchReadSince(*Owner.Site->Receiver, Owner.Time);
  }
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
  } else if (W.Activations.size() > bounds::Activations.Most) {
    Started.CutBy = &bounds::Activations;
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

/// Has a thread that is out of view make a call.
void Interpreter::startCallback(Invocation Made, Callbacks How) {
  if (!Now.IsLive)
    return;
  const SaveAndRestore Often(F->Where);
  if (How == Callbacks::AtOnce) {
    F->Where =
        &W.context(*F->Where, Context::Loop, F->Code, F->At, nullptr, &Self);
    F->Where->Facts->Trips = Make.fresh(Node::Unknown, F->Where);
  }
  Activation &Started = start(
      Activation::Callback, Made.Target ? static_cast<const void *>(Made.Target)
                                        : onlyTarget(Made.Callable));
  Started.Runs = std::move(Made);
  Started.IsRepeated = How == Callbacks::InTurn;
}

} // namespace pooltidy
