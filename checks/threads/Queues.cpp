//===- Queues.cpp - Home-made executors -----------------------------------===//
//
// An executor is recognised by what it does: some thread takes an item that
// others left in a place, and calls it. From the next pass on, each store to
// that place starts a task. The task is one turn of the worker's own loop with
// that item, so whatever the pool does around a task is seen too.
//
//===----------------------------------------------------------------------===//

#include "threads/Thread.h"

#include "llvm/Support/SaveAndRestore.h"

using namespace llvm;
using pooltidy::facts::Op;

namespace pooltidy {

/// The same for one chain of calls, whatever objects they are made on.
static uint64_t lineOf(const Context *Site) {
  uint64_t Hash = 0;
  for (; Site && Site->What != Context::Start; Site = Site->Parent)
    Hash = mix(Hash, Site->What == Context::Site && Hash ? Site->Which
                                                         : Key(Site->At));
  // The highest keys are DenseMap's own.
  return Hash >> 1;
}

void Queues::enqueue(Cell &Place, Value Item) {
  Queue &Work = *roleOf(Place).Work;
  if (Work.IsModelled || Work.Cursor || isFetching(Now) ||
      !Item.Known->has(Node::HasAddress) ||
      (Item.mark() && Item.mark()->What == Trail::Taken &&
       (Item.mark()->Place == &Place ||
        Alternatives.lookup(lineOf(Item.mark()->Site)).contains(&Place))))
    return;
  if (Activation *Started = startTask(Work)) {
    Started->Pins.emplace_back(
        &Place,
        Value{Item.Known, W.trail(Trail::Pinned, nullptr, &Place, nullptr)});
    Filling = Started;
    // A list that is not empty takes the item at its tail instead.
    if (const Type *Link = Place.Holds ? Place.Holds->element() : nullptr;
        Link && Place.Field != W.Elements && W.Linked.contains(Link->Name))
      Started->Submitted.Assumed = userFrame().AssumedOnEntry;
    Started->Job = jobIn(elementOf(itemsOf(Item.Known).front()), 2);
  }
}

/// A hash of the functions that \p Item holds, and of its class, down to
/// \p Depth pointers away.
uint64_t Queues::jobIn(Term Item, unsigned Depth) {
  if (Item->is(Node::Function))
    return mix(0, Item);
  if (!Item->is(Node::Address) || !Depth)
    return 0;
  Cell &Whole = *Item->cell();
  uint64_t Hash =
      mix(jobIn(E.Memory.ownValue(Whole).Known, Depth - 1), Whole.Holds);
  for (Cell *Part : Whole.Children)
    if (Part->isNamedField() && isCallable(Part->Holds))
      Hash += jobIn(E.Memory.ownValue(*Part).Known, 1);
  return Hash;
}

Activation *Queues::startTask(Queue &Work) {
  const SaveAndRestore Often(F->Where);
  if (Work.IsTicketed)
    T.Starting.beginAnyNumber();
  Activation &Started = T.Starting.start(Activation::Task, Work.Place);
  if (Started.On)
    return nullptr;
  Started.On = &Work;
  Started.Route = T.Starting.routeTo(Started.OwnerCall);
  Work.Tasks.push_back(&Started);
  return &Started;
}

/// The handlers of an event loop keep its thread as the items of its queue do.
void Queues::awaitEvents() {
  Now.Stamps[HasBegun] |= Self.HandlesEvents;
  if (Self.On || E.OpenLoops.empty())
    return;
  for (const Loop *Turn : E.OpenLoops)
    if (Queue *Work = W.ServeContainers.lookup(Turn->Where);
        Work && roleOf(*Work->Place).Work == Work && !Work->HoldsData &&
        (Self.Children.empty() || !Self.Children.back()->HandlesEvents ||
         Self.Children.back()->Submitted.Time < Turn->Began))
      if (Activation *Handlers = startTask(*Work)) {
        Handlers->HandlesEvents = true;
        for (Cell *Part : {Work->Place, &W.child(*Work->Place->Parent, W.Size)})
          Handlers->Pins.emplace_back(Part, Value{Make.Zero});
      }
}

void Queues::leaveToTasks(Queue &Work) {
  if (!Work.HoldsData || Self.What != Activation::Thread)
    return;
  for (const Loop *Turn : E.OpenLoops)
    if (Turn->Code == Work.WorkerLoop) {
      addConsumer(Work, Turn, site());
      Now = {};
    }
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
         (isGuarded() || isLockFree(Place));
}

/// Whether the thread has a lock, or has been woken in this turn.
bool Queues::isGuarded() const {
  return locksHeld(Now) || any_of(E.OpenLoops, [&](const Loop *Each) {
           return T.Waiting.notesOn(*Each).HasInnerWait;
         });
}

static bool isAtomic(const Cell &Place) {
  return isFlag(Place.Holds) && !Place.Holds->isScalar();
}

/// Whether \p Place can be the head of a lock-free list, or a slot of a ring.
bool Queues::isLockFree(const Cell &Place) const {
  return !E.OpenLoops.empty() && (isAtomic(Place) || Place.IsSummary);
}

void Queues::narrow(Term Pointer, SmallVectorImpl<Referent> &Found) {
  if (!Self.On || Self.On->IsModelled ||
      !(isFetching(Now) ||
        (E.CallDepth < ItemDepth && Narrowed.contains(Pointer))))
    return;
  const auto *Own = find_if(Found, [&](Referent Each) {
    return Each.Place->contains(Self.On->Place);
  });
  if (Own == Found.end())
    return;
  Found.assign({Referent(*Own)});
  Narrowed.insert(Pointer);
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

/// Whether new items go on coming while this thread runs. If so, one that it
/// puts back is work for later, and not a lease.
bool Queues::isStillFed(Cell &Elements) const {
  return Self.What == Activation::Thread && roleOf(Elements).Log &&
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
  const bool CanBeWorker =
      Self.Start->contains(Mark->Site) &&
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
      (Source.Root->Key || isDeepInTurn(*F, Turn->In, *Mark->Site) ||
       isHook(Source, *Turn)))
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

/// Whether \p Item, or a pointer that it wraps, was taken from \p Elements.
bool Queues::cameFrom(const Cell &Elements, const Cell &Item) const {
  const auto WasTaken = [&](const Cell *Part) {
    const Trail *Mark = Now.Memory.get(Part->Id).mark();
    return Mark && Mark->What == Trail::Taken && Mark->Place == &Elements;
  };
  return WasTaken(&Item) || any_of(Item.Children, WasTaken) ||
         (Item.Children.size() == 1 && cameFrom(Elements, *Item.Children[0]));
}

/// An item that is removed only once a count in it has reached a number is run
/// that many times.
void Queues::countRuns(Cell &Elements) {
  Queue *Work = roleOf(Elements).Work;
  if (!Work || !Now.Assumed ||
      !(Self.What == Activation::Thread || isFetching(Now)))
    return;
  Term Test = withoutNot(Now.Assumed->Fact);
  if (!Test->isAnyOf(Node::IsZero, Node::IsNegative))
    return;
  for (const auto [Read, Times] : Linear((*Test)[0]).Parts) {
    const ArrayRef<Write> Writes =
        Read->is(Node::Shared) && Read->cell()->Root != Elements.Root
            ? W.writesTo(*Read->cell())
            : ArrayRef<Write>();
    if (Writes.empty() || Writes.back().By != &Self || !Writes.back().Step)
      continue;
    W.Learned += !std::exchange(Work->IsTicketed, true);
    const Context *Copies = Self.Start->InnerLoop;
    if (Self.On == Work && Copies && Copies->At == Self.Submitted.Site->At &&
        Writes.back().Step->is(Node::Integer))
      Copies->Facts->Trips =
          Make.add(Make.One, Make.onEntry(Make.ownView((*Test)[0])),
                   -Times * Writes.back().Step->Number);
  }
}

void Queues::removes(Cell &Elements, Value Taken, Cell::End At) {
  const Trail *Mark = Taken.mark();
  Self.TookFrom.insert(&Elements);
  if (!Mark || Mark->Place != &Elements)
    return;
  if (Self.What != Activation::Task || !roleOf(Elements).Work ||
      roleOf(Elements).Work->Host) {
    W.Learned += !(Elements.Ends & At);
    Elements.Ends |= At;
  }
  countRuns(Elements);
  const uint32_t Previous = std::exchange(Now.Stamps[TookAt], W.tick());
  Removals[Now.Stamps[TookAt]] = {&Elements, Previous};
  TookChosen = At == Cell::Emptied;
}

/// What a queued item points to is part of the item, unless it is a queue.
void Queues::loadsThrough(Value Pointer, Value &Found, uint32_t Since) {
  const Trail *Outer = Pointer.mark(), *Inner = Found.mark();
  // A task that queues its own item again leaves its pin on it.
  const bool IsOwnPin = Inner && any_of(Self.Pins, [&](const auto &Each) {
                          return Each.second.mark() == Inner;
                        });
  if (!Outer || Outer == Inner || IsOwnPin ||
      (Outer->What == Trail::Pinned && !isFetching(Now)))
    return;
  const bool IsQueue =
      Inner && Inner->Time > Since &&
      (roleOf(*Inner->Place).Work || Inner->Place->Field == W.Elements ||
       (Outer->Place->Field == W.Elements &&
        !(Outer->Place->Ends & Cell::Consumed)));
  if (!IsQueue)
    Found.From = W.marked(Found.From, Outer);
}

Value Queues::pinnedAt(Cell &Place) {
  if (isFetching(Now) || Self.HandlesEvents ||
      (Self.On && Self.On->HoldsData && !tookFrom() && !T.Ringing.isFilling()))
    for (const auto &[Pinned, Item] : Self.Pins)
      if (Pinned == &Place) {
        Self.DidWork |= Self.On->HoldsData;
        Now.Stamps[HasBegun] |= Self.On->HoldsData;
        return Item;
      }
  return {};
}

void Queues::wrote(Cell &Place, Value Given, Term, Term) {
  if (Self.What == Activation::Thread && isAtomic(Place))
    AtomicWrites[Place.Root] = W.tick();
  if (Filling && Filling->Submitted.Site->Parent == F->Where && Place.Parent &&
      Place.Parent == Filling->On->Place->Parent && Place.IsSummary)
    Filling->Pins.emplace_back(&Place, Given);
  else if (roleOf(Place).Work)
    enqueue(Place, Given);
}

/// Whether \p Inner is part of destroying a local that was made after \p
/// Source, as the handle of a lease is.
static bool isInGuardsDestructor(const Frame *Inner, const Cell &Source) {
  while (Inner &&
         (Inner->Code->IsModel || !Inner->Code->is(facts::Callee::Destructor)))
    Inner = Inner->Caller;
  const Cell *Guard = Inner ? Inner->Entry->Receiver : nullptr;
  return Guard && Guard->Root->Kind == Object::Automatic &&
         Guard->Root != Source.Root && Guard->Root->Birth > Source.Root->Birth;
}

void Queues::willInsert(Cell &Elements, Cell &Added) {
  const Queue *Work = roleOf(Elements).Work;
  // An item that queues itself again is periodic.
  const bool IsItemsDoing =
      Work && Self.On == Work && ItemDepth && E.CallDepth >= ItemDepth;
  const bool IsHandedBack =
      Self.TookFrom.contains(&Elements) && !(Work && Self.On == Work) &&
      !isCallable(Added.Holds) && isInGuardsDestructor(F, Elements);
  if ((IsHandedBack || cameFrom(Elements, Added)) &&
      !(Work && Work->HoldsClosures) && !IsItemsDoing &&
      !isStillFed(Elements)) {
    E.trace("puts back an item of", address(Elements));
    W.ruleOutAsQueue(Elements);
  }
}

void Queues::inserted(Cell &Elements, Cell &Added) {
  if (roleOf(Elements).Work && !cameFrom(Elements, Added))
    enqueue(Elements, {Make.list({Make.address(&Added)})});
}

void Queues::picks(Cell &Container, Value Items, Term Position) {
  // A task's cursor beside the container goes round by being reset.
  const Cell *Cursor = Position->is(Node::Shared)   ? Position->cell()
                       : Position->is(Node::InCell) ? &W.cell(Position->Number)
                                                    : nullptr;
  if (Position->is(Node::Remainder) ||
      (T.IsInTask && Cursor && Cursor->IsCounter &&
       Cursor->Parent == Container.Parent))
    DealtAt = W.tick();
  if (!E.OpenLoops.empty() && !E.OpenLoops.front()->isInvariant(Position))
    ChoseAt = W.tick();
  // A cursor that moves along a shared container consumes it as well.
  if (Position->is(Node::Shared) && Position->cell()->IsCounter &&
      (Position->cell()->Parent == Container.Parent ||
       (!E.OpenLoops.empty() && isAtomic(*Position->cell()) &&
        Position->cell()->WrittenAt > E.OpenLoops.back()->Began)) &&
      Self.What != Activation::Root && !Container.Extent &&
      any_of(itemsOf(Items.Known), [](Term Item) {
        return elementOf(Item)->is(Node::Address) &&
               !elementOf(Item)->cell()->Parent;
      }))
    removes(W.child(Container, W.Elements), Items, Cell::PoppedFront);
}

} // namespace pooltidy
