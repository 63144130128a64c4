//===- Callables.cpp - Calling what a library holds -----------------------===//
//
// A library calls the user's closures and constructors from code that is never
// read, so the solver chooses the overload and converts the arguments itself.
//
//===----------------------------------------------------------------------===//

#include "interpret/Evaluator.h"

using namespace llvm;
using pooltidy::facts::Callee;
using pooltidy::facts::Passing;

namespace pooltidy::interpret {

Value Callables::placeOf(Argument Given, Key Which) {
  if (Given.How != Passing::Value)
    return Given.Given;
  Cell &Spilled = E.Variables.allocate(
      &site(Given.Given.Known->isConstant() ? Given.Given.Known : Which),
      Given.Of, Object::Automatic);
  E.Memory.setOwnValue(Spilled, Given.Given, Now);
  return address(Spilled);
}

Value Callables::callPointer(Value Pointer, Arguments Given,
                             function_ref<Value(Function &)> Call) {
  E.use(Pointer);
  if (E.Ask.isRunElsewhere(Pointer, true))
    return {Make.unknown()};
  SmallVector<Function *, 2> Candidates;
  Term Known = here(Make.settle(Pointer.Known));
  forEachAlternative(Make.pointees(Known), [&](Term Case) {
    if (Case->is(Node::Function))
      Candidates.push_back(Case->function());
  });
  if (Candidates.empty())
    return E.Ask.callUnknownCallable({Known}, Given);
  if (Candidates.size() >= bounds::Alternatives.Most - 1)
    E.Ask.cut(bounds::Alternatives, nullptr);
  Value Result;
  auto From = [&](auto &Again, ArrayRef<Function *> Left) -> void {
    if (Left.empty())
      return;
    Term Gate = Left.size() == 1
                    ? Make.One
                    : Make.equal(Known, Make.function(Left.front()));
    Value Picked;
    E.Branches.branch(
        Gate, [&] { Picked = Call(*Left.front()); },
        [&] { Again(Again, Left.drop_front()); });
    Result = E.Branches.join(Gate, Picked, Result);
  };
  From(From, Candidates);
  return Result ? Result : Value{unknown()};
}

Argument Callables::adapt(Argument Given, Parameter Wanted, Key Which) {
  if (Given.How == Passing::Value && Wanted.How == Passing::Value)
    return {Given.Given, Wanted.Of, Wanted.How};
  Value Place = placeOf(Given, Which);
  Type *Has = E.Memory.typeAt(Place);
  if (Has && Has != Wanted.Of && Has->IsReference) {
    Place = E.Memory.load(Place);
    Has = E.Memory.typeAt(Place);
    Given.How = Passing::Reference;
  }
  if (Wanted.How == Passing::Value)
    return {Has && Has->is(facts::TypeKind::Array) ? Place
                                                   : E.Memory.load(Place),
            Wanted.Of, Wanted.How};
  const bool Converts = Wanted.Of && Wanted.Of->has(facts::Type::Sealed) &&
                        !(Has && Has->derivesFrom(Wanted.Of->Name)) &&
                        Wanted.How != Passing::Reference;
  if (Wanted.How == Passing::Object || Converts) {
    const Value Copy = address(
        E.Variables.allocate(&site(Which), Wanted.Of, Object::Automatic));
    E.Objects.construct(Copy, Place,
                        Given.How == Passing::RValueReference ||
                            Given.How == Passing::Object);
    Place = Copy;
  }
  return {Place, Wanted.Of, Wanted.How};
}

Value Callables::adaptAndCall(Function &Target, Value This, Arguments Given) {
  const ArrayRef<Parameter> Wanted = Target.parameters();
  if (Target.is(Callee::Method) && !This) {
    if (Given.empty())
      return {unknown()};
    This = Given.front().Given;
    const Type *Has =
        Given.front().How == Passing::Value ? nullptr : E.Memory.typeAt(This);
    const bool IsObject =
        Has && Target.owner() && Has->derivesFrom(Target.owner()->Name);
    if (Given.front().How != Passing::Value && !IsObject)
      This = E.Memory.load(This);
    Given = Given.drop_front();
  }
  SmallVector<Argument, 4> Passed;
  for (auto [Position, Each] : enumerate(Wanted)) {
    const Key Which =
        &Target.Home->Facts
             .Parameters[Target.Declared->Parameters.Begin + Position];
    // A library may pass an argument of its own, such as a stop token.
    Function *Supplies = Each.Of && Given.size() < Wanted.size() - Position
                             ? W.Whole.findModel(Each.Of->Name, "(supply)")
                             : nullptr;
    if (!Supplies && !Given.empty()) {
      Passed.push_back(adapt(Given.front(), Each, Which));
      Given = Given.drop_front();
      continue;
    }
    const Value Made =
        address(E.Variables.allocate(&site(Which), Each.Of, Object::Automatic));
    if (Supplies)
      E.Calls.runModel(*Supplies, Made);
    Passed.push_back({Each.How == Passing::Value ? E.Memory.load(Made) : Made,
                      Each.Of, Each.How});
  }
  const Value Result =
      E.Calls.call(Target, {}, This, Passed, Target.is(Callee::Virtual));
  for (const Argument &Each : Passed)
    if (Each.How == Passing::Object && Each.Of)
      E.Objects.destroyAs(Each.Given, *Each.Of);
  const Parameter Returns = Target.result();
  if (Returns.How != Passing::Value && Returns.How != Passing::None)
    return Result;
  Cell &Held =
      E.Variables.allocate(&site(&Target), Returns.Of, Object::Automatic);
  E.Memory.setOwnValue(Held, Result, Now);
  return address(Held);
}

Value Callables::invokePack(Cell &Pack, Value Place, Arguments Extra) {
  SmallVector<Argument, 4> Given;
  bool HasPlaceholders = false;
  for (unsigned Position = 0; Position < Pack.Root->Arity; ++Position) {
    Cell &Held = W.child(Pack, Position);
    if (!Held.Holds || !W.Whole.findModel(Held.Holds->Name, "(placeholder)")) {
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
    // One that is deleted, or was never instantiated, is not the one called.
    Score -= Each->Body ? 0 : 64;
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

Value Callables::invoke(Value Place, Arguments Given) {
  if (!Now.IsLive || E.Ask.isRunElsewhere(Place, true))
    return {Make.unknown()};
  auto ThroughPointer = [&](Value Holder) {
    return callPointer(E.Memory.load(Holder), Given, [&](Function &Target) {
      return adaptAndCall(Target, {}, Given);
    });
  };
  if (Place.Known->is(Node::Function))
    return ThroughPointer(Place);
  E.use(Place);
  if (!Place.Known->is(Node::Address) && E.Memory.targets(Place).empty())
    return E.Ask.callUnknownCallable({here(Make.settle(Place.Known))}, Given);
  return E.Memory.fork(Place, [&](Cell &Callable, Value Pointer) {
    if (!Callable.Parent && Callable.Root->Arity)
      return invokePack(Callable, Pointer, Given);
    if (const Invocation Lazy = W.LazyCalls.lookup(&Callable); Lazy.Target)
      return E.Calls.call(*Lazy.Target, {}, Lazy.This, Lazy.Given);
    Type *Of = Callable.Holds;
    if (!Of || Of->isScalar())
      return ThroughPointer(Pointer);
    if (Function *Model = W.Whole.findModel(Of->Name, "operator()"))
      return E.Calls.runModel(*Model, Pointer, Given);
    // A visitor has an operator for each class that its argument may be of.
    if (Given.size() == 1 && Given[0].How != Passing::Value &&
        Of->callOperators().size() != 1 &&
        isMixed(E.Memory.targets(Given[0].Given)))
      return E.Memory.fork(Given[0].Given, [&](Cell &Visited, Value One) {
        return invoke(Pointer, Argument{One, Visited.Holds, Given[0].How});
      });
    Function *Operator = chooseOperator(*Of, Given).first;
    return Operator ? adaptAndCall(*Operator, Pointer, Given)
                    : Value{unknown()};
  });
}

Value Callables::run(const Invocation &Made) {
  if (Made.Target)
    return adaptAndCall(*Made.Target, Made.This, Made.Given);
  const Value Held = E.Memory.ownValueAt(Made.Callable);
  if (!Made.Context || !Held.Known->is(Node::Function))
    return invoke(Made.Callable, {});
  return callPointer(Held, {}, [&](Function &Target) {
    SmallVector<Argument, 4> Given =
        E.Calls.unknownArguments(Target, Object::Opaque);
    for (Argument &Each : Given)
      if (Each.Of && Each.Of->is(facts::TypeKind::Pointer) &&
          !Each.Of->element())
        Each.Given = Made.Context;
    return E.Calls.call(Target, {}, {}, Given);
  });
}

} // namespace pooltidy::interpret
