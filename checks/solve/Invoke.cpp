//===- Invoke.cpp - Calling what a library holds --------------------------===//
//
// A library calls the user's closures and constructors from code that is never
// read, so the solver chooses the overload and converts the arguments itself.
//
//===----------------------------------------------------------------------===//

#include "solve/Interpreter.h"

using namespace llvm;
using pooltidy::facts::Callee;
using pooltidy::facts::Passing;

namespace pooltidy {

Value Interpreter::placeOf(Argument Given, const void *Key) {
  if (Given.How != Passing::Value)
    return Given.Given;
  Cell &Spilled =
      allocate(&site(Given.Given.Known->isConstant() ? Given.Given.Known : Key),
               Given.Of, Object::Automatic);
  setOwnValue(Spilled, Given.Given, Now);
  return address(Spilled);
}

Value Interpreter::callPointer(Value Pointer, Arguments Given,
                               function_ref<Value(Function &)> Call) {
  use(Pointer);
  if (isQueuedWork(Pointer, true))
    return {Make.unknown()};
  SmallVector<Function *, 2> Candidates;
  Term Known = simplify(Make, settle(Pointer.Known), Now.Assumed);
  forEachAlternative(Make.pointees(Known), [&](Term Case) {
    if (Case->is(Node::Function))
      Candidates.push_back(
          static_cast<Function *>(const_cast<void *>(Case->Subject)));
  });
  if (Candidates.empty())
    return callUnknownCallable({Known}, Given);
  if (Candidates.size() >= bounds::Alternatives.Most - 1)
    cut(bounds::Alternatives, nullptr);
  Value Result;
  auto From = [&](auto &Again, ArrayRef<Function *> Left) -> void {
    if (Left.empty())
      return;
    Term Gate =
        Left.size() == 1
            ? Make.One
            : Make.equal(Known, Make.constant(Node::Function, Left.front()));
    Value Picked;
    branch(
        Gate, [&] { Picked = Call(*Left.front()); },
        [&] { Again(Again, Left.drop_front()); });
    Result = join(Gate, Picked, Result);
  };
  From(From, Candidates);
  return Result ? Result : Value{unknown()};
}

Argument Interpreter::adapt(Argument Given, Parameter Wanted, const void *Key) {
  if (Given.How == Passing::Value && Wanted.How == Passing::Value)
    return {Given.Given, Wanted.Of, Wanted.How};
  Value Place = placeOf(Given, Key);
  Type *Has = typeAt(Place);
  if (Has && Has != Wanted.Of &&
      All.Whole.findModel(Has->Name, "(reference)")) {
    Place = load(Place);
    Has = typeAt(Place);
    Given.How = Passing::Reference;
  }
  if (Wanted.How == Passing::Value)
    return {Has && Has->is(facts::TypeKind::Array) ? Place : load(Place),
            Wanted.Of, Wanted.How};
  const bool Converts = Wanted.Of && Wanted.Of->has(facts::Type::Sealed) &&
                        !(Has && Has->derivesFrom(Wanted.Of->Name)) &&
                        Wanted.How != Passing::Reference;
  if (Wanted.How == Passing::Object || Converts) {
    const Value Copy =
        address(allocate(&site(Key), Wanted.Of, Object::Automatic));
    construct(Copy, Place,
              Given.How == Passing::RValueReference ||
                  Given.How == Passing::Object);
    Place = Copy;
  }
  return {Place, Wanted.Of, Wanted.How};
}

Value Interpreter::adaptAndCall(Function &Target, Value This, Arguments Given) {
  const ArrayRef<Parameter> Wanted = Target.parameters();
  if (Target.is(Callee::Method) && !This) {
    if (Given.empty())
      return {unknown()};
    This = Given.front().Given;
    const Type *Has =
        Given.front().How == Passing::Value ? nullptr : typeAt(This);
    const bool IsObject =
        Has && Target.owner() && Has->derivesFrom(Target.owner()->Name);
    if (Given.front().How != Passing::Value && !IsObject)
      This = load(This);
    Given = Given.drop_front();
  }
  SmallVector<Argument, 4> Passed;
  for (auto [Position, Each] : enumerate(Wanted)) {
    const void *Key =
        &Target.Home->Facts
             .Parameters[Target.Declared->Parameters.Begin + Position];
    // A library may pass an argument of its own, such as a stop token.
    Function *Supplies = Each.Of && Given.size() < Wanted.size() - Position
                             ? All.Whole.findModel(Each.Of->Name, "(supply)")
                             : nullptr;
    if (!Supplies && !Given.empty()) {
      Passed.push_back(adapt(Given.front(), Each, Key));
      Given = Given.drop_front();
      continue;
    }
    const Value Made =
        address(allocate(&site(Key), Each.Of, Object::Automatic));
    if (Supplies)
      runModel(*Supplies, Made);
    Passed.push_back(
        {Each.How == Passing::Value ? load(Made) : Made, Each.Of, Each.How});
  }
  const Value Result =
      call(Target, {}, This, Passed, Target.is(Callee::Virtual));
  for (const Argument &Each : Passed)
    if (Each.How == Passing::Object && Each.Of)
      destroyAs(Each.Given, *Each.Of);
  const Parameter Returns = Target.result();
  if (Returns.How != Passing::Value && Returns.How != Passing::None)
    return Result;
  Cell &Held = allocate(&site(&Target), Returns.Of, Object::Automatic);
  setOwnValue(Held, Result, Now);
  return address(Held);
}

Value Interpreter::invokePack(Cell &Pack, Value Place, Arguments Extra) {
  SmallVector<Argument, 4> Given;
  bool HasPlaceholders = false;
  for (unsigned Position = 0; Position < Pack.Root->Arity; ++Position) {
    Cell &Held = W.child(Pack, Position);
    if (!Held.Holds ||
        !All.Whole.findModel(Held.Holds->Name, "(placeholder)")) {
      Given.push_back(
          {address(Held, Place.From), Held.Holds, Passing::Reference});
      continue;
    }
    HasPlaceholders = true;
    const size_t Named = Held.Holds->Facts->Count - 1;
    Given.push_back(Named < Extra.size() ? Extra[Named]
                                         : Argument{{unknown()}});
  }
  if (!HasPlaceholders)
    append_range(Given, Extra);
  return invoke(placeOf(Given.front(), &Pack), ArrayRef(Given).drop_front());
}

/// The call operator whose parameters fit \p Given best, and how well.
static std::pair<Function *, int> chooseOperator(const Type &Of,
                                                 ArrayRef<Argument> Given) {
  std::pair<Function *, int> Best{nullptr, INT_MIN};
  for (Function *Each : Of.callOperators()) {
    const ArrayRef<Parameter> Wanted = Each->parameters();
    int Score = -4 * std::abs(int(Wanted.size()) - int(Given.size()));
    for (auto [Passed, Parameter] : zip(Given, Wanted))
      Score += Passed.Of == Parameter.Of;
    if (Score > Best.second)
      Best = {Each, Score};
  }
  if (!Best.first)
    for (const Type *Base : Of.bases())
      Best = std::max(Best, chooseOperator(*Base, Given), less_second());
  return Best;
}

Value Interpreter::invoke(Value Place, Arguments Given) {
  if (!Now.IsLive || isQueuedWork(Place, true))
    return {Make.unknown()};
  auto ThroughPointer = [&](Value Holder) {
    return callPointer(load(Holder), Given, [&](Function &Target) {
      return adaptAndCall(Target, {}, Given);
    });
  };
  if (Place.Known->is(Node::Function))
    return ThroughPointer(Place);
  use(Place);
  if (!Place.Known->is(Node::Address) && targets(Place).empty())
    return callUnknownCallable(
        {simplify(Make, settle(Place.Known), Now.Assumed)}, Given);
  return fork(Place, [&](Cell &Callable, Value Pointer) {
    if (!Callable.Parent && Callable.Root->Arity)
      return invokePack(Callable, Pointer, Given);
    if (const Invocation Lazy = W.LazyCalls.lookup(&Callable); Lazy.Target)
      return call(*Lazy.Target, {}, Lazy.This, Lazy.Given);
    Type *Of = Callable.Holds;
    if (!Of || Of->isScalar())
      return ThroughPointer(Pointer);
    if (Function *Model = All.Whole.findModel(Of->Name, "operator()"))
      return runModel(*Model, Pointer, Given);
    Function *Operator = chooseOperator(*Of, Given).first;
    return Operator ? adaptAndCall(*Operator, Pointer, Given)
                    : Value{unknown()};
  });
}

Value Interpreter::run(const Invocation &Made) {
  if (Made.Target)
    return adaptAndCall(*Made.Target, Made.This, Made.Given);
  const Value Held = ownValueAt(Made.Callable);
  if (!Made.Context || !Held.Known->is(Node::Function))
    return invoke(Made.Callable, {});
  return callPointer(Held, {}, [&](Function &Target) {
    SmallVector<Argument, 4> Given = unknownArguments(Target, Object::Opaque);
    for (Argument &Each : Given)
      if (Each.Of && Each.Of->is(facts::TypeKind::Pointer) &&
          !Each.Of->element())
        Each.Given = Made.Context;
    return call(Target, {}, {}, Given);
  });
}

/// Copies some of a model's arguments to the heap, to be called later.
Cell &Interpreter::pack(size_t First, size_t Count) {
  Cell &Pack = allocate(F->At, nullptr, Object::Heap);
  Pack.Root->Arity = 0;
  for (size_t At = First; At < F->Arguments.size() && At - First < Count;
       ++At) {
    const Value Given = argument(At);
    construct(address(W.child(Pack, Pack.Root->Arity++)), Given,
              isMovable(Given));
  }
  return Pack;
}

/// Makes the object that the modelled call builds from its last arguments, for
/// \p Holder to keep.
Value Interpreter::construction(Value Holder) {
  Function *Forwarded =
      F->Called ? F->Called->Home->function(F->Called->Declared->Forwarded)
                : nullptr;
  const size_t Count = F->Arguments.size();
  if (Forwarded && Forwarded->Declared->Parameters.Size <= Count) {
    const Value Made =
        address(allocate(F->At, Forwarded->owner(), Object::Heap));
    const SmallVector<Argument, 4> Given(
        ArrayRef(F->Arguments).take_back(Forwarded->Declared->Parameters.Size));
    call(*Forwarded, {}, Made, Given);
    return Made;
  }
  const Type *Keeper = typeAt(Holder);
  Cell &Made =
      allocate(F->At, Keeper ? Keeper->element() : nullptr, Object::Heap);
  Made.Root->StartsAsZero = Made.Extent;
  if (Count && Made.Extent)
    Made.Extent = load(argument(0)).Known;
  else if (Count == 1)
    construct(address(Made), argument(0), isMovable(argument(0)));
  return address(Made);
}

} // namespace pooltidy
