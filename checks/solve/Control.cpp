//===- Control.cpp - One instruction at a time ----------------------------===//

#include "solve/Interpreter.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace llvm;
using pooltidy::facts::Op;

namespace pooltidy {

Context &Interpreter::site(const void *Which) {
  return W.context(*F->Where, Context::Site, F->Code, F->At, nullptr, Which);
}

Term Interpreter::unknown() { return Make.fresh(Node::Unknown, &site()); }

Value Interpreter::evaluate(facts::Operand Given) {
  Module &Home = *F->Code->Home;
  switch (Given.What) {
  case facts::Operand::None:
    return {};
  case facts::Operand::Register:
    if (Now.IsLive && Now.Registers[Given.Value])
      return Now.Registers[Given.Value];
    return {Make.unknown()};
  case facts::Operand::Integer:
    return {Make.integer(Given.Value)};
  case facts::Operand::String:
    return {Make.constant(Node::String,
                          All.Whole.intern(Home.Facts.string(Given.Value)))};
  case facts::Operand::Local:
    return address(local(Given.Value));
  case facts::Operand::Global:
    return address(global(*Home.global(Given.Value)));
  case facts::Operand::Function:
    break;
  }
  if (!Given.Value)
    return {Make.unknown()};
  W.noteMade(Home.function(Given.Value));
  return {Make.constant(Node::Function, Home.function(Given.Value))};
}

Value Interpreter::operand(const Instruction &Step, unsigned Position) {
  const Value Found = Position < Step.Operands.Size
                          ? evaluate(operandsOf(Step)[Position])
                          : Value{};
  return Found ? Found : Value{Make.unknown()};
}

/// The register that stands in for the place that \p Step accesses.
Value *Interpreter::promoted(const Instruction &Step) {
  const facts::Operand Place = operandsOf(Step).front();
  if (Place.What != facts::Operand::Local)
    return nullptr;
  const facts::Index Register = F->Layout->RegisterOf[Place.Value];
  return Register ? &Now.Registers[Register] : nullptr;
}

void Interpreter::runChildren(const Instruction &Parent) {
  const Instruction *End = &Parent + Parent.Size;
  for (const Instruction *Step = &Parent + 1; Step < End; Step += Step->Size)
    if (Now.IsLive && Step->Code == Op::If)
      Step = &runTest(*Step);
    else if (Now.IsLive || Step->Code == Op::Label)
      execute(*Step);
  F->At = &Parent;
}

void Interpreter::runIf(const Instruction &Test) {
  ++W.Steps;
  F->At = &Test;
  const Instruction *Then = &Test + 1;
  const Value Tested = operand(Test, 0);
  const SaveAndRestore Outer(Lacking);
  noteIfLacking(Tested.Known);
  const SaveAndRestore Refills(
      IsRefilling, IsRefilling || Tested.Known->has(Node::HasInherited));
  branch(
      condition(Tested), [&] { runChildren(*Then); },
      [&] { runChildren(Then[Then->Size]); });
}

void Interpreter::execute(const Instruction &Step) {
  ++W.Steps;
  F->At = &Step;
  Module &Home = *F->Code->Home;
  switch (Step.Code) {
  case Op::Block:
  case Op::Catch:
    return runChildren(Step);
  case Op::Scope:
    return runScope(Step);
  case Op::If:
    return runIf(Step);
  case Op::Loop:
    return runLoop(Step);
  case Op::ForEach:
    return forEach(operand(Step, 0), [&](Value Element) {
      if (Now.IsLive)
        Now.Registers[Step.Result] = Element;
      runChildren(Step);
    });
  case Op::Goto:
    return jump(Jump::Goto, Step.Subject);
  case Op::Label:
    return land(0, [&](const Jump &Pending) {
      return Pending.What == Jump::Goto && Pending.Label == Step.Subject;
    });
  case Op::Return:
    if (Step.Operands.Size)
      if (const Value Returned = evaluate(operandsOf(Step).front()))
        Now.Registers[0] = Returned;
    return jump(Jump::Return);
  case Op::Throw:
    return jump(Jump::Throw, 0,
                Step.Subject || Step.Operands.Size ? Home.type(Step.Subject)
                                                   : F->Caught);
  case Op::Try:
    return runTry(Step);
  case Op::Once:
    if (Cell *Place = onlyTarget(operand(Step, 0)))
      initialise(*Place, [&] { runScope(Step); });
    return;
  case Op::Cleanup: {
    Term Gate = Make.One;
    if (F->BranchedFrom)
      for (Term Fact : factsSince(Now.Assumed, *F->BranchedFrom))
        Gate = Make.both(Gate, Fact);
    F->Cleanups.push_back({&Step, operand(Step, 0), Gate});
    return;
  }
  default:
    break;
  }
  const Value Result = compute(Step);
  if (Step.Result && Now.IsLive)
    Now.Registers[Step.Result] = Result;
}

Value Interpreter::arithmetic(Op Code, Value Left, Value Right) {
  Term First = Left.Known, Second = Right.Known;
  const Trail *From = Left.From ? Left.From : Right.From;
  const bool OnPointers = (First->Traits | Second->Traits) & Node::HasAddress;
  switch (OnPointers && Code != Op::Equal ? Op::Opaque : Code) {
  case Op::Add:
    return {Make.add(First, Second), From};
  case Op::Subtract:
    return {Make.subtract(First, Second), From};
  case Op::Multiply:
    return {Make.multiply(First, Second), From};
  case Op::Divide:
    return {Make.divide(First, Second), From};
  case Op::Equal:
    return {Make.equal(First, Second), From};
  case Op::Less:
    return {Make.less(First, Second), From};
  case Op::LessEqual:
    return {Make.negate(Make.less(Second, First)), From};
  case Op::Remainder:
    if (First->is(Node::Integer) && Second->is(Node::Integer) && Second->Number)
      return {Make.integer(First->Number % Second->Number)};
    return {Make.symbol(Node::Derived, nullptr, int(Code), {First, Second})};
  default:
    return {Make.fresh(Node::Derived, &site(), {First, Second})};
  }
}

/// Runs an instruction that has no children, and gives its result.
Value Interpreter::compute(const Instruction &Step) {
  Module &Home = *F->Code->Home;
  switch (Step.Code) {
  case Op::Copy:
    return operand(Step, 0);
  case Op::Opaque: {
    // This is also what co_await becomes.
    if (Step.Operands.Size == 1 && operand(Step, 0).Known->is(Node::Address))
      if (const Type *Of = typeAt(operand(Step, 0)))
        if (Function *Model = All.Whole.findModel(Of->Name, "(await)"))
          return runModel(*Model, operand(Step, 0));
    SmallVector<Term, 4> Sources;
    for (unsigned Position = 0; Position < Step.Operands.Size; ++Position)
      Sources.push_back(operand(Step, Position).Known);
    return {Sources.empty() ? unknown()
                            : Make.fresh(Node::Derived, &site(), Sources)};
  }
  case Op::Not: {
    const Value Tested = operand(Step, 0);
    return {Make.negate(Tested.Known), Tested.From};
  }
  case Op::Load:
    if (const Value *Held = promoted(Step))
      return *Held ? *Held : Value{unknown()};
    if (Term Text = operand(Step, 0).Known;
        Text->is(Node::String) && !F->Code->IsModel)
      return {Make.integer(*Text->text().data())};
    return load(operand(Step, 0));
  case Op::Store: {
    Value Stored = operand(Step, 1);
    if (Value *Held = promoted(Step)) {
      if (Stored.Known->is(Node::Address)) {
        const facts::Local &Named = F->Code->Body->Locals.of(
            Home.Facts.Locals)[operandsOf(Step)[0].Value];
        name(*Stored.Known->cell(), Home.type(Named.Type),
             Home.Facts.string(Named.Name), nullptr);
      }
      return *Held = Stored;
    }
    const Value Place = operand(Step, 0);
    if (!Stored.From && Stored.Known->is(Node::Integer) &&
        Stored.Known->Number > 0 && Place.Known->is(Node::Address) &&
        !F->Code->IsModel)
      Stored.From =
          W.trail(Trail::Literal, nullptr, Place.Known->cell(), &site());
    store(Place, Stored);
    return Stored;
  }
  case Op::Update: {
    const Value By = operand(Step, 1);
    Value *Held = promoted(Step);
    const Value Place = Held ? Value{} : operand(Step, 0);
    const Value Old = !Held ? load(Place) : *Held ? *Held : Value{unknown()};
    const auto Code = Op(Step.Subject);
    const bool IsPointer = Old.Known->has(Node::HasAddress);
    const Value New = IsPointer ? offset(Old, By) : arithmetic(Code, Old, By);
    if (Held)
      *Held = New;
    else if (!IsPointer && (Code == Op::Add || Code == Op::Subtract))
      store(Place, New,
            Make.add(Make.Zero, By.Known, Code == Op::Add ? 1 : -1));
    else
      store(Place, New);
    return Step.Flags & Instruction::Postfix ? Old : New;
  }
  case Op::Field: {
    const Field Member = Home.field(Step.Subject);
    Value Owner = operand(Step, 0);
    // A pointer that was computed leads to some object too.
    if (!Owner.Known->has(Node::HasAddress) && !Owner.Known->isConstant() &&
        W.Asked.isCarrier(Member.Holds) && targets(Owner).empty())
      Owner = address(standIn(&site(), nullptr, Object::Opaque));
    return field(Owner, Member.Id, Member.Holds);
  }
  case Op::Element:
    return offset(operand(Step, 0), operand(Step, 1));
  case Op::ListElement:
    return listElement(Step);
  case Op::New: {
    Type *Made = Home.type(Step.Subject);
    const Value Count =
        Step.Operands.Size ? evaluate(operandsOf(Step).front()) : Value{};
    Cell &Place = allocate(&Step, Count ? nullptr : Made, Object::Heap);
    if (Count) {
      Place.Extent = Count.Known;
      Place.ElementType = Made;
    }
    return address(Place);
  }
  case Op::Zero:
    zero(operand(Step, 0), Home.type(Step.Subject));
    return {};
  case Op::CopyObject:
    copyObject(operand(Step, 0), operand(Step, 1), Home.type(Step.Subject),
               Step.Flags & Instruction::Move,
               Step.Flags & Instruction::Assign);
    return operand(Step, 0);
  case Op::Destroy:
    destroy(operand(Step, 0), Home.type(Step.Subject));
    return {};
  case Op::Call:
  case Op::CallPointer:
    return runCall(Step);
  case Op::Primitive:
    return runPrimitive(Step);
  default:
    return arithmetic(Step.Code, operand(Step, 0), operand(Step, 1));
  }
}

} // namespace pooltidy
