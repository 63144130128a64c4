//===- Starts.cpp - Starting and running threads and tasks ----------------===//

#include "threads/Thread.h"
#include "llvm/ADT/Hashing.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace llvm;
using pooltidy::facts::Op;

namespace pooltidy {

void Starts::runStarted() {
  const bool IsItem = Self.What == Activation::Task && !Self.On->IsModelled;
  const Continuation &Code = IsItem ? T.Worker->Resume : Self.Body;
  Frame Own = Code.In;
  Own.Caller = nullptr;
  Own.Entry = Own.Where = Self.Start;
  Own.Jumps.clear();
  Own.Cleanups.clear();
  Own.BranchedFrom.reset();

  F = &Own;

  Now = Code.From;
  if (IsItem) {
    // The worker's own variables and what it has set up, and otherwise the
    // submitter's view.
    const bool WorkerIsNewer =
        T.Worker->By->Parent == Self.Parent &&
        T.Worker->By->Submitted.Time > Self.Submitted.Time;
    Now.Memory.merge(
        Self.Body.From.Memory, 0, [&](uint32_t Id, Value Mine, Value Given) {
          const Cell &Place = W.cell(Id);
          const ArrayRef<Write> Writes = W.writesTo(Place);
          const bool IsSetUp = !Writes.empty() &&
                               Writes.back().By == T.Worker->By &&
                               !Writes.back().Step &&
                               !T.Worker->Scope->contains(Writes.back().Site);
          const bool IsWorkers =
              Place.Root->Maker == T.Worker->By || WorkerIsNewer || IsSetUp;
          // A worker may have started while its owner was still
          // being built.
          if (!Given && !Place.Root->Maker)
            Given = Place.Initial;
          return Mine && (IsWorkers || !Given) ? Mine : Given;
        });
  } else if (!(Self.Options & models::Inherits)) {
    Now.PerThread = T.Worker ? T.Worker->Resume.From.PerThread : Store{};
    setLocksHeld(Now, 0);
  }
  if (IsItem && Code.Code->Code != Op::Loop) {
    Now.PerThread = {};
    setLocksHeld(Now, 0);
  }
  Own.AssumedOnEntry = Now.Assumed = Self.Submitted.Assumed;
  Now.Stamps[HasBegun] = !IsItem;
  Now.Stamps[HelpedAt] = Now.Stamps[TookAt] = 0;

  Self.DidWork = !IsItem;
  T.Sharing.LastShared = W.tick();
  Self.PerThreadOnEntry = Now.PerThread;
  if (Self.On && !(Self.Options & models::Inherits))
    Store().compare(Self.PerThreadOnEntry, UINT32_MAX,
                    [&](uint32_t Id, Value, Value Set) {
                      if (Cell &Place = W.cell(Id);
                          Self.threads()->Dirty.contains(&Place)) {
                        T.Locals.inherits(Place, Set);
                        E.Memory.setOwnValue(Place, Set, Now);
                      }
                    });

  if (Self.What == Activation::Callback) {
    E.Loops.repeat({Self.IsRepeated ? unknown() : Make.One}, {},
                   [&] { E.Callables.run(Self.Runs); });
  } else if (Code.Code->Code == Op::Loop) {
    State Leaving;
    Term Test = nullptr;
    E.Loops.runIteration(*Code.Code, Leaving, Test);
    if (!Now.IsLive)
      E.Branches.land(0, [](const Jump &Pending) {
        return Pending.What != Jump::Throw && !isFetching(Pending.Carried);
      });
  } else {
    E.Statements.runChildren(*Code.Code);
    E.Branches.land(
        0, [](const Jump &Pending) { return Pending.What == Jump::Return; });
  }
  T.Locals.noteExit();
}

static void watchReadSince(World &W, Cell &Object, uint32_t Time) {
  if (Object.IsCounter && Object.ReadAt >= Time)
    W.learn(Object).IsWatched = true;
  for (Cell *Part : Object.Children)
    watchReadSince(W, *Part, Time);
}

/// The call into the object whose method is starting something. For a thread
/// that is the object with a work queue, if any has one, and not a wrapper.
Event Starts::ownerCall(bool IsForThread) const {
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
const Trail *Starts::routeTo(const Event &Call) const {
  for (const Frame *Outer = F; Outer; Outer = Outer->Caller)
    if (Outer->Entry == Call.Site)
      return Outer->Route;
  return nullptr;
}

Activation &Starts::start(Activation::Kind What, Key Which, const Type *Item) {
  Context &Site = site(Which);
  Activation &Started =
      W.activation(W.context(Site, Context::Start, nullptr, nullptr));
  if (Started.Parent)
    return Started;
  T.SynchronisedAt = W.tick();
  Now.Stamps[WorkedAt] = W.tick();
  Started.IsDealt =
      std::exchange(T.Queuing.DealtAt, 0) >
          (Self.Children.empty() ? E.Began
                                 : Self.Children.back()->Submitted.Time) ||
      (!Self.Children.empty() && Self.Children.back()->IsDealt &&
       areExclusive(Self.Children.back()->Submitted.Assumed, Now.Assumed));
  Started.What = What;
  Started.IsGuessed = T.IsGuessing;
  Started.Parent = &Self;
  Started.Submitted = {&Site, W.tick(), Now.Assumed};
  Started.Handle = &E.Variables.allocate(&Started, nullptr, Object::Heap);
  Started.Handle->Root->StartsAsZero = true;
  Started.Body = {*F, nullptr, Now};
  Started.Job = mix(0, T.WorkInHand);
  Started.Surroundings = Self.Surroundings;
  Self.PerThreadOnEntry.compare(
      Now.PerThread, UINT32_MAX, [&](uint32_t Id, Value, Value Set) {
        const Cell &Place = W.cell(Id);
        if (Set && !Place.IsTally && !Set.Known->has(Node::HasInherited) &&
            Set.Known != Make.Zero && roleOf(Place.variable()).passesData())
          Started.Surroundings |= uint64_t(1) << Place.variable().Id % 64;
      });
  Started.OwnerCall = ownerCall(What == Activation::Thread);
  if (const Context *Call = Started.OwnerCall.Site;
      What == Activation::Thread && Call && Call->Receiver)
    Started.IsRedundant =
        Self.isOnlyReplaying(*Call->Receiver) &&
        any_of(W.Activations, [&](const Activation *Other) {
          return Other->What == What && Other->Parent != &Self &&
                 Other->OwnerCall.Site &&
                 Other->OwnerCall.Site->Receiver == Call->Receiver;
        });
  // A submit that may also start a worker tests some counts against limits.
  if (const Activation *Last =
          Self.Children.empty() ? nullptr : Self.Children.back();
      Last && Last->What != What) {
    const Event &Owner =
        (What == Activation::Thread ? Started : *Last).OwnerCall;
    if (Owner.Site && Owner.Site->Receiver &&
        Owner.Site->contains(Last->Start) && Owner.Site->contains(&Site) &&
        Site.InnerLoop == Owner.Site->InnerLoop)
      watchReadSince(W, *Owner.Site->Receiver, Owner.Time);
  }
  Self.Children.push_back(&Started);
  T.Sharing.LastShared = W.tick();

  for (const Frame *Outer = F; Outer; Outer = Outer->Caller) {
    Started.Signature = hash_combine(Started.Signature, Outer->At);
    const Context *Owner = Started.OwnerCall.Site;
    if (!Outer->Code->IsModel &&
        !(Owner && Owner->Receiver && Owner->contains(Outer->Entry)) &&
        !All.Map.takesWork(*Outer->Code, Item))
      break;
  }

  // A chain of tasks is followed as recursion is.
  unsigned Repeats = 0;
  Activation *Earliest = nullptr;
  for (Activation *Ancestor = &Self; Ancestor; Ancestor = Ancestor->Parent)
    if (Ancestor->Signature == Started.Signature) {
      ++Repeats;
      Earliest = Ancestor;
    }
  if (Earliest &&
      !recursesFurther(Repeats, ++W.StartsBySignature[Started.Signature],
                       Now.Assumed, Earliest->Submitted.Assumed)) {
    Started.Repeats = Earliest;
  } else if (W.Activations.size() > bounds::Activations.Most) {
    Started.CutBy = &bounds::Activations;
  }
  return Started;
}

/// Starts the block of the current primitive as a thread or a task.
Value Starts::startBlock(Activation::Kind What, unsigned Options, Queue *On,
                         const Trail *Route) {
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

void Starts::beginAnyNumber() {
  F->Where =
      &W.context(*F->Where, Context::Loop, F->Code, F->At, nullptr, &Self);
  F->Where->Facts->Trips = Make.fresh(Node::Unknown, F->Where);
}

/// Has a thread that is out of view make a call.
void Starts::startCallback(Invocation Made, Callbacks How) {
  if (!Now.IsLive)
    return;
  const SaveAndRestore Often(F->Where);
  if (How == Callbacks::AtOnce)
    beginAnyNumber();
  Activation &Started = start(Activation::Callback,
                              Made.Target ? Key(Made.Target)
                                          : E.Memory.onlyTarget(Made.Callable));
  Started.Runs = std::move(Made);
  Started.IsRepeated = How == Callbacks::InTurn;
}

} // namespace pooltidy
