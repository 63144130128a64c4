//===- Memory.cpp - Pointers and cells ------------------------------------===//

#include "solve/Interpreter.h"

using namespace llvm;

namespace pooltidy {

void Interpreter::addTargets(Term Pointer, Term Gate, Targets &Found) {
  auto Add = [&](Cell &Place) {
    for (Target &Known : Found)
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
    const bool IsState = Owner.Field != All.Elements;
    Cell &Kept = W.object(&Owner, &W, nullptr,
                          IsState ? Object::ThreadLocal : Object::Opaque);
    Kept.Root->Holder = IsState ? Owner.Root : nullptr;
    return Add(Kept);
  }
  case Node::Unknown:
  case Node::External:
    if (Pointer->Subject)
      return Add(W.object(Pointer->Subject, &W, nullptr,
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

Interpreter::Targets Interpreter::targets(Value Pointer, bool *IsPartial) {
  if (Pointer.Known->is(Node::Address))
    return {{Pointer.Known->cell(), Make.One}};
  if (!F->Code->IsModel)
    use(Pointer);
  Targets Found;
  addTargets(simplify(Make, settle(Pointer.Known), Now.Assumed), Make.One,
             Found);
  auto IsOpaque = [](Target Each) {
    return Each.Place->Root->Kind == Object::Opaque;
  };
  const size_t Opaque = count_if(Found, IsOpaque);
  if (IsPartial)
    *IsPartial = Opaque && Opaque < Found.size();
  if (Opaque < Found.size())
    erase_if(Found, IsOpaque);
  else if (Found.size() > 1)
    Found.truncate(1);
  if (Found.size() == 1)
    Found.front().Gate = Make.One;
  return Found;
}

Cell *Interpreter::onlyTarget(Value Pointer) {
  const Targets Found = targets(Pointer);
  return Found.size() == 1 ? Found.front().Place : nullptr;
}

Value Interpreter::gather(const Targets &Places,
                          function_ref<Value(Cell &)> Get) {
  W.Steps += Places.size() / 2;
  Value Result;
  SmallVector<Term, 8> Cases;
  const bool IsGated = all_of(Places, [](Target Each) { return Each.Gate; });
  for (const Target Each : reverse(Places)) {
    const Value Next = Get(*Each.Place);
    Cases.push_back(Next.Known);
    W.Steps += Next.Known->Operands.size() / 16;
    if (IsGated)
      Result = join(Each.Gate, Next, Result);
    else if (!Result.mark())
      Result = Next;
  }
  if (!IsGated)
    Result.Known = Make.choice(Cases);
  return Result ? Result : Value{Make.unknown()};
}

Value Interpreter::fork(Value Pointer,
                        function_ref<Value(Cell &, Value)> Each) {
  const Targets Places = targets(Pointer);
  Value Result;
  auto From = [&](auto &Again, ArrayRef<Target> Left) -> void {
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
    branch(
        Gate,
        [&] {
          First();
          Picked = std::exchange(Result, {});
        },
        [&] { Again(Again, Left.drop_front()); });
    Result = join(Gate, Picked, Result);
  };
  if (!Places.empty())
    From(From, Places);
  return Result ? Result : Value{Make.unknown()};
}

Value Interpreter::field(Value Object, const FieldName *Name, Type *Holds) {
  return gather(targets(Object), [&](Cell &Whole) {
    Cell &Part = W.child(Whole, Name, Holds);
    if (Whole.Root->Kind == Object::Opaque)
      return Value{findElsewhere(Part), Object.From};
    return address(Part, Object.From);
  });
}

Value Interpreter::load(Value Pointer) {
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
      !Of->is(facts::TypeKind::Pointer) && !W.Asked.isCarrier(Of) &&
      (Found.Known->is(Node::Integer) || Found.Known->is(Node::String)))
    Found.Known = Make.fresh(Node::Unknown, &site(), {Found.Known});
  // A handle to itself came the way that the object did.
  if (Found.Known == Pointer.Known)
    Found.From = Pointer.From;
  // What a queued item points to is part of the item, unless it is a queue.
  const Trail *Outer = Pointer.mark(), *Inner = Found.mark();
  if (!Outer || Outer == Inner || (Inner && Inner->What == Trail::Pinned) ||
      (Outer->What == Trail::Pinned && Now.Phase == State::Running))
    return Found;
  const bool IsQueue =
      Inner && Inner->Time > Before &&
      (Inner->Place->Work || Inner->Place->Field == All.Elements ||
       (Outer->Place->Field == All.Elements &&
        !(Outer->Place->Ends & Cell::Consumed)));
  if (!IsQueue)
    Found.From = W.marked(Found.From, Outer);
  return Found;
}

void Interpreter::store(Value Pointer, Value Given, Term Step) {
  const Targets Places = targets(Pointer);
  if (!Step && !Places.empty() && Given.Known->is(Node::Integer))
    countClaim(Places, Given.Known);
  for (const Target Each : Places)
    write(Each, Given, Step);
}

Value Interpreter::defaultValue(Cell &Place) {
  const Object &Root = *Place.Root;
  Value Start;
  if (Place.Initial && (Root.Maker != &Self || Root.Birth < Began))
    Start = Place.Initial;
  else if (Root.StartsAsZero)
    Start = {Make.Zero};
  else
    Start = {Make.symbol(Root.Kind == Object::External ? Node::External
                                                       : Node::Unknown,
                         &Place, Terms::Contents)};
  return Place.isThreadLocal() && !Initialising ? inherited(Place, Start.Known)
                                                : Start;
}

Value Interpreter::ownValue(Cell &Place, const State &In) {
  const bool IsPerThread =
      Place.IsTally || (Place.isThreadLocal() && !Initialising);
  const Value Found = (IsPerThread ? In.PerThread : In.Memory).get(Place.Id);
  return Found ? Found : defaultValue(Place);
}

Value Interpreter::ownValueAt(Value Pointer) {
  return Pointer.Known->is(Node::Address) ? ownValue(*Pointer.Known->cell())
                                          : Pointer;
}

void Interpreter::setOwnValue(Cell &Place, Value Given, State &In) {
  const bool IsPerThread =
      Place.IsTally || (Place.isThreadLocal() && !Initialising);
  (IsPerThread ? In.PerThread : In.Memory)
      .set(Place.Id, Given, Place.Root->Birth);
}

Value Interpreter::read(Cell &Place) {
  if (Place.Setting)
    return Place.Setting;
  if (Place.isThreadLocal())
    return readThreadLocal(Place);
  if (Now.Phase == State::Fetching ||
      (Self.On && Self.On->HoldsData && !Now.TookFrom))
    for (const auto &[Pinned, Item] : Self.Pins)
      if (Pinned == &Place) {
        Self.DidWork |= Self.On->HoldsData;
        Now.Phase = Self.On->HoldsData ? State::Running : Now.Phase;
        return Item;
      }
  if (Place.IsCounter && !Loops.empty())
    CounterReads.push_back(&Place);
  if (Place.IsCounter)
    Place.ReadAt = W.Clock;
  Value Own = ownValue(Place);
  if (Own.Known == Make.Zero && !Place.IsCounter && Place.Field != All.Size &&
      Place.Field != All.Elements)
    Own = foundEmpty(Place, Own);
  Own = Unseen.refresh(Place, Own, Now.Assumed);
  if ((Own.Known == Make.Zero || Own.Known == Make.One) &&
      (Place.isNamedField() || Place.Root->Variable))
    Consulted.push_back(&Place);
  if (!Loops.empty() && Now.Locks > 0 && !Place.IsCounter)
    noteFlagRead(Place, Own.Known);
  return withInterference(Place, Own);
}

/// An object on the heap goes by the name of the outermost pointer to it.
void Interpreter::name(Cell &Pointee, const Type *PointerType, StringRef Name,
                       const Cell *By) {
  Object &Root = *Pointee.Root;
  const Type *Held = PointerType ? PointerType->element() : nullptr;
  if (Name.empty() || Pointee.Parent || Root.Kind != Object::Heap || !Held ||
      !Pointee.Holds || !Pointee.Holds->derivesFrom(Held->Name) ||
      (!Root.Name.empty() &&
       ((UserDepth >= Root.NamedAtDepth && !(By && By->isNamedField())) ||
        (Root.Maker != &Self && !Initialising) ||
        (Root.NamedBy && Root.NamedBy->isNamedField()))))
    return;
  // Objects that point to each other must not be each other's owners.
  if (By && By->leadsTo(&Root, &Object::NamedBy))
    By = nullptr;
  std::tie(Root.Name, Root.NamedBy, Root.NamedAtDepth) =
      std::tie(Name, By, UserDepth);
}

/// Follows a pointer into \p Place, for the names and notes of findings.
void Interpreter::notePointer(Cell &Place, Value &Stored) {
  const Cell *Only =
      Stored.Known->is(Node::Address) ? Stored.Known->cell() : nullptr;
  if (!Stored.Known->is(Node::Function) &&
      W.Asked.isCarrier(Only && Only->Holds ? Only->Holds : Place.Holds))
    WiredAt = W.tick();
  if (Place.isNamedField())
    Stored.From = W.trail(Trail::Stored, Stored.From, &Place, &site());
  if (!Stored.Known->is(Node::Address) || Stored.Known->cell() == &Place)
    return;
  Cell &Pointee = *Stored.Known->cell();
  Pointee.IsPointedTo |= Place.Root->Birth != UINT32_MAX;
  // A template that holds only a pointer is a smart pointer.
  const Type *Outer = Place.Parent ? Place.Parent->Holds : nullptr;
  const Cell &Named =
      Outer && Outer->Facts->Fields.Size == 1 && Outer->Facts->Arguments.Size
          ? *Place.Parent
          : Place;
  if (!Named.Field || Named.isNamedField())
    name(Pointee, Place.Holds, Named.name(), &Named);
  if (Place.IsAnnotated && !std::exchange(Pointee.IsAnnotated, true))
    for (size_t At = 0, End = W.Annotated.size(); At < End; ++At)
      if (W.Annotated[At].first == &Place)
        W.Annotated.emplace_back(&Pointee, Declaration(W.Annotated[At].second));
}

void Interpreter::count(Cell &Counted, Term Step) {
  Cell &Tally = W.tallyOf(Counted);
  setOwnValue(Tally, {Make.add(ownValue(Tally).Known, Step)}, Now);
}

void Interpreter::write(Target To, Value Given, Term Step) {
  if (!Now.IsLive)
    return;
  Cell &Place = *To.Place;
  if (!Step && Given.Known->is(Node::Sum))
    for (Term Part : Given.Known->Operands)
      if (Part->is(Node::Shared) && Part->cell() == &Place)
        Step = Make.subtract(Given.Known, Part);
  const bool IsWeak =
      To.Gate != Make.One || Place.IsSummary || Place.Root->IsMany;
  const Value Old = Step || IsWeak ? ownValue(Place) : Value{};
  if (Step) {
    Given = {Make.add(Old.Known, Step), Old.From};
    W.Learned += !Place.IsCounter;
    Place.IsCounter = true;
    // A declared demand is judged even if nobody ever has to wait.
    for (const Cell *Outer = &Place; Outer; Outer = Outer->Parent)
      Place.IsWatched |= Outer->IsAnnotated;
  } else if (Given.Known->has(Node::HasAddress)) {
    notePointer(Place, Given);
  }
  if (!Place.isThreadLocal() && Place.Root->Maker != &Self &&
      !isWorkersOwn(Place)) {
    use(Given);
    if (Given.Known->is(Node::Address) && !Place.Work &&
        Given.Known->cell()->Root->Maker == &Self &&
        !isCallable(Given.Known->cell()->Holds) && !isCallable(Place.Holds) &&
        F->Code->IsModel)
      useObject(*Given.Known->cell());
  }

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
  if (Gate != Make.One)
    Kept = join(Gate, Given, Old);
  if (Place.isThreadLocal() && !Initialising)
    return writeThreadLocal(Place, Kept);
  setOwnValue(Place, Kept, Now);
  Place.WrittenAt = W.tick();
  Place.WrittenOn = Now.Assumed;
  if (!Step && Given.Known->isConstant() && Place.Root->Maker != &Self)
    noteFilled(Place, Given.Known);
  if (!Step && Place.isNamedField() && Place.Root->Kind == Object::Opaque &&
      Now.Phase == State::Running)
    W.Unseen.addWrite(Place.Field);
  if (!Step && (Place.isNamedField() ? W.Asked.isTracked(Place.Field)
                                     : Place.Root->Variable != nullptr))
    Consulted.push_back(&Place);
  if (Step && Place.IsWatched)
    count(Place, Make.multiply(Step, Gate));
  // An element that is emptied on its way out is gone before others see it.
  const Cell *Container =
      Given.Known == Make.Zero && !Step ? Place.Root->Container : nullptr;
  if (!Container || Container->Extent ||
      !(W.child(*Place.Root->Container, All.Elements).Ends & Cell::Consumed) ||
      !Place.Holds || Place.Holds->is(facts::TypeKind::Scalar))
    publish(Place, Given, Step);
  if (Filling && Filling->Submitted.Site->Parent == F->Where && Place.Parent &&
      Place.Parent == Filling->On->Place->Parent && Place.IsSummary) {
    Filling->Pins.emplace_back(&Place, Given);
  } else if (Place.Work) {
    enqueue(Place, Given);
  }
}

} // namespace pooltidy
