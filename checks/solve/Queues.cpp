//===- Queues.cpp - Home-made executors -----------------------------------===//
//
// An executor is recognised by what it does: some thread takes an item that
// others left in a place, and calls it. From the next pass on, each store to
// that place starts a task. The task is one turn of the worker's own loop with
// that item, so whatever the pool does around a task is seen too.
//
//===----------------------------------------------------------------------===//

#include "solve/Interpreter.h"

using namespace llvm;
using pooltidy::facts::Op;

namespace pooltidy {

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
  Started.Route = routeTo(Started.OwnerCall);
  Started.Pins.emplace_back(
      &Place,
      Value{Item.Known, W.trail(Trail::Pinned, nullptr, &Place, nullptr)});
  Work.Tasks.push_back(&Started);
  Filling = &Started;
}

/// Marks what was read from \p Place as work, if a worker may be taking it.
Value Interpreter::markIfQueued(Cell &Place, Value Found, bool IsForeign) {
  if (Place.Work ? Place.Work->IsModelled
                 : !IsForeign || Place.HoldsNoWork || Found.mark())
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
      addConsumer(*Place.Work, Loop, site());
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

/// Whether new items go on coming while this thread runs. If so, one that it
/// puts back is work for later, and not a lease.
bool Interpreter::isStillFed(Cell &Elements) const {
  return Self.What == Activation::Thread && Elements.Log &&
         any_of(W.trafficOf(Elements).Now, [&](const Write &Each) {
           return Each.By == Self.Parent && Each.Time > Self.Submitted.Time &&
                  Each.Stored->is(Node::Address) &&
                  !Each.By->TookFrom.contains(&Elements) &&
                  !(Self.OwnerCall.Site &&
                    Self.OwnerCall.Site->contains(Each.Site));
         });
}

/// A worker takes an item and runs it in its loop, or in a helper. What is
/// \p Read and called much further down is an entry in a table, or a hook.
static bool isDeepInTurn(const Frame &Calling, const Frame *Looping,
                         const Context &Read) {
  constexpr unsigned MostHelpers = 2;
  unsigned Helpers = 0;
  for (const Frame *Outer = &Calling; Outer && Outer != Looping;
       Outer = Outer->Caller)
    Helpers += !Outer->Code->IsModel && Outer->Entry->contains(&Read);
  return Helpers > MostHelpers;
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
  if (Self.isOnlyReplaying(Source))
    return Source.Work;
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
  // A hook may come earlier in the turn than the item, as a log line does.
  if (Source.Field != All.Elements && Loop &&
      Loop->Where->Facts->ServesContainer && !Source.IsAwaited &&
      Source.WrittenAt < Mark->Time)
    ruleOutAsQueue(Source);
  if (Source.Field != All.Elements && Loop && !Source.Work &&
      !Source.IsAwaited &&
      (Source.Root->Key || isDeepInTurn(*F, Loop->In, *Mark->Site)))
    return false;
  const bool IsConsumed =
      Source.Field == All.Elements
          ? (IsClosure && !Source.IsKeyed
                 ? (Source.Ends & Cell::Consumed) != 0
                 : Now.TookFrom == &Source && Now.TookAt >= Mark->Time &&
                       !hasAddedTo(Source))
          // What a worker calls around an item from elsewhere is a hook.
          : Loop && !(Now.TookFrom && Now.TookAt > Loop->Began);
  if (!Source.Work && (!CanBeWorker || !IsConsumed || Source.HoldsNoWork))
    return false;
  Queue &Work = W.queueAt(Source);
  if (Work.HoldsData || !Self.Start->contains(Mark->Site))
    return false;
  trace("runs an item of", address(Source));
  Work.HoldsClosures |= IsClosure && Loop;
  Work.IsStolenFrom |=
      Loop && (DealtAt > Loop->Began || Mark->Site->InnerLoop != Loop->Where);
  if (CanBeWorker)
    addConsumer(Work, Loop, *Mark->Site);
  if (CanBeWorker && Self.On)
    Work.Host = Self.threads();
  if (Now.Phase == State::Running) {
    help(Work, nullptr, false);
    Self.Helps.back().Scope = Loop ? Loop->Where : nullptr;
  }
  return true;
}

void Interpreter::ruleOutAsQueue(Cell &Place) {
  W.Learned += !std::exchange(Place.HoldsNoWork, true);
  Place.Work = nullptr;
}

/// A thread's loop that waits for a container to fill, and takes from it, is a
/// worker even if it never calls what it takes.
void Interpreter::noteDataQueue(const OpenLoop &Loop) {
  Cell *Source = Now.TookFrom;
  if (!Source || Now.TookAt < Loop.Began || Loop.Code->Code != Op::Loop ||
      Self.What != Activation::Thread || Source->Work || Source->HoldsNoWork ||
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

void Interpreter::addConsumer(Queue &From, const OpenLoop *Loop,
                              const Context &Taken) {
  Context *Scope = Loop ? Loop->Where : Self.Start;
  if (any_of(From.Consumers,
             [&](const Consumer &Known) { return Known.Scope == Scope; }))
    return;
  Consumer &Added = From.Consumers.emplace_back(
      Consumer{event(), &Self, Scope, Self.Body, !Loops.empty()});
  for (const Context *Line : {&Taken, static_cast<const Context *>(Added.Site)})
    for (; Line && Line != Scope; Line = Line->Parent)
      Added.Way.insert(Line->At);
  if (!Loop)
    return;
  Scope->Facts->ServesContainer |= From.Place->Field == All.Elements;
  Added.Resume = {*Loop->In, Loop->Code, Loop->Head};
  for (Cell *&Local : Added.Resume.In.Locals)
    Local = Local && Scope->contains(Local->Root->Made) ? nullptr : Local;
}

} // namespace pooltidy
