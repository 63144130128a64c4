//===- Interference.cpp - What threads see of each other ------------------===//
//
// Each activation is evaluated alone. A write to an object that other threads
// can reach is logged, and a read of a cell that a concurrent activation writes
// gives a Shared symbol. The writes of those that have not run yet come from
// the pass before.
//
//===----------------------------------------------------------------------===//

#include "threads/Thread.h"

using namespace llvm;

namespace pooltidy {

/// Every worker has its own variables, though one worker stands for them all.
bool Interference::isWorkersOwn(const Cell &Place) const {
  return T.Worker && Place.Root->Maker == T.Worker->By &&
         T.Worker->By->What == Activation::Thread &&
         Place.Root->Kind == Object::Automatic &&
         Place.Root->Birth < T.Worker->Time && T.Worker->By != Self.Parent;
}

/// Whether \p Place is a part of an object that \p Inner is destroying.
static bool isDying(const Cell &Place, const Frame *Inner) {
  for (; Inner; Inner = Inner->Caller)
    if (Inner->Code->is(facts::Callee::Destructor) && Inner->Entry->Receiver &&
        Inner->Entry->Receiver->contains(&Place))
      return true;
  return false;
}

void Interference::wrote(Cell &Place, Value Given, Term Step, Term) {
  // An object lets go of what it owns only when nobody uses it.
  if (Given.Known == Make.Zero && isPointer(Place.Holds) &&
      !roleOf(Place).IsAwaited && !roleOf(Place).Work && isDying(Place, F))
    return;
  // An element that is emptied on its way out is gone before others see it.
  Cell *Container =
      Given.Known == Make.Zero && !Step ? Place.Root->Container : nullptr;
  if (!Container || Container->Extent ||
      !(W.child(*Container, W.Elements).Ends & Cell::Consumed) ||
      !Place.Holds || Place.Holds->is(facts::TypeKind::Scalar))
    publish(Place, Given, Step);
}

void Interference::inserted(Cell &Elements, Cell &Added) {
  publish(Elements, address(Added), nullptr);
}

void Interference::publish(Cell &Place, Value Stored, Term Step) {
  if (E.Initialising || isWorkersOwn(Place))
    return;
  if (Place.Root->Maker == &Self && Place.Root->Birth > LastShared &&
      !(Step && roleOf(Place).IsWatched)) {
    Place.Initial =
        Place.Field == W.Elements ? E.Memory.ownValue(Place) : Stored;
    return;
  }
  if (Stored.Known->has(Node::HasAddress))
    LastShared = W.tick();
  if (Place.Field != W.Owners && Place.Root->Kind != Object::Opaque &&
      !(Place.Root->Maker == &Self && Place.Root->Kind == Object::Automatic))
    Now.Stamps[WorkedAt] = W.tick();
  if (roleOf(Place).IsAwaited && !isPartOfExecutor(Place))
    T.ObservedAt = W.tick();
  Traffic &Log = W.trafficOf(Place);
  Log.Overflowed |= Log.Now.size() == bounds::Writes.Most;
  if (!Log.Overflowed)
    Log.Now.push_back(
        {&Self, &site(), W.tick(), Now.Assumed, Stored.Known, Step});
}

/// Whether \p Other can land while this activation runs, beyond what its own
/// state already shows.
bool Interference::mayObserve(const Write &Other, const Cell &Place) const {
  const Activation &Writer = *Other.By;
  if (isRepeatedFor(Writer, *Place.Root))
    return true;
  if (&Writer == &Self)
    return false;
  for (const Activation *Child = &Self; Child->Parent; Child = Child->Parent)
    if (Child->Parent == &Writer)
      return Child->Submitted.Time < Other.Time &&
             Other.Time < Child->JoinTime &&
             !Exclusive(Child->Submitted.Assumed, Other.Assumed);
  for (const Activation *Child = &Writer; Child->Parent; Child = Child->Parent)
    if (Child->Parent == &Self)
      return Child->Pass == W.Pass ||
             any_of(E.OpenLoops, [&](const Loop *Open) {
               // The object is that of the turn before, and so is the child.
               return Open->Where->contains(Place.Root->Made) &&
                      Place.Root->Birth < Open->Began;
             });
  return true;
}

/// Whether \p Writer comes of a branch that this thread did not take.
bool Interference::isOnOtherPath(const Activation &Writer,
                                 const Cell &Place) const {
  for (const Activation *Child = &Writer; Child->Parent; Child = Child->Parent)
    if (Child->Parent == &Self || Self.descendsFrom(Child->Parent))
      return Child->Pass == W.Pass && !isRepeatedFor(*Child, *Place.Root) &&
             Exclusive(Child->Submitted.Assumed, Now.Assumed);
  return false;
}

Traffic::View Interference::othersWrites(Cell &Place) {
  if (!roleOf(Place).Log || isWorkersOwn(Place) ||
      (roleOf(Place).IsWatched && Place.IsCounter))
    return {};
  Traffic &Log = W.trafficOf(Place);
  Traffic::View &Seen = Log.Seen;
  if (Seen.Reader == &Self && Seen.Children == Self.Children.size())
    return Seen;
  Seen = {&Self, Self.Children.size(), nullptr, true};
  SmallVector<Term, 8> Values;
  SmallPtrSet<Term, 8> Observed;
  bool Counts = false, HasVague = false;
  // A thread that only undoes its own increments never lowers the count.
  const Write *Previous = nullptr;
  int64_t Balance = 0;
  auto Observe = [&](const Write &Other) {
    // One number that is not known says as much as any other.
    const bool IsVague = !Other.Step && Other.Stored->has(Node::HasUnknown) &&
                         !Other.Stored->has(Node::HasAddress);
    const bool IsNoNews = Other.Step ? Counts && !Seen.NeverLowers
                          : IsVague  ? HasVague
                                     : Observed.contains(Other.Stored);
    if (IsNoNews || !mayObserve(Other, Place))
      return;
    // What this path does not see, the next may.
    if (isOnOtherPath(*Other.By, Place)) {
      Seen.Reader = nullptr;
      return;
    }
    HasVague |= IsVague;
    if (!Other.Step)
      Observed.insert(Other.Stored);
    if (!Other.Step)
      Values.push_back(Place.Field == W.Elements ? Other.Stored
                                                 : Make.pointees(Other.Stored));
    Counts |= Other.Step != nullptr;
    Balance = Previous && Previous->By == Other.By ? Balance : 0;
    if (!Other.Step || !Other.Step->is(Node::Integer))
      Seen.NeverLowers = false;
    else if (!Previous || Previous->Site != Other.Site)
      Seen.NeverLowers &= (Balance += Other.Step->Number) >= 0;
    Previous = &Other;
  };
  // A queue's items are run elsewhere, so a few stand for them here.
  const bool IsQueue = roleOf(Place).Work && !Place.IsCounter;
  for (const std::vector<Write> *Writes : {&Log.Now, &Log.Before})
    for (const Write &Other : *Writes) {
      if (IsQueue && Observed.size() > Queue::Sample)
        break;
      ++W.WritesRead;
      if (Writes == &Log.Now ? Other.By != &Self
                             : Other.By == &Self || Other.By->Pass != W.Pass ||
                                   !Other.By->HasRun)
        Observe(Other);
    }

  if (Counts)
    Values.push_back(Make.unknown());
  if (!Values.empty())
    Seen.Values = Make.choice(Values);
  if (IsQueue && Place.Field != W.Elements && Seen.Values &&
      Seen.Values->is(Node::Choice) &&
      Seen.Values->Operands.size() > Queue::Sample) {
    Values.assign({Make.Zero});
    for (Term Each : Seen.Values->Operands)
      if (Each->has(Node::HasAddress) && Values.size() <= Queue::Sample)
        Values.push_back(Each);
    Seen.Values = Make.choice(Values);
  }
  return Seen;
}

/// A count of shared owners, less those that the submitter drops without
/// waiting for anything. The task may then be the last owner.
Value Interference::remainingOwners(Cell &Count, Value Own) {
  if (!roleOf(Count).Log || Self.What != Activation::Task ||
      isRepeatedFor(Self, *Count.Root))
    return Own;
  uint32_t Until = Activation::Never;
  auto Bound = [&](const Event &Waited) {
    if (Waited.Time > Self.Submitted.Time)
      Until = std::min(Until, Waited.Time);
  };
  for_each(Self.Parent->Waits, Bound);
  for_each(Self.Parent->Pauses, Bound);
  SmallPtrSet<const Context *, 4> Sites;
  for (const Write &Other : W.trafficOf(Count).Now)
    if (Other.By == Self.Parent && Other.Step && Other.Time < Until &&
        Other.Time > Self.Submitted.Time && Sites.insert(Other.Site).second)
      Own.Known = Make.add(Own.Known, Other.Step);
  return Own;
}

/// Whether a model is about to block on \p Flag, which this task has made and
/// may have handed to a child.
bool Interference::isAboutToAwait(const Cell &Flag) const {
  return F->Code->IsModel && Self.On && Flag.Root->Maker == &Self &&
         !Flag.IsCounter && Flag.Field != W.Size && !Self.Children.empty() &&
         Self.Children.back()->Submitted.Time > Flag.Root->Birth &&
         !E.OpenLoops.empty() && E.OpenLoops.back()->In == F &&
         T.Waiting.notesOn(*E.OpenLoops.back()).MayBlock;
}

/// The object around this task's pool, if \p Place is its owner and may hold
/// it. Nobody replaces a pool under its own tasks.
Term Interference::ownPoolIn(Cell &Place, Term Own) {
  const Object *Pool = Self.On ? Self.On->Place->Root : nullptr;
  while (Pool && Pool->NamedBy && Pool->NamedBy != &Place &&
         Pool->NamedBy != Place.Parent)
    Pool = Pool->NamedBy->Root;
  if (!Pool || !Pool->NamedBy || Place.IsSummary || Place.Root->IsMany ||
      Place.WrittenAt > E.Began)
    return nullptr;
  Term Wanted = Make.address(Pool->Top);
  bool IsPossible = false;
  for (Term Seen : {Own, othersWrites(Place).Values})
    if (Seen)
      forEachAlternative(Make.pointees(Seen),
                         [&](Term Case) { IsPossible |= Case == Wanted; });
  return IsPossible ? Wanted : nullptr;
}

/// The list \p Own, and any number of each item that others have \p Added. Of
/// plain data, a few stand for the rest.
Term Interference::withOthersItems(Cell &Elements, Term Own, Term Added) {
  constexpr size_t MostOfData = 12;
  SmallVector<Term, 4> Items = itemsOf(Own);
  if (!Added)
    return Make.list(Items);
  const size_t Most =
      E.Ask.matters(Elements.Parent->Holds) || !Elements.Parent->Holds
          ? SIZE_MAX
          : Items.size() + MostOfData;
  Term Often = Make.unknownOf(&Elements, Node::Repeats);
  SmallPtrSet<Term, 16> Listed(from_range, map_range(Items, elementOf));
  forEachAlternative(Added, [&](Term List) {
    for (Term Item : itemsOf(List))
      if (Items.size() < Most && Listed.insert(elementOf(Item)).second)
        Items.push_back(Make.repeat(Often, elementOf(Item)));
  });
  if (Items.size() == Most)
    Items.push_back(
        Make.repeat(Often, Make.unknownOf(&Elements, Node::Contents)));
  return Make.list(Items);
}

void Interference::reads(Cell &Place, Value &Own) {
  if (Term Pool = ownPoolIn(Place, Own.Known)) {
    Own.Known = Pool;
    return;
  }
  if (Place.Field == W.Owners) {
    Own = remainingOwners(Place, Own);
    return;
  }
  // Whoever comes first makes it for all.
  if ((roleOf(Place).IsMadeLazily || roleOf(Place).MadeLazilyBy == F->Code) &&
      roleOf(Place).MadeInPass != W.Pass && Own.Known == Make.Zero)
    return;
  Traffic::View Others = othersWrites(Place);
  // Nor is it destroyed while it is in use.
  if (roleOf(Place).MadeInPass == W.Pass && Own.Known->is(Node::Address) &&
      Others.Values == Make.Zero)
    return;
  if (Place.Field == W.Elements) {
    Own.Known = withOthersItems(Place, Own.Known, Others.Values);
    return;
  }
  // A child that has yet to run in any pass would otherwise cost one more.
  if (!Others.Values && Own.Known == Make.Zero && isAboutToAwait(Place))
    Others.Values = Make.One;
  if (!Others.Values && !roleOf(Place).IsWatched)
    return;

  Term Mine = here(Own.Known);
  Term Possible = roleOf(Place).IsWatched ? Make.unknown()
                                          : Make.choice({Mine, Others.Values});
  Own.Known = Mine;
  if (Possible != Mine) {
    SmallVector<Term, 3> Parts{Mine, Possible};
    if (Place.Field == W.Size)
      Parts.push_back(Make.Zero);
    else if (Others.NeverLowers && !roleOf(Place).IsWatched)
      Parts.push_back(Mine);
    Own.Known = Make.fresh(Node::Shared, &Place, Parts);
  }
}

/// Once a flag has been seen set, it stays so in this thread's view.
void Interference::assumes(Term Fact) {
  const bool IsDenied = Fact->is(Node::Not);
  Term Test = withoutNot(Fact);
  if (!Test->is(Node::IsZero) || !Test->has(Node::HasShared))
    return;
  const Linear Form((*Test)[0]);
  if (Form.Parts.size() != 1 || Form.Parts.front().second != 1)
    return;
  Term Read = Form.Parts.front().first;
  if (!Read->is(Node::Shared) || Read->cell()->IsCounter)
    return;
  Value Own = E.Memory.ownValue(*Read->cell());
  if (here(Own.Known) != (*Read)[0])
    return;
  Term Tested = Make.integer(-Form.Constant);
  SmallVector<Term, 4> Left;
  forEachAlternative((*Read)[1], [&](Term Case) {
    if (Case != Tested)
      Left.push_back(Case->isCondition() && Tested == Make.Zero ? Make.One
                                                                : Case);
  });
  if (IsDenied ? Left.empty() : Tested == Make.Zero)
    return;
  Own.Known = IsDenied ? Make.choice(Left) : Tested;
  E.Memory.setOwnValue(*Read->cell(), Own, Now);
}

} // namespace pooltidy
