//===- Control.h - Instructions, branches and loops -------------*- C++ -*-===//

#ifndef POOLTIDY_INTERPRET_CONTROL_H
#define POOLTIDY_INTERPRET_CONTROL_H

#include "interpret/Component.h"

namespace pooltidy::interpret {

class Statements : Component<Heap> {
public:
  using Component::Component;

  void runChildren(const Instruction &Parent) {
    runChildren(Parent, &Parent + 1);
  }
  void runChildren(const Instruction &Parent, const Instruction *First);
  void execute(const Instruction &Step);
  void runIf(const Instruction &Test);
  Value evaluate(facts::Operand Given);
  Value operand(const Instruction &Step, unsigned Position);
  Value *promoted(const Instruction &Step);

private:
  Value compute(const Instruction &Step);
  Value arithmetic(facts::Op Code, Value Left, Value Right);
  Value compareUnsigned(facts::Op Code, Value Left, Value Right);
};

class Branches : Component<Heap> {
public:
  using Component::Component;

  Term condition(Value Tested);
  /// Goes on where \p Test holds, and returns the state where it does not.
  State split(Term Test);
  void branch(Term Test, Action Then, Action Otherwise);
  void join(State &Into, State Other);
  Value join(Term Gate, Value Then, Value Otherwise);
  void jump(Jump::Kind What, facts::Index Label = 0, Type *Thrown = nullptr);
  void land(size_t FirstJump, llvm::function_ref<bool(const Jump &)> Wanted);
  void runScope(const Instruction &Scope);
  /// Runs the cleanups from \p FirstCleanup on, for each way out of a scope.
  void leaveScope(size_t FirstCleanup);
  void runTry(const Instruction &Try);

private:
  void assume(Term Fact);
  void runCleanup(Cleanup Pending, bool IsUnwinding);
};

class Loops : Component<Heap> {
public:
  using Component::Component;

  void runLoop(const Instruction &Code);
  void runIteration(const Instruction &Code, State &Leaving, Term &Test);
  void repeat(Value Count, Key Which, Action Body);

private:
  void iterate(Context &Where, llvm::function_ref<void(Loop &)> Body);
  bool testsFlag(const Instruction &Code, Term Test);
  void generalise(Loop &Turn);
  void findChanges(Loop &Turn);
  void countTrips(Loop &Turn);
  void leave(Loop &Turn, State &Exit, bool IsAtTest);
};

class Coroutines : Component<Heap> {
public:
  using Component::Component;

  void suspend(const Instruction &Step);
  void resume(Value Handle);

private:
  Cell &pointOf(Cell &Promise);
  void resumeAt(Cell &Point);
  void runRest(const Instruction &Parent, const Instruction &Point);
  void finishLoop(const Instruction &Code, const Instruction &Done);
};

/// Has \p In make anew the variables that it made within \p Scope.
void forgetLocals(Frame &In, const Context &Scope);

} // namespace pooltidy::interpret

#endif // POOLTIDY_INTERPRET_CONTROL_H
