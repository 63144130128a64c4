//===- Memory.cpp - Pointers and cells ------------------------------------===//

#include "interpret/Evaluator.h"

using namespace llvm;

namespace pooltidy::interpret {

void Memory::addTargets(Term Pointer, Term Gate, Targets &Found) {
  auto Add = [&](Cell &Place) {
    for (Referent &Known : Found)
      if (Known.Place == &Place) {
        Known.Gate =
            Known.Gate && Gate ? Make.either(Known.Gate, Gate) : nullptr;
        return;
      }
    Found.push_back({&Place, Gate});
  };
  if (Pointer->isSymbol() && !Pointer->is(Node::Inherited))
    Pointer = Make.pointees(Pointer);
  switch (Pointer->What) {
  case Node::Address:
    return Add(*Pointer->cell());
  case Node::Select:
    addTargets((*Pointer)[1], Gate ? Make.both(Gate, (*Pointer)[0]) : nullptr,
               Found);
    return addTargets(
        (*Pointer)[2],
        Gate ? Make.both(Gate, Make.negate((*Pointer)[0])) : nullptr, Found);
  case Node::Shared:
  case Node::Carried:
    // With no address in it, it points where it did at first.
    while (Pointer->is(Node::Shared) || Pointer->is(Node::Carried))
      Pointer = (*Pointer)[0];
    if (Pointer->isSymbol())
      addTargets(Pointer, Gate, Found);
    return;
  case Node::Inherited: {
    // What a thread-local still points to from an earlier task is that
    // thread's state too.
    Cell &Owner = *Pointer->cell();
    const bool IsState = Owner.Field != W.Elements;
    Cell &Kept = W.object(&Owner, Key::Pointee, nullptr,
                          IsState ? Object::ThreadLocal : Object::Opaque);
    Kept.Root->Holder = IsState ? Owner.Root : nullptr;
    return Add(Kept);
  }
  case Node::Unknown:
  case Node::External:
    if (Pointer->Subject)
      return Add(W.object(keyOf(Pointer->Subject), Key::Pointee, nullptr,
                          Pointer->is(Node::External) ? Object::External
                                                      : Object::Opaque));
    return;
  case Node::Choice:
    for (Term Case : Pointer->Operands)
      addTargets(Case, nullptr, Found);
    return;
  default:
    return;
  }
}

Targets Memory::targets(Value Pointer, bool *IsPartial) {
  if (Pointer.Known->is(Node::Address))
    return {{Pointer.Known->cell(), Make.One}};
  if (!F->Code->IsModel)
    E.use(Pointer);
  Targets Found;
  addTargets(here(Make.settle(Pointer.Known)), Make.One, Found);
  auto IsOpaque = [](Referent Each) {
    return Each.Place->Root->Kind == Object::Opaque;
  };
  const size_t Opaque = count_if(Found, IsOpaque);
  if (IsPartial)
    *IsPartial = Opaque && Opaque < Found.size();
  if (Opaque < Found.size())
    erase_if(Found, IsOpaque);
  else if (Found.size() > 1)
    Found.truncate(1);
  if (Found.size() > 1)
    E.Ask.narrow(Pointer.Known, Found);
  if (Found.size() == 1)
    Found.front().Gate = Make.One;
  return Found;
}

Cell *Memory::onlyTarget(Value Pointer) {
  const Targets Found = targets(Pointer);
  return Found.size() == 1 ? Found.front().Place : nullptr;
}

Value Memory::gather(const Targets &Places, function_ref<Value(Cell &)> Get) {
  W.Steps += Places.size() / 2;
  Value Result;
  SmallVector<Term, 8> Cases;
  const bool IsGated = all_of(Places, [](Referent Each) { return Each.Gate; });
  for (const Referent Each : reverse(Places)) {
    const Value Next = Get(*Each.Place);
    Cases.push_back(Next.Known);
    W.Steps += Next.Known->Operands.size() / 16;
    if (IsGated)
      Result = E.Branches.join(Each.Gate, Next, Result);
    else if (!Result.mark())
      Result = Next;
  }
  if (!IsGated)
    Result.Known = Make.choice(Cases);
  return Result ? Result : Value{Make.unknown()};
}

Value Memory::fork(Value Pointer, function_ref<Value(Cell &, Value)> Each) {
  const Targets Places = targets(Pointer);
  Value Result;
  auto From = [&](auto &Again, ArrayRef<Referent> Left) -> void {
    auto First = [&] {
      Cell &Place = *Left.front().Place;
      const Value Got = Each(Place, address(Place, Pointer.From));
      Result = Now.IsLive ? Got : Value{};
    };
    if (Left.size() == 1)
      return First();
    Term Gate =
        Left.front().Gate ? Left.front().Gate : Make.truth(Make.unknown());
    Value Picked;
    E.Branches.branch(
        Gate,
        [&] {
          First();
          Picked = std::exchange(Result, {});
        },
        [&] { Again(Again, Left.drop_front()); });
    Result = E.Branches.join(Gate, Picked, Result);
  };
  if (!Places.empty())
    From(From, Places);
  return Result ? Result : Value{Make.unknown()};
}

Value Memory::field(Value Object, const FieldName *Name, Type *Holds) {
  return gather(targets(Object), [&](Cell &Whole) {
    Cell &Part = W.child(Whole, Name, Holds);
    if (Whole.Root->Kind == Object::Opaque)
      return Value{E.Ask.findElsewhere(Part), Object.From};
    return address(Part, Object.From);
  });
}

Value Memory::load(Value Pointer) {
  // A literal or a function that was passed by reference is its own value.
  if (Pointer.Known->is(Node::String) || Pointer.Known->is(Node::Function))
    return Pointer;
  const uint32_t Before = W.Clock;
  bool IsPartial = false;
  const Targets Places = targets(Pointer, &IsPartial);
  Value Found = gather(Places, [&](Cell &Place) { return read(Place); });
  // An unknown object's fields are taken to be like those of the known ones,
  // but a default says nothing of the data that it stands in for.
  if (const Type *Of = IsPartial ? Places.front().Place->Holds : nullptr;
      Of && !Places.front().Place->isNamedField() &&
      !Of->is(facts::TypeKind::Pointer) && !E.Ask.matters(Of) &&
      (Found.Known->is(Node::Integer) || Found.Known->is(Node::String)))
    Found.Known = Make.fresh(Node::Unknown, &site(), {Found.Known});
  // One cell stands for all of a buffer, whose bytes are not all the same.
  if (const Cell *Only = Places.size() == 1 ? Places.front().Place : nullptr;
      Only && Found.Known->is(Node::Unknown) &&
      Found.Known->is(Node::Contents) &&
      (Only->Holds ? Only->IsSummary && Only->Holds->is(facts::TypeKind::Scalar)
                   : !Only->Parent && Only->Root->Kind == Object::Opaque &&
                         !F->Code->IsModel))
    Found.Known = unknown();
  else if (Only && Only->IsSummary && !Only->isNamedField() &&
           !F->Code->IsModel && Only->Holds &&
           Only->Holds->is(facts::TypeKind::Scalar) &&
           !Found.Known->isConstant() &&
           !Found.Known->has(Node::HasShared | Node::HasInherited |
                             Node::HasAddress))
    Found.Known = Make.fresh(Node::Derived, &site(), {Found.Known});
  // A handle to itself came the way that the object did.
  if (Found.Known == Pointer.Known)
    Found.From = Pointer.From;
  if (Pointer.mark())
    E.Tell.loadsThrough(Pointer, Found, Before);
  return Found;
}

void Memory::store(Value Pointer, Value Given, Term Step) {
  const Targets Places = targets(Pointer);
  if (!Step && !Places.empty() && Given.Known->is(Node::Integer))
    E.Tell.willStore(Places, Given.Known);
  for (const Referent Each : Places)
    write(Each, Given, Step);
}

Value Memory::defaultValue(Cell &Place) {
  const Object &Root = *Place.Root;
  Value Start;
  if (Place.Initial && (Root.Maker != &Self || Root.Birth < E.Began))
    Start = Place.Initial;
  else if (Root.StartsAsZero)
    Start = {Make.Zero};
  else
    Start = {Make.symbol(Root.Kind == Object::External ? Node::External
                                                       : Node::Unknown,
                         &Place, Node::Contents)};
  if (Place.isThreadLocal() && !E.Initialising)
    E.Tell.inherits(Place, Start);
  return Start;
}

Value Memory::ownValue(Cell &Place, const State &In) {
  const bool IsPerThread =
      Place.IsTally || (Place.isThreadLocal() && !E.Initialising);
  const Value Found = (IsPerThread ? In.PerThread : In.Memory).get(Place.Id);
  return Found ? Found : defaultValue(Place);
}

Value Memory::ownValueAt(Value Pointer) {
  return Pointer.Known->is(Node::Address) ? ownValue(*Pointer.Known->cell())
                                          : Pointer;
}

void Memory::setOwnValue(Cell &Place, Value Given, State &In) {
  // A thread has held many mutexes, and holds few.
  if (Place.IsTally && Given.Known == Make.Zero)
    return In.PerThread.erase(Place.Id);
  const bool IsPerThread =
      Place.IsTally || (Place.isThreadLocal() && !E.Initialising);
  (IsPerThread ? In.PerThread : In.Memory)
      .set(Place.Id, Given, Place.Root->Birth);
}

Value Memory::read(Cell &Place) {
  if (Place.Setting)
    return Place.Setting;
  if (const Value Supplied = E.Ask.supply(Place))
    return Supplied;
  if (Place.IsCounter)
    Place.ReadAt = W.Clock;
  Value Found = ownValue(Place);
  E.Tell.reads(Place, Found);
  return Found;
}

/// A table of handlers that is filled line by line has them all, up to a few.
static Term withEntry(Terms &Make, Term Table, Term Added) {
  constexpr size_t MostEntries = 12;
  if (!Table->has(Node::HasAddress) || !Added->has(Node::HasAddress))
    return Added;
  return Table->is(Node::Choice) && Table->Operands.size() >= MostEntries
             ? Table
             : Make.choice({Table, Added});
}

void Memory::write(Referent To, Value Given, Term Step) {
  if (!Now.IsLive)
    return;
  Cell &Place = *To.Place;
  if (!Step && Given.Known->is(Node::Sum))
    for (Term Part : Given.Known->Operands)
      if (Part->is(Node::Shared) && Part->cell() == &Place)
        Step = Make.subtract(Given.Known, Part);
  // An atomic step of zero is a way to read.
  if (Step == Make.Zero && F->Code->IsModel)
    return;
  const bool IsWeak =
      To.Gate != Make.One || Place.IsSummary || Place.Root->IsMany;
  const Value Old = Step || IsWeak ? ownValue(Place) : Value{};
  if (Step) {
    Given = {Make.add(Old.Known, Step), Old.From};
    W.Learned += !Place.IsCounter;
    Place.IsCounter = true;
  } else if (Given.Known->is(Node::Address) && Given.Known->cell() != &Place) {
    Given.Known->cell()->IsPointedTo |= Place.Root->Birth != UINT32_MAX;
  }
  E.Tell.willWrite(Place, Given, Step);

  Value Kept = Given;
  Term Gate = To.Gate;
  if (IsWeak && (!Gate || (Gate == Make.One && !Step))) {
    // One of many is written. A pointer replaces the others', which suits a
    // slot; moving one out leaves the others.
    const bool WasPointer = Old.Known->has(Node::HasAddress);
    if (WasPointer && Given.Known == Make.Zero)
      Gate = Make.Zero;
    else if (!Gate || (!Given.Known->has(Node::HasAddress) && !WasPointer &&
                       Place.IsSummary && Now.Memory.get(Place.Id)))
      Gate = Make.truth(Make.unknown());
  }
  if (Gate == Make.One && !Step && Place.IsSummary && E.OpenLoops.empty() &&
      isCallable(Place.Holds))
    Kept.Known = withEntry(Make, Old.Known, Given.Known);
  else if (Gate != Make.One)
    Kept = E.Branches.join(Gate, Given, Old);
  if (Place.isThreadLocal() && !E.Initialising)
    return writeThreadLocal(Place, Kept);
  setOwnValue(Place, Kept, Now);
  Place.WrittenAt = W.tick();
  Place.WrittenOn = Now.Assumed;
  E.Tell.wrote(Place, Given, Step, Gate);
}

Type *Memory::typeAt(Value Place) {
  for (const Referent Each : targets(Place))
    if (Each.Place->Holds)
      return Each.Place->Holds;
  return nullptr;
}

void Memory::writeThreadLocal(Cell &Place, Value Given) {
  E.Tell.writesThreadLocal(Place, Given);
  setOwnValue(Place, Given, Now);
}

} // namespace pooltidy::interpret
