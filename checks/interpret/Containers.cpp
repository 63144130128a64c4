//===- Containers.cpp - Arrays and containers -----------------------------===//
//
// A container is a count and a list of the objects that were put in it, each
// with how many it stands for. An array's elements are cells of its own: one
// each for a few, or one for all.
//
//===----------------------------------------------------------------------===//

#include "interpret/Evaluator.h"

using namespace llvm;

namespace pooltidy::interpret {

constexpr int64_t MostListed = 8, MostUnlisted = 4;

SmallVector<Term, 4> Containers::arrayItems(Cell &Array) {
  Type *Holds = Array.ElementType;
  int64_t Single = count_if(Array.Children, [](const Cell *Child) {
    return isDigit(Child->Field->Name.front());
  });
  // A few objects are told apart; slots for pointers and closures never are.
  if (Array.Extent->is(Node::Integer) && Array.Extent->Number <= MostUnlisted &&
      Holds && !Holds->isScalar() && !isCallable(Holds) &&
      none_of(Holds->fields(),
              [&](Field Each) { return isCallable(Each.Holds); }))
    Single = Array.Extent->Number;
  SmallVector<Term, 4> Items;
  for (unsigned Position = 0; Position < Single; ++Position)
    Items.push_back(Make.address(&W.child(Array, Position, Holds)));
  if (Term Rest = Make.subtract(Array.Extent, Make.integer(Single));
      Rest != Make.Zero)
    Items.push_back(
        Make.repeat(Rest, Make.address(&W.child(Array, W.AnyElement, Holds))));
  return Items;
}

Value Containers::listElement(const Instruction &Step) {
  const Value Array = E.Statements.operand(Step, 0);
  const int64_t Position = E.Statements.operand(Step, 1).Known->Number;
  return E.Memory.gather(E.Memory.targets(Array), [&](Cell &Whole) {
    return address(Position < MostListed
                       ? W.child(Whole, unsigned(Position), Whole.ElementType)
                       : W.child(Whole, W.AnyElement, Whole.ElementType));
  });
}

Value Containers::items(Cell &Container, const Trail *From) {
  if (Container.Extent)
    return {Make.list(arrayItems(Container)), From};
  Value Found = E.Memory.load(address(W.child(Container, W.Elements), From));
  Found.Known = here(Found.Known);
  // An earlier turn may have left a future for this one to wait for.
  for (const Loop *Open : E.OpenLoops)
    if (const auto Left =
            Open->Where->Facts->Added.find(&W.child(Container, W.Elements));
        Left != Open->Where->Facts->Added.end() &&
        itemsOf(Found.Known).empty() && Container.Root->Birth < Open->Began)
      for (Term Element : Left->second)
        Found.Known = Make.list(
            {Found.Known,
             Make.repeat(Make.unknownOf(Open->Where, Node::Repeats), Element)});
  for (Cell *Slot : to_vector<4>(Container.Children))
    if (Slot->isKeyedSlot())
      Found.Known = Make.list(
          {Found.Known, Make.repeat(Make.truth(E.Memory.read(*Slot).Known),
                                    Make.address(Slot))});
  return Found;
}

/// A test of the index on the way may rule out some entries of a table.
static Term entryAt(Terms &Make, ArrayRef<Term> Items, Term Index) {
  Term Picked = elementOf(Items.back());
  for (size_t Position = Items.size() - 1; Position-- > 0;)
    Picked = Make.select(Make.less(Index, Make.integer(int64_t(Position) + 1)),
                         Items[Position], Picked);
  return Picked;
}

/// The element at \p Position, or any that it could be.
Value Containers::element(Value Container, Value Position, bool FromBack) {
  return E.Memory.gather(
      E.Memory.targets(Container), [&](Cell &Whole) -> Value {
        // An item may be filled in after it is added, before others can see it.
        if (FromBack && Appended && Appended->Root->Container == &Whole &&
            AppendedIn == userFrame().Began)
          return address(*Appended, Container.From);
        const Value Found = items(Whole, Container.From);
        SmallVector<Term, 4> Items = itemsOf(Found.Known);
        if (FromBack)
          std::ranges::reverse(Items);
        const bool IsSettled =
            Whole.Extent ||
            !E.Memory.read(W.child(Whole, W.Size))
                 .Known->has(Node::HasShared | Node::HasCarried);
        Term Wanted = Position ? here(Position.Known) : nullptr;
        if (Wanted)
          E.Tell.picks(Whole, Found, Wanted);
        if (IsSettled && Wanted && Wanted->is(Node::Integer) &&
            Wanted->Number >= 0) {
          const size_t Single =
              find_if(Items,
                      [](Term Item) { return !Item->is(Node::Address); }) -
              Items.begin();
          if (size_t(Wanted->Number) < Single)
            return {Items[Wanted->Number], Found.From};
          Items.erase(Items.begin(), Items.begin() + Single);
        }

        // Data that is not known differs from one subscript to the next.
        if (Wanted && !Wanted->isConstant() && Whole.Holds &&
            !E.Ask.matters(Whole.Holds))
          for (Term &Item : Items)
            if (elementOf(Item)->is(Node::Unknown))
              Item = Make.fresh(Node::Unknown, &site(), {elementOf(Item)});
        if (Items.empty())
          return {unknown()};
        if (Wanted && !Wanted->isConstant() && Whole.Extent &&
            isCallable(Whole.ElementType) && !FromBack)
          return {entryAt(Make, Items, Wanted), Found.From};
        return {Make.choice(to_vector<4>(map_range(Items, elementOf))),
                Found.From};
      });
}

Value Containers::offset(Value Pointer, Value Distance) {
  if (!Pointer.Known->has(Node::HasAddress))
    return Distance.Known == Make.Zero
               ? Pointer
               : Value{Make.fresh(Node::Derived, &site(),
                                  {Pointer.Known, Distance.Known})};
  return E.Memory.gather(E.Memory.targets(Pointer), [&](Cell &Place) -> Value {
    const Value Here = address(Place, Pointer.From);
    if (Place.Extent)
      return element(Here, Distance);
    if (Distance.Known == Make.Zero)
      return Here;
    const Value Near = Place.Parent && Place.Parent->Extent
                           ? element(address(*Place.Parent, Pointer.From), {})
                           : Here;
    return {Make.fresh(Node::Unknown, nullptr, {Near.Known}), Near.From};
  });
}

void Containers::forEach(Value Container, function_ref<void(Value)> Body) {
  constexpr size_t MostApart = 8;
  const Instruction *At = F->At;
  if (const Type *Of = E.Memory.typeAt(Container))
    if (Function *View = W.Whole.findModel(Of->Name, "(range)"))
      Container = E.Calls.runModel(*View, Container);
  auto Run = [&](Value Count, Value Element) {
    F->At = At;
    if (Now.IsLive)
      E.Loops.repeat(Count,
                     Element.Known->is(Node::Address) ? Element.Known : nullptr,
                     [&] { Body(Element); });
  };
  Cell *Whole = E.Memory.onlyTarget(Container);
  if (!Whole)
    return Run({unknown()}, element(Container, {}));
  // A list that is searched for an entry serves as a map does.
  if (Whole->isThreadLocal() && !F->Code->IsModel &&
      any_of(ArrayRef(At, At->Size), [](const Instruction &Step) {
        return Step.Code == facts::Op::Return && Step.Operands.Size;
      }))
    E.Tell.recycles(*Whole);
  const Value Found = items(*Whole, Container.From);
  const SmallVector<Term, 4> Items = itemsOf(Found.Known);
  if (!F->Code->IsModel)
    E.use(Found);
  // What earlier turns of a loop have added is not listed.
  if (const Value Size = E.Memory.ownValue(W.child(*Whole, W.Size));
      Items.empty() && !Whole->Extent && Size.Known->is(Node::InCell))
    return Run(Size, {unknown()});
  const bool IsQueued = E.Ask.isHandedOver(Found);
  if (Items.size() > MostApart || (IsQueued && Items.size() > 1) ||
      (Items.size() > 2 && W.Steps > E.LastStep / 2 + W.Steps / 2))
    return Run(
        Whole->Extent ? Value{Whole->Extent}
                      : E.Memory.read(W.child(*Whole, W.Size)),
        {Make.choice(to_vector<8>(map_range(Items, elementOf))), Found.From});
  for (Term Item : Items) {
    Value Count{Item->is(Node::Repeat) ? (*Item)[0] : Make.One};
    if (!F->Code->IsModel)
      E.use(Count);
    Count.Known = Make.settle(Count.Known);
    if (Make.settle(Item) == Make.Zero)
      continue;
    if (!Item->is(Node::Address) && Items.size() == 1 && !Whole->Extent &&
        !Whole->isThreadLocal())
      // What only others have added is there some number of times.
      if (const Value Size = E.Memory.read(W.child(*Whole, W.Size));
          Make.ownView(Size.Known) != Make.Zero || Size.Known == Make.Zero)
        Count = Size;
    Run({Make.ownView(Count.Known), Count.From}, {elementOf(Item), Found.From});
  }
}

void Containers::insert(Cell &Container, Value Element, Cell::End At) {
  Cell &Elements = W.child(Container, W.Elements);
  Cell *Added = E.Memory.onlyTarget(Element);
  if (!Added || !Now.IsLive)
    return;
  if (!Container.leadsTo(Added->Root, &Object::Container))
    Added->Root->Container = &Container;
  Elements.Ends |= At;
  Appended = At == Cell::PushedBack ? Added : nullptr;
  AppendedIn = userFrame().Began;
  E.Tell.willInsert(Elements, *Added);
  const Value Old = E.Memory.ownValue(Elements);
  Term Item = Make.address(Added);
  const Value Grown{At == Cell::PushedFront ? Make.list({Item, Old.Known})
                                            : Make.list({Old.Known, Item}),
                    Old.mark() ? Old.From : nullptr};
  E.Memory.write(W.child(Container, W.Size), {Make.Zero}, Make.One);
  if (Elements.isThreadLocal() && !E.Initialising)
    return E.Memory.writeThreadLocal(Elements, Grown);
  E.Memory.setOwnValue(Elements, Grown, Now);
  E.Tell.inserted(Elements, *Added);
}

/// Makes the contents \p Count value-initialised elements.
void Containers::fill(Cell &Container, Value Count) {
  Cell &Slots = E.Variables.allocate(&site(&Container), nullptr, Object::Heap);
  Slots.Extent = Count.Known;
  Slots.ElementType = Container.Holds ? Container.Holds->element() : nullptr;
  Slots.Root->StartsAsZero = !Slots.ElementType ||
                             Slots.ElementType->isScalar() ||
                             Slots.ElementType->has(facts::Type::Sealed);
  Slots.Root->Container = &Container;
  const Value Filled{Make.list(arrayItems(Slots))};
  if (Slots.ElementType && !Slots.ElementType->isScalar())
    forEach(address(Slots), [&](Value Element) {
      E.Objects.constructDefault(Element, Slots.ElementType);
    });
  E.Memory.write(W.child(Container, W.Elements), Filled);
  E.Memory.write(W.child(Container, W.Size), Count);
}

static bool isWrittenSince(const Cell &Place, uint32_t Time) {
  return Place.WrittenAt > Time ||
         any_of(Place.Children,
                [&](const Cell *Part) { return isWrittenSince(*Part, Time); });
}

bool Containers::leadsToWhatMatters(Cell &Place) {
  bool Leads = E.Ask.matters(Place.Holds);
  forEachAlternative(E.Memory.ownValue(Place).Known, [&](Term Case) {
    Leads |= Case->is(Node::Address) && E.Ask.matters(Case->cell()->Holds);
  });
  return Leads || any_of(Place.Children,
                         [&](Cell *Part) { return leadsToWhatMatters(*Part); });
}

/// Any of \p Elements may be the one that is erased, unless it was moved out
/// of \p Since then.
void Containers::destroyOneOf(Value Elements, uint32_t Since) {
  SmallVector<Term, 4> Candidates;
  for (Term Item : itemsOf(Elements.Known)) {
    Term Element = elementOf(Item);
    if (!Element->is(Node::Address))
      continue;
    if (isWrittenSince(*Element->cell(), Since))
      return;
    if (leadsToWhatMatters(*Element->cell()))
      Candidates.push_back(Element);
  }
  if (Candidates.empty() || E.Ask.isHandedOver(Elements))
    return;
  // The others stay, and so do the cells that stand for them.
  const State Before = Now;
  E.Objects.destroy({Make.choice(Candidates)}, nullptr);
  Now = Before;
}

void Containers::remove(Cell &Container, Cell::End At) {
  Cell &Elements = W.child(Container, W.Elements);
  Cell &Size = W.child(Container, W.Size);
  const Value Found = E.Memory.read(Elements);
  Appended = nullptr;
  E.Tell.removes(Elements, Found, At);
  const Value Own = E.Memory.ownValue(Elements);
  SmallVector<Term, 4> Items = itemsOf(here(Own.Known));
  const bool IsSettled =
      !E.Memory.read(Size).Known->has(Node::HasShared | Node::HasCarried);
  if (At == Cell::Emptied && (Items.size() != 1 || Found.mark()))
    destroyOneOf(Found, std::max(userFrame().Began, Size.WrittenAt));
  E.Memory.write(Size, {Make.Zero}, Make.integer(-1));
  if (Items.empty() || (At == Cell::Emptied && Items.size() > 1))
    return;
  auto *Removed = At == Cell::PoppedBack ? &Items.back() : &Items.front();
  // Taking what earlier tasks left is what a free list is for.
  if ((*Removed)->is(Node::Inherited))
    E.Tell.recycles(Container);
  if (!Found.mark() && (IsSettled || Items.size() == 1))
    E.Objects.destroy({elementOf(*Removed)}, nullptr);
  if (!IsSettled || !(*Removed)->is(Node::Address))
    return;
  Items.erase(Removed);
  if (Elements.isThreadLocal())
    E.Memory.writeThreadLocal(Elements, {Make.list(Items)});
  else
    E.Memory.setOwnValue(Elements, {Make.list(Items), Own.From}, Now);
}

void Containers::clear(Cell &Container) {
  W.child(Container, W.Elements);
  W.child(Container, W.Size);
  auto Zero = [&](auto &Again, Cell &Place) -> void {
    E.Memory.write(Place, {Make.Zero});
    for (Cell *Part : to_vector<4>(Place.Children))
      Again(Again, *Part);
  };
  for (Cell *Part : to_vector<4>(Container.Children))
    if (!Part->isNamedField() || Part->isKeyedSlot())
      Zero(Zero, *Part);
}

} // namespace pooltidy::interpret
