//===- Containers.cpp - Arrays and containers -----------------------------===//
//
// A container is a count and a list of the objects that were put in it, each
// with how many it stands for. An array's elements are cells of its own: one
// each for a few, or one for all.
//
//===----------------------------------------------------------------------===//

#include "solve/Interpreter.h"

using namespace llvm;

namespace pooltidy {

constexpr int64_t MostListed = 8, MostUnlisted = 4;

SmallVector<Term, 4> Interpreter::arrayItems(Cell &Array) {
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
    Items.push_back(Make.repeat(
        Rest, Make.address(&W.child(Array, All.AnyElement, Holds))));
  return Items;
}

Value Interpreter::listElement(const Instruction &Step) {
  const Value Array = operand(Step, 0);
  const int64_t Position = operand(Step, 1).Known->Number;
  return gather(targets(Array), [&](Cell &Whole) {
    return address(Position < MostListed
                       ? W.child(Whole, unsigned(Position), Whole.ElementType)
                       : W.child(Whole, All.AnyElement, Whole.ElementType));
  });
}

Value Interpreter::items(Cell &Container, const Trail *From) {
  if (Container.Extent)
    return {Make.list(arrayItems(Container)), From};
  Value Found = load(address(W.child(Container, All.Elements), From));
  Found.Known = simplify(Make, Found.Known, Now.Assumed);
  for (Cell *Slot : to_vector<4>(Container.Children))
    if (Slot->isKeyedSlot())
      Found.Known =
          Make.list({Found.Known, Make.repeat(Make.truth(read(*Slot).Known),
                                              Make.address(Slot))});
  return Found;
}

/// The element at \p Position, or any that it could be.
Value Interpreter::element(Value Container, Value Position, bool FromBack) {
  return gather(targets(Container), [&](Cell &Whole) -> Value {
    const Value Found = items(Whole, Container.From);
    SmallVector<Term, 4> Items = itemsOf(Found.Known);
    if (FromBack)
      std::ranges::reverse(Items);
    const bool IsSettled =
        Whole.Extent || !read(W.child(Whole, All.Size))
                             .Known->has(Node::HasShared | Node::HasCarried);
    Term Wanted =
        Position ? simplify(Make, Position.Known, Now.Assumed) : nullptr;
    if (IsSettled && Wanted && Wanted->is(Node::Integer) &&
        Wanted->Number >= 0) {
      const size_t Single =
          find_if(Items, [](Term Item) { return !Item->is(Node::Address); }) -
          Items.begin();
      if (size_t(Wanted->Number) < Single)
        return {Items[Wanted->Number], Found.From};
      Items.erase(Items.begin(), Items.begin() + Single);
    }
    if (Wanted && Wanted->is(Node::Derived) &&
        Wanted->Number == int(facts::Op::Remainder))
      DealtAt = W.tick();
    // A cursor that moves along a shared container consumes it as well.
    if (Wanted && Wanted->is(Node::Shared) && Wanted->cell()->IsCounter &&
        Wanted->cell()->Parent == Whole.Parent &&
        Self.What != Activation::Root && !Whole.Extent &&
        any_of(Items, [](Term Item) {
          return elementOf(Item)->is(Node::Address) &&
                 !elementOf(Item)->cell()->Parent;
        }))
      noteRemoval(W.child(Whole, All.Elements), Found, Cell::PoppedFront);
    if (Items.empty())
      return {unknown()};
    return {Make.choice(to_vector<4>(map_range(Items, elementOf))), Found.From};
  });
}

Value Interpreter::offset(Value Pointer, Value Distance) {
  if (!Pointer.Known->has(Node::HasAddress))
    return Distance.Known == Make.Zero
               ? Pointer
               : Value{Make.fresh(Node::Derived, &site(),
                                  {Pointer.Known, Distance.Known})};
  return gather(targets(Pointer), [&](Cell &Place) -> Value {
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

void Interpreter::forEach(Value Container, function_ref<void(Value)> Body) {
  constexpr size_t MostApart = 8;
  const Instruction *At = F->At;
  if (const Type *Of = typeAt(Container))
    if (Function *View = All.Whole.findModel(Of->Name, "(range)"))
      Container = runModel(*View, Container);
  auto Run = [&](Value Count, Value Element) {
    F->At = At;
    if (Now.IsLive)
      repeat(Count, Element.Known->is(Node::Address) ? Element.Known : nullptr,
             [&] { Body(Element); });
  };
  Cell *Whole = onlyTarget(Container);
  if (!Whole)
    return Run({unknown()}, element(Container, {}));
  const Value Found = items(*Whole, Container.From);
  const SmallVector<Term, 4> Items = itemsOf(Found.Known);
  if (!F->Code->IsModel)
    use(Found);
  const bool IsQueued = Found.mark() && Found.mark()->Place->Work;
  if (Items.size() > MostApart || (IsQueued && Items.size() > 1) ||
      (Items.size() > 2 && W.Steps > LastStep / 2 + W.Steps / 2))
    return Run(
        Whole->Extent ? Value{Whole->Extent} : read(W.child(*Whole, All.Size)),
        {Make.choice(to_vector<8>(map_range(Items, elementOf))), Found.From});
  for (Term Item : Items) {
    Value Count{Item->is(Node::Repeat) ? (*Item)[0] : Make.One};
    if (!F->Code->IsModel)
      use(Count);
    Count.Known = settle(Count.Known);
    if (settle(Item) == Make.Zero)
      continue;
    if (!Item->is(Node::Address) && Items.size() == 1 && !Whole->Extent &&
        !Whole->isThreadLocal())
      // What only others have added is there some number of times.
      if (const Value Size = read(W.child(*Whole, All.Size));
          Make.ownView(Size.Known) != Make.Zero || Size.Known == Make.Zero)
        Count = Size;
    Run({Make.ownView(Count.Known), Count.From}, {elementOf(Item), Found.From});
  }
}

/// Whether \p Item, or a pointer that it wraps, was taken from \p Elements.
bool Interpreter::cameFrom(const Cell &Elements, const Cell &Item) const {
  const auto WasTaken = [&](const Cell *Part) {
    const Trail *Mark = Now.Memory.get(Part->Id).mark();
    return Mark && Mark->What == Trail::Taken && Mark->Place == &Elements;
  };
  return WasTaken(&Item) || any_of(Item.Children, WasTaken) ||
         (Item.Children.size() == 1 && cameFrom(Elements, *Item.Children[0]));
}

void Interpreter::insert(Cell &Container, Value Element, Cell::End At) {
  Cell &Elements = W.child(Container, All.Elements);
  Cell *Added = onlyTarget(Element);
  if (!Added || !Now.IsLive)
    return;
  if (!Container.leadsTo(Added->Root, &Object::Container))
    Added->Root->Container = &Container;
  Elements.Ends |= At;
  const bool IsPutBack = cameFrom(Elements, *Added);
  if (IsPutBack && !(Elements.Work && Elements.Work->HoldsClosures) &&
      !isStillFed(Elements))
    ruleOutAsQueue(Elements);
  const Value Old = ownValue(Elements);
  Term Item = Make.address(Added);
  const Value Grown{At == Cell::PushedFront ? Make.list({Item, Old.Known})
                                            : Make.list({Old.Known, Item}),
                    Old.mark() ? Old.From : nullptr};
  write(W.child(Container, All.Size), {Make.Zero}, Make.One);
  if (Elements.isThreadLocal() && !Initialising)
    return writeThreadLocal(Elements, Grown);
  setOwnValue(Elements, Grown, Now);
  publish(Elements, {Item}, nullptr);
  if (!Elements.Work && Container.Root->Maker != &Self &&
      !isCallable(Added->Holds))
    useObject(*Added);
  if (Elements.Work && !IsPutBack)
    enqueue(Elements, {Make.list({Item})});
}

/// Makes the contents \p Count value-initialised elements.
void Interpreter::fill(Cell &Container, Value Count) {
  Cell &Slots = allocate(&site(&Container), nullptr, Object::Heap);
  Slots.Extent = Count.Known;
  Slots.ElementType = Container.Holds ? Container.Holds->element() : nullptr;
  Slots.Root->StartsAsZero = !Slots.ElementType ||
                             Slots.ElementType->isScalar() ||
                             Slots.ElementType->has(facts::Type::Sealed);
  Slots.Root->Container = &Container;
  const Value Filled{Make.list(arrayItems(Slots))};
  if (Function *Default =
          Slots.ElementType
              ? All.Map.Hierarchy.defaultConstructorOf(*Slots.ElementType)
              : nullptr)
    forEach(address(Slots),
            [&](Value Element) { call(*Default, {}, Element, {}); });
  else if (Slots.ElementType)
    // An implicit constructor that only the library calls is not in the facts.
    for (const Field Each : Slots.ElementType->fields())
      if (Each.Default >= 0)
        forEach(address(Slots), [&](Value Element) {
          store(field(Element, Each.Id, Each.Holds),
                {Make.integer(Each.Default)});
        });
  write(W.child(Container, All.Elements), Filled);
  write(W.child(Container, All.Size), Count);
}

void Interpreter::noteRemoval(Cell &Elements, Value Taken, Cell::End At) {
  const Trail *Mark = Taken.mark();
  Self.TookFrom.insert(&Elements);
  if (!Mark || Mark->Place != &Elements)
    return;
  if (Self.What != Activation::Task || !Elements.Work || Elements.Work->Host) {
    W.Learned += !(Elements.Ends & At);
    Elements.Ends |= At;
  }
  Now.TookFrom = &Elements;
  Now.TookAt = W.tick();
}

void Interpreter::remove(Cell &Container, Cell::End At) {
  Cell &Elements = W.child(Container, All.Elements);
  Cell &Size = W.child(Container, All.Size);
  const Value Found = read(Elements);
  noteRemoval(Elements, Found, At);
  const Value Own = ownValue(Elements);
  SmallVector<Term, 4> Items = itemsOf(simplify(Make, Own.Known, Now.Assumed));
  const bool IsSettled =
      !read(Size).Known->has(Node::HasShared | Node::HasCarried);
  write(Size, {Make.Zero}, Make.integer(-1));
  if (Items.empty() || (At == Cell::Emptied && Items.size() > 1))
    return;
  auto *Removed = At == Cell::PoppedBack ? &Items.back() : &Items.front();
  // Taking what earlier tasks left is what a free list is for.
  if ((*Removed)->is(Node::Inherited))
    Elements.Root->outermost().IsMeantToPersist = true;
  if (!Found.mark() && (IsSettled || Items.size() == 1))
    destroy({elementOf(*Removed)}, nullptr);
  if (!IsSettled || !(*Removed)->is(Node::Address))
    return;
  Items.erase(Removed);
  if (Elements.isThreadLocal())
    writeThreadLocal(Elements, {Make.list(Items)});
  else
    setOwnValue(Elements, {Make.list(Items), Own.From}, Now);
}

void Interpreter::clear(Cell &Container) {
  W.child(Container, All.Elements);
  W.child(Container, All.Size);
  auto Zero = [&](auto &Again, Cell &Place) -> void {
    write(Place, {Make.Zero});
    for (Cell *Part : to_vector<4>(Place.Children))
      Again(Again, *Part);
  };
  for (Cell *Part : to_vector<4>(Container.Children))
    if (!Part->isNamedField() || Part->isKeyedSlot())
      Zero(Zero, *Part);
}

} // namespace pooltidy
