//===- Queues.cpp - The tasks of home-made executors ----------------------===//
//
// Once a place is known to be a queue, each store to it starts a task. The task
// is one turn of the worker's own loop with that item, so whatever the pool
// does around a task is seen too.
//
//===----------------------------------------------------------------------===//

#include "threads/Thread.h"

#include "llvm/Support/SaveAndRestore.h"

using namespace llvm;

namespace pooltidy {

void Queues::enqueue(Cell &Place, Value Item) {
  Queue &Work = *roleOf(Place).Work;
  if (Work.IsModelled || Work.Cursor || isFetching(Now) ||
      !Item.Known->has(Node::HasAddress))
    return;
  const bool IsPutBack =
      Item.mark() && Item.mark()->What == Trail::Taken &&
      (Item.mark()->Place == &Place ||
       Alternatives.lookup(lineOf(Item.mark()->Site)).contains(&Place));
  // A mailbox may be given its usual function again, for other data.
  if (IsPutBack && !(Place.isNamedField() && Self.What != Activation::Thread &&
                     canBe(Make.pointees(Item.Known),
                           [](Term Case) { return Case->is(Node::Function); })))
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
    Started->Job += jobIn(elementOf(itemsOf(Item.Known).front()), 2);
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
  const std::optional<Channel> Holds = channelAt(*Work.Place);
  Activation &Started = T.Starting.start(Activation::Task, Work.Place,
                                         Holds ? Holds->Item : nullptr);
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
  // The turn that finds this task's item has found none in the other queues.
  if (isFetching(Now) && Self.On->IsAmongFallbacks && Place.Field == W.Size)
    if (const Queue *Other = roleOf(W.child(*Place.Parent, W.Elements)).Work;
        Other && Other->IsAmongFallbacks && kindOf(Other) != kindOf(Self.On))
      return {Make.Zero};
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

/// A connection keeps the loop that it was dealt, for all its later submits.
void Queues::willWrite(Cell &Place, Value &Stored, Term) {
  if (DealtAt && Place.Root->Birth > DealtAt && E.Ask.matters(DealtFrom) &&
      canBe(Make.pointees(Stored.Known), [&](Term Case) {
        const Cell *Chosen = Case->is(Node::Address) ? Case->cell() : nullptr;
        return Chosen && Chosen->Root->Made->InnerLoop &&
               !Chosen->Root->Made->InnerLoop->contains(F->Where) &&
               E.Ask.matters(Chosen->Holds);
      }))
    Stored.From = W.trail(Trail::Dealt, Stored.From, &Place, &site());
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
       Cursor->Parent == Container.Parent)) {
    DealtAt = W.tick();
    DealtFrom = Container.Holds ? Container.Holds : Container.ElementType;
  }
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
