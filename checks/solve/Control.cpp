//===- Control.cpp - Statements, branches and joins -----------------------===//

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
  return {Given.Value
              ? Make.constant(Node::Function, Home.function(Given.Value))
              : Make.unknown()};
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
    if (Now.IsLive || Step->Code == Op::Label)
      execute(*Step);
  F->At = &Parent;
}

void Interpreter::execute(const Instruction &Step) {
  ++W.Steps;
  F->At = &Step;
  Module &Home = *F->Code->Home;
  const Instruction *First = &Step + 1;
  switch (Step.Code) {
  case Op::Block:
  case Op::Catch:
    return runChildren(Step);
  case Op::Scope:
    return runScope(Step);
  case Op::If:
    return branch(
        condition(operand(Step, 0)), [&] { runChildren(*First); },
        [&] { runChildren(First[First->Size]); });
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
      return {Make.integer(*static_cast<const char *>(Text->Subject))};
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
    return field(operand(Step, 0), Member.Id, Member.Holds);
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

Term Interpreter::condition(Value Tested) {
  // A library's or a guard's own tests only move the value around.
  if (!F->Code->IsModel && !F->Code->is(facts::Callee::Destructor))
    use(Tested);
  if (Tested.From)
    LastOrigin = Tested.From;
  return simplify(Make, Make.truth(settle(Tested.Known)), Now.Assumed);
}

void Interpreter::assume(Term Fact) {
  if (Fact->is(Node::And)) {
    for (Term Part : Fact->Operands)
      assume(Part);
    return;
  }
  Now.Assumed = W.extend(Now.Assumed, Fact, W.tick());
  learnFrom(Fact);
}

State Interpreter::split(Term Test) {
  if (Test->is(Node::Integer))
    return Test == Make.Zero ? std::exchange(Now, {}) : State{};
  State Other = Now;
  assume(Make.negate(Test));
  std::swap(Now, Other);
  assume(Test);
  return Other;
}

void Interpreter::branch(Term Test, Action Then, Action Otherwise) {
  if (Test->is(Node::Integer))
    return Test == Make.Zero ? Otherwise() : Then();
  const SaveAndRestore Outer(
      F->BranchedFrom, std::optional(F->BranchedFrom.value_or(Now.Assumed)));
  const Instruction *At = F->At;
  State Other = split(Test);
  Then();
  std::swap(Now, Other);
  F->At = At;
  Otherwise();
  F->At = At;
  join(Now, std::move(Other));
}

Value Interpreter::join(Term Gate, Value Then, Value Otherwise) {
  if (!Then || !Otherwise)
    return Then ? Then : Otherwise;
  const bool KeepsFirst = Then.mark() || !Otherwise.From;
  return {Make.select(Gate, Then.Known, Otherwise.Known),
          KeepsFirst ? Then.From : Otherwise.From};
}

void Interpreter::join(State &Into, State Other) {
  if (!Into.IsLive || !Other.IsLive) {
    if (Other.IsLive)
      Into = std::move(Other);
    return;
  }
  const Path *Prefix = commonPrefix(Into.Assumed, Other.Assumed);
  uint32_t Forked = W.Clock;
  std::array<Term, 2> First{Make.One, Make.One}, Rest = First;
  for (auto [Side, Last] : enumerate(std::array{Into.Assumed, Other.Assumed}))
    for (const Path *Step = Last; Step != Prefix; Step = Step->Before) {
      Rest[Side] = Make.both(Rest[Side], First[Side]);
      First[Side] = Step->Fact;
      Forked = std::min(Forked, Step->Time);
    }
  // The gate holds in Into and not in Other; Either holds in both.
  Term Gate = First[0], Either = nullptr;
  if (First[0] != Make.One && First[0] == Make.negate(First[1])) {
    Either =
        Make.negate(Make.either(Make.both(First[0], Make.negate(Rest[0])),
                                Make.both(First[1], Make.negate(Rest[1]))));
  } else {
    Term Mine = Make.both(First[0], Rest[0]);
    Term Theirs = Make.both(First[1], Rest[1]);
    const bool PrefersMine =
        Theirs == Make.One || (Mine != Make.One && Mine->Size <= Theirs->Size);
    Gate = PrefersMine ? Mine : Make.negate(Theirs);
    Either = Mine == Make.negate(Theirs) ? Make.One : Make.either(Mine, Theirs);
    if (Mine == Make.One || Theirs == Make.One)
      Forked = Prefix ? Prefix->Time : 0;
  }
  if (Gate->is(Node::Integer))
    Gate = Make.truth(Make.unknown());

  auto Merge = [&](uint32_t Id, Value Mine, Value Theirs) {
    Cell &Place = W.cell(Id);
    if ((!Mine || !Theirs) && Place.Root->Birth <= Forked)
      (Mine ? Theirs : Mine) = defaultValue(Place);
    return join(Gate, Mine, Theirs);
  };
  Into.Memory.merge(Other.Memory, Forked, Merge);
  Into.PerThread.merge(Other.PerThread, Forked, Merge);
  for (auto [Mine, Theirs] : zip(Into.Registers, Other.Registers))
    if (Mine != Theirs)
      Mine = join(Gate, Mine, Theirs);
  Into.Phase = std::max(Into.Phase, Other.Phase);
  Into.Locks = std::min(Into.Locks, Other.Locks);
  Into.WorkedAt = std::max(Into.WorkedAt, Other.WorkedAt);
  Into.LastHelp = std::max(Into.LastHelp, Other.LastHelp);
  if (Other.TookAt > Into.TookAt)
    std::tie(Into.TookAt, Into.TookFrom) =
        std::tie(Other.TookAt, Other.TookFrom);
  Into.Assumed = Prefix;
  if (Either->isCondition())
    for (Term Fact :
         Either->is(Node::And) ? Either->Operands : ArrayRef(Either))
      Into.Assumed = W.extend(Into.Assumed, Fact, Forked);
}

void Interpreter::jump(Jump::Kind What, facts::Index Label, Type *Thrown) {
  State Leaving = std::exchange(Now, {});
  // An exception that nothing catches ends the program.
  if (What != Jump::Throw || OpenTries)
    F->Jumps.push_back(
        {What, Label, Thrown, F->Cleanups.size(), std::move(Leaving)});
}

/// Joins the wanted jumps to the current state, latest first, which undoes the
/// branches in the order that they were made.
void Interpreter::land(size_t FirstJump,
                       function_ref<bool(const Jump &)> Wanted) {
  for (size_t Position = F->Jumps.size(); Position-- > FirstJump;)
    if (Wanted(F->Jumps[Position])) {
      join(Now, std::move(F->Jumps[Position].Carried));
      F->Jumps.erase(F->Jumps.begin() + std::ptrdiff_t(Position));
    }
}

void Interpreter::runCleanup(Cleanup Pending, bool IsUnwinding) {
  Type *Of = F->Code->Home->type(Pending.At->Subject);
  if (!Now.IsLive || !Of ||
      (Pending.At->Flags & Instruction::OnThrow && !IsUnwinding))
    return;
  F->At = Pending.At;
  const SaveAndRestore NoExceptions(OpenTries, 0U);
  branch(
      simplify(Make, Pending.Gate, Now.Assumed),
      [&] { destroyAs(Pending.Place, *Of); }, [] {});
}

void Interpreter::runScope(const Instruction &Scope) {
  const size_t FirstCleanup = F->Cleanups.size();
  const SaveAndRestore Outer(F->BranchedFrom, {});
  runChildren(Scope);
  while (F->Cleanups.size() > FirstCleanup) {
    const Cleanup Pending = F->Cleanups.pop_back_val();
    const size_t Left = F->Cleanups.size();
    runCleanup(Pending, false);
    // Jumps that go the same way from here on pass the cleanup together.
    for (size_t Position = 0; Position < F->Jumps.size(); ++Position) {
      Jump &Way = F->Jumps[Position];
      if (Way.Cleanups <= Left)
        continue;
      Way.Cleanups = Left;
      State Normal = std::exchange(Now, {});
      land(Position + 1, [&](const Jump &Other) {
        return Other.Cleanups > Left && Other.What == Way.What &&
               Other.Label == Way.Label && Other.Thrown == Way.Thrown;
      });
      join(Now, std::move(Way.Carried));
      runCleanup(Pending, Way.What == Jump::Throw);
      F->Jumps[Position].Carried = std::exchange(Now, std::move(Normal));
    }
  }
}

void Interpreter::runTry(const Instruction &Try) {
  const Instruction *Body = &Try + 1, *End = &Try + Try.Size;
  size_t FirstJump = F->Jumps.size();
  {
    const SaveAndRestore Catches(OpenTries, OpenTries + 1);
    const SaveAndRestore InTry(F->IsInTry, true);
    runChildren(*Body);
  }
  // Take each handler's exceptions first, so that none catches another's.
  SmallVector<std::tuple<const Instruction *, State, Type *>, 2> Handlers;
  State Done = std::exchange(Now, {});
  FirstJump = std::min(FirstJump, F->Jumps.size());
  for (const Instruction *Catch = Body + Body->Size; Catch < End;
       Catch += Catch->Size) {
    const Type *Wanted = F->Code->Home->type(Catch->Subject);
    Type *Caught = nullptr;
    land(FirstJump, [&](const Jump &Pending) {
      const bool Matches = Pending.What == Jump::Throw &&
                           (!Wanted || !Pending.Thrown ||
                            Pending.Thrown->derivesFrom(Wanted->Name));
      Caught = Matches ? Pending.Thrown : Caught;
      return Matches;
    });
    Handlers.emplace_back(Catch, std::exchange(Now, {}), Caught);
  }
  for (auto &[Catch, Thrown, Caught] : Handlers) {
    const SaveAndRestore Outer(F->Caught, Caught);
    Now = std::move(Thrown);
    runScope(*Catch);
    join(Done, std::exchange(Now, {}));
  }
  Now = std::move(Done);
}

} // namespace pooltidy
