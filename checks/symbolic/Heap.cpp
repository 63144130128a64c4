//===- Heap.cpp - The cells and contexts of one program -------------------===//

#include "symbolic/Heap.h"

using namespace llvm;

namespace pooltidy {

Heap::Heap(Program &Whole)
    : Whole(Whole), Elements(Whole.fieldName("", "elements")),
      Size(Whole.fieldName("", "size")),
      AnyElement(Whole.fieldName("", "(any)")),
      Owners(Whole.fieldName("", "owners")) {}

Context &Heap::context(Context &Parent, Context::Kind What, Function *In,
                       const facts::Instruction *At, Function *Callee,
                       Key Which) {
  Context *&Slot = ContextsByKey.find(
      Parent.Children,
      [&] { return mix(mix(mix(mix(What, &Parent), At), Callee), Which); },
      [&](const Context &Other) {
        return Other.Parent == &Parent && Other.What == What &&
               Other.At == At && Other.Callee == Callee && Other.Which == Which;
      });
  if (Slot)
    return *Slot;
  Slot = &Contexts.emplace_back(Context{.Parent = &Parent,
                                        .What = What,
                                        .Depth = Parent.Depth + 1,
                                        .In = In,
                                        .At = At,
                                        .Callee = Callee,
                                        .Which = Which,
                                        .InnerLoop = Parent.InnerLoop});
  if (What == Context::Loop) {
    Slot->InnerLoop = Slot;
    Slot->Facts = std::make_unique<LoopFacts>();
  }
  return *Slot;
}

Cell &Heap::makeCell(Cell *Parent, Object *Root, Type *Holds) {
  Cell &Made = Cells.emplace_back(
      Cell{.Id = uint32_t(Cells.size()), .Parent = Parent, .Root = Root});
  setType(Made, Holds);
  return Made;
}

void Heap::setType(Cell &Place, Type *Holds) {
  Place.Holds = Holds;
  Place.Extent = nullptr;
  if (Holds && Holds->IsArray) {
    Place.Extent = Holds->Facts->Count ? Make.integer(Holds->Facts->Count)
                                       : Make.unknown();
    Place.ElementType = Holds->element();
  }
}

Cell &Heap::object(Key Owner, Key Which, Type *Holds, Object::Storage Kind) {
  Cell *&Slot = Objects.find(mix(mix(0, Owner), Which), [&](const Cell &Other) {
    return Other.Root->Identity == std::pair(Owner, Which);
  });
  if (!Slot) {
    Slot = &makeCell(
        nullptr,
        new (Arena)
            Object{.Kind = Kind, .Made = &Root, .Identity = {Owner, Which}},
        Holds);
    Slot->Root->Top = Slot;
    describe(*Slot);
  }
  return *Slot;
}

Cell &Heap::standIn(Key For, Type *Class, Object::Storage Kind) {
  Cell &Made = object(For, Class ? Key(Class) : Key::Pointee, Class, Kind);
  Made.Root->IsStandIn = true;
  return Made;
}

Cell &Heap::child(Cell &Parent, const FieldName *Name, Type *Holds) {
  for (Cell *Known : Parent.Children)
    if (Known->Field == Name) {
      if (!Known->Holds && Holds)
        setType(*Known, Holds);
      return *Known;
    }
  Cell &Made = makeCell(&Parent, Parent.Root, Holds);
  Made.Field = Name;
  Made.IsSummary = Parent.IsSummary || Name == AnyElement;
  Parent.Children.push_back(&Made);
  describe(Made);
  return Made;
}

Cell &Heap::child(Cell &Parent, unsigned Position, Type *Holds) {
  while (Positions.size() <= Position)
    Positions.push_back(
        Whole.fieldName("", Whole.intern(std::to_string(Positions.size()))));
  return child(Parent, Positions[Position], Holds);
}

void Heap::forEachCall(function_ref<void(const Context &)> Visit) const {
  for (const Context &Each : Contexts)
    if (Each.What == Context::Call)
      Visit(Each);
}

const Path *Heap::extend(const Path *Before, Term Fact, uint32_t Time) {
  auto *Added =
      new (Arena) Path{Before, Fact, Before ? Before->Depth + 1 : 1, Time};
  noteAssumed(*Added);
  return Added;
}

const Trail *Heap::trail(Trail::Kind What, const Trail *Before, Cell *Place,
                         Context *Site) {
  auto *Made = new (Arena)
      Trail{What, tick(), Before, Place, Site, Before ? Before->Mark : nullptr};
  if (What == Trail::Taken || What == Trail::Pinned)
    Made->Mark = Made;
  return Made;
}

const Trail *Heap::marked(const Trail *Steps, const Trail *Mark) {
  if (!Steps)
    return Mark;
  auto *Made = new (Arena) Trail(*Steps);
  Made->Mark = Mark;
  return Made;
}

} // namespace pooltidy
