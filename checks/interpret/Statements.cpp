//===- Statements.cpp - One instruction at a time -------------------------===//

#include "interpret/Evaluator.h"

using namespace llvm;
using pooltidy::facts::Op;

namespace pooltidy::interpret {

Value Statements::evaluate(facts::Operand Given) {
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
    return {Make.string(Home.Facts.string(Given.Value))};
  case facts::Operand::Local:
    return address(E.Variables.local(Given.Value));
  case facts::Operand::Global:
    return address(E.Variables.global(*Home.global(Given.Value)));
  case facts::Operand::Function:
    break;
  }
  if (!Given.Value)
    return {Make.unknown()};
  E.Tell.makes(Home.function(Given.Value));
  return {Make.function(Home.function(Given.Value))};
}

Value Statements::operand(const Instruction &Step, unsigned Position) {
  const Value Found = Position < Step.Operands.Size
                          ? evaluate(operandsOf(Step)[Position])
                          : Value{};
  return Found ? Found : Value{Make.unknown()};
}

/// The register that stands in for the place that \p Step accesses.
Value *Statements::promoted(const Instruction &Step) {
  const facts::Operand Place = operandsOf(Step).front();
  if (Place.What != facts::Operand::Local)
    return nullptr;
  const facts::Index Register = F->Layout->RegisterOf[Place.Value];
  return Register ? &Now.Registers[Register] : nullptr;
}

void Statements::runChildren(const Instruction &Parent,
                             const Instruction *First) {
  const Instruction *End = &Parent + Parent.Size;
  for (const Instruction *Step = First; Step < End; Step += Step->Size)
    if (Now.IsLive && Step->Code == Op::If)
      Step = E.Ask.runTest(*Step);
    else if (Now.IsLive || Step->Code == Op::Label)
      execute(*Step);
  F->At = &Parent;
}

void Statements::runIf(const Instruction &Test) {
  ++W.Steps;
  F->At = &Test;
  const Instruction *Then = &Test + 1;
  const Value Tested = operand(Test, 0);
  E.OpenTests.push_back(Tested.Known);
  E.Branches.branch(
      E.Branches.condition(Tested), [&] { runChildren(*Then); },
      [&] { runChildren(Then[Then->Size]); });
  E.OpenTests.pop_back();
}

void Statements::execute(const Instruction &Step) {
  ++W.Steps;
  F->At = &Step;
  Module &Home = *F->Code->Home;
  switch (Step.Code) {
  case Op::Block:
  case Op::Catch:
    return runChildren(Step);
  case Op::Scope:
    return E.Branches.runScope(Step);
  case Op::If:
    return runIf(Step);
  case Op::Loop:
    return E.Loops.runLoop(Step);
  case Op::ForEach:
    return E.Containers.forEach(operand(Step, 0), [&](Value Element) {
      if (Now.IsLive)
        Now.Registers[Step.Result] = Element;
      runChildren(Step);
    });
  case Op::Goto:
    return E.Branches.jump(Jump::Goto, Step.Subject);
  case Op::Label:
    return E.Branches.land(0, [&](const Jump &Pending) {
      return Pending.What == Jump::Goto && Pending.Label == Step.Subject;
    });
  case Op::Return:
    if (Step.Operands.Size)
      if (const Value Returned = evaluate(operandsOf(Step).front()))
        Now.Registers[0] = Returned;
    return E.Branches.jump(Jump::Return);
  case Op::Throw:
    E.Tell.refuses();
    return E.Branches.jump(Jump::Throw, 0,
                           Step.Subject || Step.Operands.Size
                               ? Home.type(Step.Subject)
                               : F->Caught);
  case Op::Try:
    return E.Branches.runTry(Step);
  case Op::Suspend:
    return E.Coroutines.suspend(Step);
  case Op::Resume:
    if (Step.Operands.Size)
      return E.Coroutines.resume(operand(Step, 0));
    F->IsCoroutine = true;
    return E.Tell.resumes(nullptr);
  case Op::Once:
    if (Cell *Place = E.Memory.onlyTarget(operand(Step, 0)))
      E.Variables.initialise(*Place, [&] { E.Branches.runScope(Step); });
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

Value Statements::arithmetic(Op Code, Value Left, Value Right) {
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
    return {
        Make.symbol(Node::Derived, nullptr, Node::Remainder, {First, Second})};
  default:
    return {Make.fresh(Node::Derived, &site(), {First, Second})};
  }
}

Value Statements::compareUnsigned(Op Code, Value Left, Value Right) {
  if ((Code == Op::Less ? Right : Left).Known == Make.Zero)
    return {Make.integer(Code != Op::Less)};
  for (Value *Each : {&Left, &Right})
    if (Each->Known->is(Node::Integer) && Each->Known->Number < 0)
      Each->Known = Make.integer(LargestNumber);
  return arithmetic(Code, Left, Right);
}

/// Runs an instruction that has no children, and gives its result.
Value Statements::compute(const Instruction &Step) {
  Module &Home = *F->Code->Home;
  switch (Step.Code) {
  case Op::Copy:
    return operand(Step, 0);
  case Op::Opaque: {
    // This is also what co_await becomes.
    if (Step.Operands.Size == 1 && operand(Step, 0).Known->is(Node::Address))
      if (const Type *Of = E.Memory.typeAt(operand(Step, 0)))
        if (Function *Model = W.Whole.findModel(Of->Name, "(await)"))
          return E.Calls.runModel(*Model, operand(Step, 0));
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
    return E.Memory.load(operand(Step, 0));
  case Op::Store: {
    Value Stored = operand(Step, 1);
    if (Value *Held = promoted(Step)) {
      if (Stored.Known->is(Node::Address))
        E.Tell.binds(*Stored.Known->cell(),
                     F->Code->Body->Locals.of(
                         Home.Facts.Locals)[operandsOf(Step)[0].Value]);
      return *Held = Stored;
    }
    const Value Place = operand(Step, 0);
    if (Place.Known->is(Node::Address) && !F->Code->IsModel) {
      Cell &Holder = *Place.Known->cell();
      if (!Stored.From && Stored.Known->is(Node::Integer) &&
          Stored.Known->Number > 0)
        Stored.From = W.trail(Trail::Literal, nullptr, &Holder, &site());
      else if (Stored.Known->has(Node::HasUnknown | Node::HasExternal) &&
               (!Stored.From || Stored.From->What == Trail::Literal) &&
               Holder.isSettable() && !F->Code->is(facts::Callee::System))
        Stored.From = W.trail(Trail::Input, Stored.From, &Holder, &site());
    }
    E.Memory.store(Place, Stored);
    return Stored;
  }
  case Op::Update: {
    const Value By = operand(Step, 1);
    Value *Held = promoted(Step);
    const Value Place = Held ? Value{} : operand(Step, 0);
    const Value Old = !Held   ? E.Memory.load(Place)
                      : *Held ? *Held
                              : Value{unknown()};
    const auto Code = Op(Step.Subject);
    const bool IsPointer = Old.Known->has(Node::HasAddress);
    const Value New =
        IsPointer ? E.Containers.offset(Old, By) : arithmetic(Code, Old, By);
    if (Held)
      *Held = New;
    else if (!IsPointer && (Code == Op::Add || Code == Op::Subtract))
      E.Memory.store(Place, New,
                     Make.add(Make.Zero, By.Known, Code == Op::Add ? 1 : -1));
    else
      E.Memory.store(Place, New);
    return Step.Flags & Instruction::Postfix ? Old : New;
  }
  case Op::Field: {
    const Field Member = Home.field(Step.Subject);
    Value Owner = operand(Step, 0);
    // A pointer that was computed leads to some object too.
    if (!Owner.Known->has(Node::HasAddress) && !Owner.Known->isConstant() &&
        E.Ask.matters(Member.Holds) && E.Memory.targets(Owner).empty())
      Owner = address(W.standIn(&site(), nullptr, Object::Opaque));
    return E.Memory.field(Owner, Member.Id, Member.Holds);
  }
  case Op::Element:
    if (!F->Code->IsModel)
      E.use(operand(Step, 1));
    return E.Containers.offset(operand(Step, 0), operand(Step, 1));
  case Op::ListElement:
    return E.Containers.listElement(Step);
  case Op::New: {
    Type *Made = Home.type(Step.Subject);
    const Value Count =
        Step.Operands.Size ? evaluate(operandsOf(Step).front()) : Value{};
    Cell &Place =
        E.Variables.allocate(&Step, Count ? nullptr : Made, Object::Heap);
    if (Count) {
      Place.Extent = Count.Known;
      Place.ElementType = Made;
    }
    return address(Place);
  }
  case Op::Zero:
    E.Objects.zero(operand(Step, 0), Home.type(Step.Subject));
    return {};
  case Op::CopyObject:
    E.Objects.copyObject(
        operand(Step, 0), operand(Step, 1), Home.type(Step.Subject),
        Step.Flags & Instruction::Move, Step.Flags & Instruction::Assign);
    return operand(Step, 0);
  case Op::Destroy:
    E.Objects.destroy(operand(Step, 0), Home.type(Step.Subject));
    return {};
  case Op::Call:
  case Op::CallPointer:
    return E.Calls.runCall(Step);
  case Op::Primitive:
    return E.Primitives.runPrimitive(Step);
  case Op::Less:
  case Op::LessEqual:
    if (Step.Flags & Instruction::Unsigned)
      return compareUnsigned(Step.Code, operand(Step, 0), operand(Step, 1));
    [[fallthrough]];
  default:
    return arithmetic(Step.Code, operand(Step, 0), operand(Step, 1));
  }
}

} // namespace pooltidy::interpret
