//===- Objects.cpp - Copying and destroying -------------------------------===//
//
// Runs what the user wrote for a type, else the library's model of it, else
// goes member by member as the compiler would.
//
//===----------------------------------------------------------------------===//

#include "interpret/Evaluator.h"

#include "survey/Regions.h"

using namespace llvm;
using pooltidy::facts::Passing;

namespace pooltidy::interpret {

/// An object can have exponentially many parts, and no call among them.
bool Objects::hasTimeForPart() {
  if (++W.Steps < E.LastStep)
    return true;
  if (++PartsPastBudget < bounds::Parts.Most)
    return true;
  if (PartsPastBudget == bounds::Parts.Most)
    E.Ask.cut(bounds::Parts, nullptr);
  return false;
}

/// Copies whatever cells there are, with no regard to their types.
void Objects::copyCells(Value To, Value From) {
  const Targets Sources = E.Memory.targets(From);
  if (Sources.size() == 1 && E.Memory.onlyTarget(To) &&
      Sources.front().Place->contains(E.Memory.onlyTarget(To)))
    return;
  E.Memory.store(To, E.Memory.load(From));
  if (Sources.empty())
    return;
  for (const Cell *Part : to_vector<8>(Sources.back().Place->Children))
    copyCells(E.Memory.field(To, Part->Field, Part->Holds),
              E.Memory.field(From, Part->Field, Part->Holds));
}

static Function *userWritten(const Type &Of, bool Moves, bool Assigns) {
  using facts::Type;
  Function *Copy =
      Of.member(Assigns ? &Type::CopyAssignment : &Type::CopyConstructor);
  Function *Move =
      Of.member(Assigns ? &Type::MoveAssignment : &Type::MoveConstructor);
  return (Moves || !Copy) && Move ? Move : Copy;
}

void Objects::copyObject(Value To, Value From, Type *Of, bool Moves,
                         bool Assigns) {
  if (!hasTimeForPart() || !Now.IsLive)
    return;
  if (Of && Of->isScalar())
    return E.Memory.store(To, E.Memory.load(From));
  if (!Of)
    return copyCells(To, From);
  const Argument Source{
      From, Of, Moves ? Passing::RValueReference : Passing::ConstReference};

  if (Function *Model = (Moves || !Of->CopyModel) && Of->MoveModel
                            ? Of->MoveModel
                            : Of->CopyModel) {
    // What a thread-local held before is saved and restored as it is.
    if (E.Memory.load(From).Known->has(Node::HasInherited))
      return copyCells(To, From);
    const Value Fresh = Assigns ? address(E.Variables.allocate(
                                      &site(To.Known), Of, Object::Automatic))
                                : To;
    E.Calls.runModel(*Model, Fresh, Source);
    if (!Assigns)
      return;
    destroyAs(To, *Of);
    return copyCells(To, Fresh);
  }
  if (Function *Written = userWritten(*Of, Moves, Assigns)) {
    E.Calls.call(*Written, {}, To, Source);
    return;
  }
  if (Of->IsArray)
    return copyCells(To, From);
  if (Of->has(facts::Type::Sealed) || !Of->has(facts::Type::Complete)) {
    E.Memory.store(To, E.Memory.load(From));
    if (const Targets Sources = E.Memory.targets(From); !Sources.empty())
      for (const Cell *Part : to_vector<8>(Sources.back().Place->Children))
        if (!Sources.back().Place->contains(E.Memory.onlyTarget(To)))
          copyObject(E.Memory.field(To, Part->Field, Part->Holds),
                     E.Memory.field(From, Part->Field, Part->Holds),
                     Part->Holds, Moves, Assigns);
    return;
  }
  // A model may keep its own fields in a C library's struct.
  if (const Cell *Source = Of->has(facts::Type::TrivialCopy)
                               ? E.Memory.onlyTarget(From)
                               : nullptr;
      Source && Source->Holds == Of && !Of->is(facts::TypeKind::Closure))
    for (const Cell *Part : to_vector<4>(Source->Children))
      if (!Part->isNamedField())
        copyCells(E.Memory.field(To, Part->Field),
                  E.Memory.field(From, Part->Field));
  for (Type *Base : Of->bases())
    if (!Base->has(facts::Type::Sealed) || Base->CopyModel || Base->MoveModel)
      copyObject(To, From, Base, Moves, Assigns);
  for (const Field Each : Of->fields())
    copyObject(E.Memory.field(To, Each.Id, Each.Holds),
               E.Memory.field(From, Each.Id, Each.Holds), Each.Holds, Moves,
               Assigns);
}

/// Builds an object from another, as a library does for the user.
void Objects::construct(Value To, Value From, bool Moves) {
  Type *Source = E.Memory.typeAt(From);
  if (Source && Source->is(facts::TypeKind::Array))
    return E.Memory.store(To, From);
  Cell *Place = E.Memory.onlyTarget(To);
  if (Place && !Place->Holds)
    W.setType(*Place, Source);
  Type *Wanted = Place ? Place->Holds : Source;
  if (Wanted && (!Source || Wanted->Name != Source->Name))
    if (Function *Converts = W.Whole.findModel(Wanted->Name, "(construct)")) {
      E.Calls.runModel(
          *Converts, To,
          Argument{From, Source,
                   Moves ? Passing::RValueReference : Passing::ConstReference});
      return;
    }
  copyObject(To, From, Source, Moves, false);
}

Value Objects::clone(Value From, Key Which, bool Moves) {
  const Targets Sources = E.Memory.targets(From);
  if (Sources.size() == 1 && !Sources[0].Place->Parent &&
      Sources[0].Place->Root->Arity)
    return From;
  // One object cannot stand for those of several classes, as the handlers in a
  // table are.
  if (isMixed(Sources))
    return E.Memory.fork(From, [&](Cell &Source, Value One) {
      return clone(One, &Source, Moves);
    });
  Cell &Made = E.Variables.allocate(Which, nullptr, Object::Heap);
  W.setType(Made, nullptr);
  construct(address(Made), From, Moves);
  return address(Made, From.mark());
}

void Objects::constructDefault(Value Place, Type *Of) {
  if (!Of || Of->isScalar() || !hasTimeForPart())
    return;
  if (Of->IsArray) {
    if (Of->element() && !Of->element()->isScalar())
      E.Containers.forEach(Place, [&](Value Element) {
        constructDefault(Element, Of->element());
      });
    return;
  }
  if (Function *Written = E.Bench.Hierarchy.defaultConstructorOf(*Of)) {
    E.Calls.call(*Written, {}, Place, {});
    return;
  }
  if (!hasOwnFields(Of)) {
    if (Function *Model = E.Ask.matters(Of)
                              ? W.Whole.findModel(Of->Name, "(construct)")
                              : nullptr)
      E.Calls.runModel(*Model, Place);
    return;
  }
  // An implicit constructor that only the library calls is not in the facts.
  for (Type *Base : Of->bases())
    constructDefault(Place, Base);
  for (const Field Each : Of->fields())
    if (Each.Default >= 0)
      E.Memory.store(E.Memory.field(Place, Each.Id, Each.Holds),
                     {Make.integer(Each.Default)});
    else if (Each.Holds && !Each.Holds->isScalar())
      constructDefault(E.Memory.field(Place, Each.Id, Each.Holds), Each.Holds);
}

void Objects::swapCells(Cell &Left, Cell &Right) {
  if (Left.contains(&Right) || Right.contains(&Left))
    return;
  // A container is its elements and its size, and has no value besides.
  const bool IsContainer =
      any_of(concat<Cell *>(Left.Children, Right.Children),
             [&](const Cell *Part) { return Part->Field == W.Elements; });
  if (!IsContainer) {
    const Value First = E.Memory.read(Left), Second = E.Memory.read(Right);
    E.Memory.write(Left, Second);
    E.Memory.write(Right, First);
    if (Left.Field == W.Elements) {
      E.Tell.removes(Left, First, Cell::Emptied);
      E.Tell.removes(Right, Second, Cell::Emptied);
    }
  }
  for (const Cell *Part : to_vector<8>(Left.Children))
    W.child(Right, Part->Field, Part->Holds);
  // A library moves only its own part of an object that derives from it.
  for (Cell *Part : to_vector<8>(Right.Children))
    if (F->Called || !Part->isNamedField() || !IsContainer)
      swapCells(W.child(Left, Part->Field, Part->Holds), *Part);
}

void Objects::zero(Value Place, Type *Of) {
  if (!hasTimeForPart())
    return;
  if (Of && Of->IsArray) {
    for (const Referent Each : E.Memory.targets(Place))
      if (Each.Place->Extent)
        for (Term Item : E.Containers.arrayItems(*Each.Place))
          zero({elementOf(Item)}, Of->element());
    return;
  }
  if (!Of || Of->isScalar())
    return E.Memory.store(Place, {Make.Zero});
  for (Type *Base : Of->bases())
    zero(Place, Base);
  for (const Field Each : Of->fields())
    zero(E.Memory.field(Place, Each.Id, Each.Holds), Each.Holds);
}

/// Whether \p Pointer was left by an earlier turn of a loop, and this turn has
/// since made a new object of the same name.
bool Objects::isOfEarlierTurn(Term Pointer, const Cell &Pointee) const {
  return Pointer->is(Node::Carried) &&
         any_of(E.OpenLoops, [&](const Loop *Open) {
           return Open->isCarried(Pointer) && Pointee.Root->Birth > Open->Began;
         });
}

void Objects::destroy(Value Place, Type *Of) {
  // Each item that is handed over is destroyed by the run that stands for it.
  if (E.Ask.isHandedOver(Place) && Place.mark()->What == Trail::Taken)
    return;
  if (!here(Make.settle(Place.Known))->has(Node::HasAddress))
    return;
  E.Branches.branch(
      here(Make.truth(Make.settle(Place.Known))),
      [&] {
        E.Memory.fork(Place, [&](Cell &Object, Value Pointer) {
          if (isOfEarlierTurn(Place.Known, Object))
            return Value{};
          if (Type *Actual = Object.Holds ? Object.Holds : Of;
              Actual && !Actual->isScalar())
            destroyAs(Pointer, *Actual);
          else if (Object.Extent)
            E.Containers.forEach(
                Pointer, [&](Value Element) { destroy(Element, nullptr); });
          else if (!Object.Parent)
            for (unsigned Position = 0; Position < Object.Root->Arity;
                 ++Position)
              destroy(address(W.child(Object, Position)), nullptr);
          return Value{};
        });
      },
      [] {});
}

void Objects::destroyAs(Value Place, Type &Of) {
  if (!Now.IsLive || Of.isScalar() ||
      (Of.has(facts::Type::TrivialDestructor) && !Of.DestroyModel) ||
      !hasTimeForPart())
    return;
  if (Of.IsArray)
    return E.Containers.forEach(
        Place, [&](Value Element) { destroy(Element, Of.element()); });
  if (Of.DestroyModel) {
    E.Calls.runModel(*Of.DestroyModel, Place);
    return;
  }
  if (Function *Written = Of.member(&facts::Type::Destructor)) {
    // What is left to destroy matters even if the body never returns.
    E.Calls.call(*Written, {}, Place, {});
  }
  if (Of.has(facts::Type::Sealed)) {
    if (const Cell *Whole = E.Memory.onlyTarget(Place);
        Whole && Whole->Holds == &Of)
      for (Cell *Part : to_vector<4>(Whole->Children))
        if (Part->Holds)
          destroyAs(address(*Part, Place.From), *Part->Holds);
  }
  const auto Fields = Of.fields();
  const auto Bases = Of.bases();
  for (const Field Each : reverse(Fields))
    if (Each.Holds && !Each.Holds->isScalar() &&
        !Each.Holds->has(facts::Type::TrivialDestructor))
      destroyAs(E.Memory.field(Place, Each.Id, Each.Holds), *Each.Holds);
  for (Type *Base : reverse(Bases))
    destroyAs(Place, *Base);
}

} // namespace pooltidy::interpret
