//===- Serving.cpp - Recognising a worker ---------------------------------===//
//
// An executor is recognised by what it does: some thread takes an item that
// others left in a place, and calls it or works on it.
//
//===----------------------------------------------------------------------===//

#include "threads/Thread.h"

using namespace llvm;
using pooltidy::facts::Op;

namespace pooltidy {

uint64_t Queues::lineOf(const Context *Site) {
  uint64_t Hash = 0;
  for (; Site && Site->What != Context::Start; Site = Site->Parent)
    Hash = mix(Hash, Site->What == Context::Site && Hash ? Site->Which
                                                         : Key(Site->At));
  // The highest keys are DenseMap's own.
  return Hash >> 1;
}

/// Whether \p Pointer may be to the class whose constructor started \p Worker,
/// as its pool's does. That is where it finds its work, and no item.
static bool leadsToStarter(const Activation &Worker, Term Pointer) {
  for (const Context *Call = Worker.Submitted.Site;
       Call && Call->What != Context::Start; Call = Call->Parent)
    if (const Function *Maker = Call->Callee;
        Maker && Maker->is(facts::Callee::Constructor) && !Maker->IsModel &&
        canBe(Pointer, [&](Term Case) {
          return Case->is(Node::Address) &&
                 Case->cell()->Holds == Maker->owner();
        }))
      return true;
  return false;
}

/// Whether others left in \p Place what this thread has found there.
bool Queues::isForeign(Cell &Place, Term Found) {
  if (Place.Field == W.Elements)
    return any_of(map_range(itemsOf(Found), elementOf), [&](Term Element) {
      return Element->is(Node::Address) &&
             (Element->cell()->Root->Maker != &Self || locksHeld(Now));
    });
  if (Self.What != Activation::Thread || Place.Field == W.Owners)
    return false;
  Term Others = T.Sharing.othersWrites(Place).Values;
  return Others && Others->has(Node::HasAddress) &&
         !leadsToStarter(Self, Make.pointees(Others)) &&
         (isGuarded() || isLockFree(Place));
}

/// Whether the thread has a lock, or has been woken in this turn.
bool Queues::isGuarded() const {
  return locksHeld(Now) || any_of(E.OpenLoops, [&](const Loop *Each) {
           return T.Waiting.notesOn(*Each).HasInnerWait;
         });
}

bool Queues::isAtomic(const Cell &Place) {
  return isFlag(Place.Holds) && !Place.Holds->isScalar();
}

/// Whether \p Place can be the head of a lock-free list, or a slot of a ring.
bool Queues::isLockFree(const Cell &Place) const {
  return !E.OpenLoops.empty() && (isAtomic(Place) || Place.IsSummary);
}

/// Marks what was read from \p Place as work, if a worker may be taking it.
void Queues::reads(Cell &Place, Value &Found) {
  if (roleOf(Place).Work ? roleOf(Place).Work->IsModelled
                         : roleOf(Place).HoldsNoWork || Found.mark() ||
                               !isForeign(Place, Found.Known))
    return;
  Found.From = W.trail(Trail::Taken, Found.From, &Place, &site());
  if (Self.What == Activation::Thread)
    Alternatives[lineOf(Found.From->Site)].insert(&Place);
  if (Place.Field != W.Elements && !roleOf(Place).Work && !isGuarded())
    Unguarded.insert(Found.From);

  if (roleOf(Place).Work && Found.Known->is(Node::List))
    Found.Known = Make.list(Found.Known->Operands.take_front(Queue::Sample));
  if (Queue *Work = roleOf(Place).Work)
    leaveToTasks(*Work);
}

/// A thread that has joined a queue itself is waiting its turn, not serving it.
bool Queues::hasAddedTo(Cell &Elements) const {
  return roleOf(Elements).Log &&
         any_of(W.trafficOf(Elements).Now, [&](const Write &Each) {
           return Each.By == &Self && Each.Stored->is(Node::Address) &&
                  Each.Time < Now.Stamps[TookAt];
         });
}

/// A worker takes an item and runs it in its loop, or in a helper. What it
/// reads and calls further down is an entry in a table, or a hook; and a queue
/// that it empties much further down is some handler's backlog.
constexpr unsigned HelpersForSlot = 2, HelpersForQueue = 8;

/// How many calls below \p Looping both make \p Read and call the item.
static unsigned helpersAround(const Frame &Calling, const Frame *Looping,
                              const Context &Read) {
  unsigned Helpers = 0;
  for (const Frame *Outer = &Calling; Outer && Outer != Looping;
       Outer = Outer->Caller)
    Helpers += !Outer->Code->IsModel && Outer->Entry->contains(&Read);
  return Helpers;
}

/// A worker sleeps or spins until its mailbox is filled. A loop that the system
/// wakes calls the hooks of its events.
bool Queues::isHook(const Cell &Source, const Loop &Turn) const {
  return Source.Root->Kind == Object::Heap && Source.isNamedField() &&
         Source.Parent == Source.Root->Top && !Source.Parent->Extent &&
         none_of(Self.Waits, [&](const Wait &Each) {
           return Each.Time > Turn.Began &&
                  (Each.What == Wait::Blocks || !Each.Works);
         });
}

/// Whether the worker has left \p Slot as it was, and has taken a number from
/// a count beside it that it waits to see below a limit.
bool Queues::drawsTicket(const Cell &Slot, const Loop &Turn) const {
  if (!Slot.isNamedField() || Slot.WrittenAt > Turn.Began ||
      Slot.Parent->IsSummary)
    return false;
  const auto IsTicket = [&](const Cell &Count) {
    const ArrayRef<Write> Writes = W.writesTo(Count);
    return Count.Parent == Slot.Parent && !Writes.empty() &&
           Writes.back().Time > Turn.Began && Writes.back().Step == Make.One;
  };
  return any_of(Self.Waits, [&](const Wait &Each) {
    return Each.Time > Turn.Began && any_of(Each.Guards, [&](Term Guard) {
             return withoutNot(Guard)->is(Node::IsNegative) &&
                    readsShared(Guard, IsTicket);
           });
  });
}

/// Whether it filled \p Elements itself before \p Turn, as a list of work to
/// do.
bool Queues::isOwnList(Cell &Elements, const Loop &Turn) const {
  return any_of(itemsOf(E.Memory.ownValue(Elements, Turn.Head).Known),
                [&](Term Item) {
                  Term Element = elementOf(Item);
                  return Element->is(Node::Address) &&
                         Element->cell()->Root->Maker == &Self;
                });
}

/// Whether calling \p Callee means running some item of a work queue, which the
/// tasks of that queue account for.
bool Queues::isQueuedWork(Value Callee, bool IsClosure) {
  Self.DidWork |= Self.HandlesEvents && IsClosure && !isFetching(Now);
  const Trail *Mark = Callee.mark();
  if (!Mark)
    return false;
  if (Mark->What == Trail::Pinned) {
    Self.DidWork |= Callee.Known != Make.Zero;
    Now.Stamps[HasBegun] = true;
    ItemDepth = ItemDepth ? ItemDepth : E.CallDepth + 1;
    return false;
  }
  Cell &Source = *Mark->Place;
  if (Self.isOnlyReplaying(Source))
    return roleOf(Source).Work;
  const Loop *Turn = nullptr;
  for (const Loop *Open : E.OpenLoops)
    if (Open->Code->Code == Op::Loop && Open->Where->contains(Mark->Site) &&
        !(Turn && Self.What == Activation::Thread))
      Turn = Open;
  const unsigned Helpers = Turn ? helpersAround(*F, Turn->In, *Mark->Site) : 0;
  const bool CanBeWorker =
      Self.Start->contains(Mark->Site) && Helpers <= HelpersForQueue &&
      (Self.What == Activation::Thread ||
       (Turn &&
        (Self.What == Activation::Root ||
         // A task that works through a queue of its own is a strand.
         (Self.On && !isFetching(Now) && Source.Field == W.Elements &&
          !isOwnList(Source, *Turn) &&
          (!roleOf(Source).Work ||
           (roleOf(Source).Work->Host && roleOf(Source).Work != Self.On))))));
  const bool IsLockFree = Unguarded.contains(Mark);
  if (IsLockFree && !(Turn && AtomicWrites.lookup(Source.Root) > Turn->Began &&
                      (Source.IsSummary || Source.WrittenAt > Mark->Time)))
    return false;
  // A hook may come earlier in the turn than the item, as a log line does.
  if (Source.Field != W.Elements && Turn &&
      W.ServeContainers.contains(Turn->Where) && !roleOf(Source).IsAwaited &&
      Source.WrittenAt < Mark->Time)
    W.ruleOutAsQueue(Source);
  if (Source.Field != W.Elements && Turn && !roleOf(Source).Work &&
      !roleOf(Source).IsAwaited && !IsLockFree &&
      (Source.Root->Key || Helpers > HelpersForSlot || isHook(Source, *Turn)))
    return false;
  const bool IsConsumed =
      Source.Field == W.Elements
          ? (IsClosure && !Source.IsKeyed
                 ? (Source.Ends & Cell::Consumed) != 0
                 : (tookFrom() == &Source ||
                    Alternatives.lookup(lineOf(Mark->Site))
                        .contains(tookFrom())) &&
                       Now.Stamps[TookAt] >= Mark->Time && !hasAddedTo(Source))
          // What a worker calls around an item from elsewhere is a hook.
          : Turn && !(tookFrom() && Now.Stamps[TookAt] > Turn->Began);
  if (!roleOf(Source).Work &&
      (!CanBeWorker || !IsConsumed || roleOf(Source).HoldsNoWork))
    return false;
  Queue &Work = W.recognise(Source);
  if (Work.HoldsData || !Self.Start->contains(Mark->Site))
    return false;
  E.trace("runs an item of", address(Source));
  Work.HoldsClosures |= IsClosure && Turn;
  W.Learned += Turn && !Work.IsTicketed &&
               (Work.IsTicketed = drawsTicket(Source, *Turn));
  Work.IsStolenFrom |=
      Turn && (DealtAt > Turn->Began || Mark->Site->InnerLoop != Turn->Where);
  if (CanBeWorker) {
    addConsumer(Work, Turn, *Mark->Site);
    serveAlternatives(Work, Turn, *Mark->Site);
    serveFallbacks(Work, Turn, *Mark->Site);
  }
  if (CanBeWorker && Self.On)
    Work.Host = Self.threads();
  if (!isFetching(Now)) {
    T.Waiting.help(Work, nullptr, /*IsIsolated=*/TookChosen);
    Self.Helps.back().Scope = Turn ? Turn->Where : nullptr;
  }
  return true;
}

/// The line that took from \p Work may as well have taken from another queue.
void Queues::serveAlternatives(const Queue &Work, const Loop *Turn,
                               const Context &Taken) {
  const auto Others = Alternatives.lookup(lineOf(&Taken));
  if (Others.size() < 2 || !Turn)
    return;
  for (Cell *Each : Others) {
    if (roleOf(*Each).HoldsNoWork)
      continue;
    Queue &Other = W.recognise(*Each);
    Other.HoldsClosures |= Work.HoldsClosures;
    Other.IsStolenFrom |= Work.IsStolenFrom || ChoseAt > Turn->Began;
    Other.IsLane =
        Each->Root == Work.Place->Root && kindOf(&Other) == kindOf(&Work);
    addConsumer(Other, Turn, Taken);
  }
}

/// A turn that tries one queue after another, as its own and then the common
/// one, runs what it finds in any.
void Queues::serveFallbacks(Queue &Work, const Loop *Turn,
                            const Context &Taken) {
  if (!Turn || Self.What != Activation::Thread)
    return;
  for (const auto &[Time, Each] : Removals)
    if (Queue *Other = roleOf(*Each.From).Work;
        Time > Turn->Began && Other && kindOf(Other) != kindOf(&Work) &&
        !Other->HoldsData) {
      addConsumer(*Other, Turn, Taken);
      Other->IsStolenFrom |= DealtAt > Turn->Began;
      Other->IsAmongFallbacks = Work.IsAmongFallbacks = true;
    }
}

/// A thread's loop that waits for a container to fill, and takes from it, is a
/// worker even if it never calls what it takes.
void Queues::turns(const Loop &Open) {
  // What it takes after its item, as a connection, is for the item's sake.
  Removal First = Removals.lookup(Now.Stamps[TookAt]);
  while (First.Previous > Open.Began)
    First = Removals.lookup(First.Previous);
  Cell *Source = First.From;
  if (!Source || Now.Stamps[TookAt] < Open.Began ||
      Open.Code->Code != Op::Loop || Open.IsRetried ||
      Self.What != Activation::Thread || roleOf(*Source).Work ||
      roleOf(*Source).HoldsNoWork || hasAddedTo(*Source))
    return;
  // What only the takers put in are spares.
  if (const Traffic &Log = W.trafficOf(*Source);
      all_of(concat<const Write>(Log.Now, Log.Before),
             [&](const Write &Each) { return Each.By == &Self; }) &&
      !Log.Before.empty())
    return;
  const Cell &Size = W.child(*Source->Parent, W.Size);
  // A loop that goes round only when it finds nothing is the wait, and no more.
  if (any_of(factsSince(Now.Assumed, Open.Head.Assumed), [&](Term Fact) {
        return Fact->is(Node::IsZero) && (*Fact)[0]->is(Node::Shared) &&
               (*Fact)[0]->cell() == &Size;
      }))
    return;
  bool WaitsForIt = T.Waiting.notesOn(Open).Pauses &&
                    Size.ReadAt > Open.Began &&
                    Source->Ends & (Cell::PoppedFront | Cell::PoppedBack);
  for (const Wait &Each : Self.Waits)
    for (Term Guard : Each.Guards)
      forEachSymbol(Guard, [&](Term Read) {
        WaitsForIt |=
            Each.Time > Open.Began && Each.What == Wait::Blocks &&
            Read->is(Node::Shared) &&
            (Read->cell() == &Size || (Read->cell()->Root == Size.Root &&
                                       !Read->cell()->isNamedField()));
      });
  if (!WaitsForIt)
    return;
  W.recognise(*Source).HoldsData = true;
  roleOf(*Source).Work->WorkerLoop = Open.Code;
}

void Queues::addConsumer(Queue &From, const Loop *Turn, const Context &Taken) {
  Context *Scope = Turn ? Turn->Where : Self.Start;
  if (any_of(From.Consumers,
             [&](const Consumer &Known) { return Known.Scope == Scope; }))
    return;
  if (Self.What == Activation::Thread)
    W.generalise(From);
  Consumer &Added = From.Consumers.emplace_back(
      Consumer{event(), &Self, Scope, Self.Body, !E.OpenLoops.empty()});
  for (const Context *Line : {&Taken, static_cast<const Context *>(Added.Site)})
    for (; Line && Line != Scope; Line = Line->Parent)
      Added.Way.insert(Line->At);
  if (!Turn)
    return;
  if (From.Place->Field == W.Elements)
    W.ServeContainers[Scope] = &From;
  Added.Resume = {*Turn->In, Turn->Code, Turn->Head};
  interpret::forgetLocals(Added.Resume.In, *Scope);
}

} // namespace pooltidy
