//===- Coroutines.cpp - Suspending and resuming ---------------------------===//
//
// A handle is the address of the promise. Suspending saves the frame, and notes
// beside the promise where it goes on. Whoever resumes it runs the rest.
//
//===----------------------------------------------------------------------===//

#include "interpret/Evaluator.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace llvm;
using pooltidy::facts::Op;

namespace pooltidy::interpret {

Cell &Coroutines::pointOf(Cell &Promise) {
  Cell &Holder = W.object(&Promise, Key::Resumes, nullptr, Object::Static);
  Holder.Root->StartsAsZero = true;
  return Holder;
}

void Coroutines::suspend(const Instruction &Step) {
  Cell &Point = E.Variables.allocate(&Step, nullptr, Object::Heap);
  Continuation &Saved =
      W.Suspended[&Point] = {*F, &Step, {.Registers = Now.Registers}};
  Saved.In.Jumps.clear();
  if (Cell *Promise = E.Memory.onlyTarget(E.Statements.operand(Step, 0))) {
    // Later suspensions are no concern of the thread that is given this one.
    E.Memory.setOwnValue(pointOf(*Promise), address(Point), Now);
  }
  E.Tell.suspends(Point);
  E.Statements.runChildren(Step);
  if (Now.IsLive) {
    E.Branches.jump(Jump::Return);
    F->Jumps.back().Cleanups = 0;
  }
}

void Coroutines::resume(Value Handle) {
  if (E.Ask.isRunElsewhere(Handle, /*IsClosure=*/true) ||
      E.Memory.targets(Handle).empty())
    return;
  E.Memory.fork(Handle, [&](Cell &Promise, Value) {
    const Value Points = E.Memory.ownValue(pointOf(Promise));
    E.Memory.setOwnValue(pointOf(Promise), {Make.Zero}, Now);
    if (!E.Memory.targets(Points).empty())
      E.Memory.fork(Points, [&](Cell &Point, Value) {
        resumeAt(Point);
        return Value{};
      });
    return Value{};
  });
}

void Coroutines::resumeAt(Cell &Point) {
  const auto Found = W.Suspended.find(&Point);
  if (Found == W.Suspended.end() || !Now.IsLive)
    return;
  auto [Inner, Step, From] = Found->second;
  // Coroutines that resume one another in a loop are followed as recursion is.
  constexpr unsigned Usual = 2;
  unsigned Repeats = 0;
  for (const Frame *Outer = F; Outer; Outer = Outer->Caller)
    Repeats += Outer->ResumedAt == Step &&
               Outer->Locals.front() == Inner.Locals.front();
  if (Repeats >= Usual)
    return;
  if (E.CallDepth >= bounds::CallDepth.Most)
    return E.Ask.cut(bounds::CallDepth, Inner.Code);
  Context &Call =
      W.context(*F->Where, Context::Call, F->Code, F->At, Inner.Code, Step);
  Inner.Caller = F;
  Inner.Entry = Inner.Where = &Call;
  Inner.ResumedAt = Step;
  Inner.AssumedOnEntry = Now.Assumed;
  Inner.Began = W.tick();
  Inner.BranchedFrom.reset();
  Inner.IsInTry = false;
  std::vector<Value> Outer = std::exchange(Now.Registers, From.Registers);
  {
    const SaveAndRestore Current(F, &Inner);
    const SaveAndRestore Deeper(E.CallDepth, E.CallDepth + 1);
    const SaveAndRestore Written(E.UserDepth, E.UserDepth + 1);
    // Its promise takes what it throws.
    const SaveAndRestore NoExceptions(E.OpenTries, 0U);
    E.trace("resumes " + Inner.Code->Name, {});
    E.Tell.resumes(&Point);
    runRest(Inner.Code->instructions().front(), *Step);
    E.Branches.land(0,
                    [](const Jump &Way) { return Way.What == Jump::Return; });
    E.Tell.returns();
  }
  if (Now.IsLive) {
    Now.Registers = std::move(Outer);
    Now.Assumed = Inner.AssumedOnEntry;
  }
}

/// Runs what comes after \p Point within \p Parent.
void Coroutines::runRest(const Instruction &Parent, const Instruction &Point) {
  const Instruction *Child = &Parent + 1;
  while (Child + Child->Size <= &Point)
    Child += Child->Size;
  const size_t FirstCleanup = count_if(
      F->Cleanups, [&](const Cleanup &Each) { return Each.At < &Parent; });
  if (Child != &Point)
    runRest(*Child, Point);
  if (Parent.Code == Op::Loop)
    return finishLoop(Parent, *Child);
  if (Parent.Code != Op::If && Parent.Code != Op::Try)
    E.Statements.runChildren(Parent, Child + Child->Size);
  if (Parent.Code == Op::Scope || Parent.Code == Op::Catch)
    E.Branches.leaveScope(FirstCleanup);
}

/// Runs the parts of a turn that follow \p Done, and then the loop anew.
void Coroutines::finishLoop(const Instruction &Code, const Instruction &Done) {
  const Instruction *Test = &Code + 1, *Body = Test + Test->Size,
                    *Step = Body + Body->Size;
  const auto Parts = Code.Flags & Instruction::BodyFirst
                         ? std::array{Body, Step, Test}
                         : std::array{Test, Body, Step};
  State Leaving;
  for (const Instruction *Part : make_range(find(Parts, &Done), Parts.end())) {
    if (Part != &Done)
      E.Statements.runChildren(*Part);
    if (Part == Test && Now.IsLive)
      if (const Value GoesOn = E.Statements.evaluate(operandsOf(Code).front()))
        Leaving = E.Branches.split(E.Branches.condition(GoesOn));
  }
  if (Now.IsLive)
    E.Statements.execute(Code);
  E.Branches.join(Now, std::move(Leaving));
}

} // namespace pooltidy::interpret
