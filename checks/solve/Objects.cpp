//===- Objects.cpp - Copying and destroying -------------------------------===//
//
// Runs what the user wrote for a type, else the library's model of it, else
// goes member by member as the compiler would.
//
//===----------------------------------------------------------------------===//

#include "solve/Interpreter.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace llvm;
using pooltidy::facts::Passing;

namespace pooltidy {

Type *Interpreter::typeAt(Value Place) {
  for (const Target Each : targets(Place))
    if (Each.Place->Holds)
      return Each.Place->Holds;
  return nullptr;
}

/// Copies whatever cells there are, with no regard to their types.
void Interpreter::copyCells(Value To, Value From) {
  const Targets Sources = targets(From);
  if (Sources.size() == 1 && onlyTarget(To) &&
      Sources.front().Place->contains(onlyTarget(To)))
    return;
  store(To, load(From));
  if (Sources.empty())
    return;
  for (const Cell *Part : to_vector<8>(Sources.back().Place->Children))
    copyCells(field(To, Part->Field, Part->Holds),
              field(From, Part->Field, Part->Holds));
}

static Function *userWritten(const Type &Of, bool Moves, bool Assigns) {
  using facts::Type;
  Function *Copy =
      Of.member(Assigns ? &Type::CopyAssignment : &Type::CopyConstructor);
  Function *Move =
      Of.member(Assigns ? &Type::MoveAssignment : &Type::MoveConstructor);
  return (Moves || !Copy) && Move ? Move : Copy;
}

void Interpreter::copyObject(Value To, Value From, Type *Of, bool Moves,
                             bool Assigns) {
  if (!hasTimeForPart() || !Now.IsLive)
    return;
  if (Of && Of->isScalar())
    return store(To, load(From));
  if (!Of)
    return copyCells(To, From);
  const Argument Source{
      From, Of, Moves ? Passing::RValueReference : Passing::ConstReference};

  if (Function *Model = (Moves || !Of->CopyModel) && Of->MoveModel
                            ? Of->MoveModel
                            : Of->CopyModel) {
    // What a thread-local held before is saved and restored as it is.
    if (load(From).Known->has(Node::HasInherited))
      return copyCells(To, From);
    const Value Fresh =
        Assigns ? address(allocate(&site(To.Known), Of, Object::Automatic))
                : To;
    runModel(*Model, Fresh, Source);
    if (!Assigns)
      return;
    destroyAs(To, *Of);
    return copyCells(To, Fresh);
  }
  if (Function *Written = userWritten(*Of, Moves, Assigns)) {
    call(*Written, {}, To, Source);
    return;
  }
  if (Of->IsArray)
    return copyCells(To, From);
  if (Of->has(facts::Type::Sealed) || !Of->has(facts::Type::Complete)) {
    store(To, load(From));
    if (const Targets Sources = targets(From); !Sources.empty())
      for (const Cell *Part : to_vector<8>(Sources.back().Place->Children))
        if (!Sources.back().Place->contains(onlyTarget(To)))
          copyObject(field(To, Part->Field, Part->Holds),
                     field(From, Part->Field, Part->Holds), Part->Holds, Moves,
                     Assigns);
    return;
  }
  // A model may keep its own fields in a C library's struct.
  if (const Cell *Source =
          Of->has(facts::Type::TrivialCopy) ? onlyTarget(From) : nullptr;
      Source && Source->Holds == Of && !Of->is(facts::TypeKind::Closure))
    for (const Cell *Part : to_vector<4>(Source->Children))
      if (!Part->isNamedField())
        copyCells(field(To, Part->Field), field(From, Part->Field));
  for (Type *Base : Of->bases())
    if (!Base->has(facts::Type::Sealed) || Base->CopyModel || Base->MoveModel)
      copyObject(To, From, Base, Moves, Assigns);
  for (const Field Each : Of->fields())
    copyObject(field(To, Each.Id, Each.Holds), field(From, Each.Id, Each.Holds),
               Each.Holds, Moves, Assigns);
}

/// Builds an object from another, as a library does for the user.
void Interpreter::construct(Value To, Value From, bool Moves) {
  Type *Source = typeAt(From);
  if (Source && Source->is(facts::TypeKind::Array))
    return store(To, From);
  Cell *Place = onlyTarget(To);
  if (Place && !Place->Holds)
    W.setType(*Place, Source);
  Type *Wanted = Place ? Place->Holds : Source;
  if (Wanted && (!Source || Wanted->Name != Source->Name))
    if (Function *Converts = All.Whole.findModel(Wanted->Name, "(construct)")) {
      runModel(
          *Converts, To,
          Argument{From, Source,
                   Moves ? Passing::RValueReference : Passing::ConstReference});
      return;
    }
  copyObject(To, From, Source, Moves, false);
}

void Interpreter::swapCells(Cell &Left, Cell &Right) {
  if (Left.contains(&Right) || Right.contains(&Left))
    return;
  // A container is its elements and its size, and has no value besides.
  if (none_of(concat<Cell *>(Left.Children, Right.Children),
              [&](const Cell *Part) { return Part->Field == All.Elements; })) {
    const Value First = read(Left), Second = read(Right);
    write(Left, Second);
    write(Right, First);
    if (Left.Field == All.Elements) {
      noteRemoval(Left, First, Cell::Emptied);
      noteRemoval(Right, Second, Cell::Emptied);
    }
  }
  for (const Cell *Part : to_vector<8>(Left.Children))
    W.child(Right, Part->Field, Part->Holds);
  for (Cell *Part : to_vector<8>(Right.Children))
    swapCells(W.child(Left, Part->Field, Part->Holds), *Part);
}

void Interpreter::zero(Value Place, Type *Of) {
  if (!hasTimeForPart())
    return;
  if (Of && Of->IsArray) {
    for (const Target Each : targets(Place))
      if (Each.Place->Extent)
        for (Term Item : arrayItems(*Each.Place))
          zero({elementOf(Item)}, Of->element());
    return;
  }
  if (!Of || Of->isScalar())
    return store(Place, {Make.Zero});
  for (Type *Base : Of->bases())
    zero(Place, Base);
  for (const Field Each : Of->fields())
    zero(field(Place, Each.Id, Each.Holds), Each.Holds);
}

void Interpreter::destroy(Value Place, Type *Of) {
  // Each queued item is destroyed by the task that stands for it.
  if (const Trail *Mark = Place.mark();
      Mark && Mark->What == Trail::Taken && Mark->Place->Work)
    return;
  if (!simplify(Make, settle(Place.Known), Now.Assumed)->has(Node::HasAddress))
    return;
  branch(
      simplify(Make, Make.truth(settle(Place.Known)), Now.Assumed),
      [&] {
        fork(Place, [&](Cell &Object, Value Pointer) {
          if (Type *Actual = Object.Holds ? Object.Holds : Of;
              Actual && !Actual->isScalar())
            destroyAs(Pointer, *Actual);
          else if (Object.Extent)
            forEach(Pointer, [&](Value Element) { destroy(Element, nullptr); });
          else if (!Object.Parent)
            for (unsigned Position = 0; Position < Object.Root->Arity;
                 ++Position)
              destroy(address(W.child(Object, Position)), nullptr);
          return Value{};
        });
      },
      [] {});
}

void Interpreter::destroyAs(Value Place, Type &Of) {
  if (!Now.IsLive || Of.isScalar() ||
      (Of.has(facts::Type::TrivialDestructor) && !Of.DestroyModel) ||
      !hasTimeForPart())
    return;
  if (Of.IsArray)
    return forEach(Place,
                   [&](Value Element) { destroy(Element, Of.element()); });
  if (Of.DestroyModel) {
    runModel(*Of.DestroyModel, Place);
    return;
  }
  if (Function *Written = Of.member(&facts::Type::Destructor)) {
    // What is left to destroy matters even if the body never returns.
    call(*Written, {}, Place, {});
  }
  if (Of.has(facts::Type::Sealed)) {
    if (const Cell *Whole = onlyTarget(Place); Whole && Whole->Holds == &Of)
      for (Cell *Part : to_vector<4>(Whole->Children))
        if (Part->Holds)
          destroyAs(address(*Part, Place.From), *Part->Holds);
  }
  const auto Fields = Of.fields();
  const auto Bases = Of.bases();
  for (const Field Each : reverse(Fields))
    if (Each.Holds && !Each.Holds->isScalar() &&
        !Each.Holds->has(facts::Type::TrivialDestructor))
      destroyAs(field(Place, Each.Id, Each.Holds), *Each.Holds);
  for (Type *Base : reverse(Bases))
    destroyAs(Place, *Base);
}

} // namespace pooltidy
