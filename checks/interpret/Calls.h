//===- Calls.h - Calls, callables and the primitives of models --*- C++ -*-===//

#ifndef POOLTIDY_INTERPRET_CALLS_H
#define POOLTIDY_INTERPRET_CALLS_H

#include "interpret/Component.h"

namespace pooltidy::interpret {

/// What is worked out once about each function of a program.
class Plans {
public:
  /// For a function that is about to be entered.
  const Plan &of(Function &Code);
  bool has(const Function &Code) const { return Known.contains(&Code); }

private:
  llvm::DenseMap<const Function *, std::unique_ptr<Plan>> Known;
};

class Calls : Component<Heap> {
public:
  using Component::Component;

  Value runCall(const Instruction &Step);
  Value call(Function &Named, Value Result, Value This, Arguments Given,
             bool IsVirtual = false);
  Value enter(Function &Code, Function *Called, Value Result, Value This,
              Arguments Given);
  Value runModel(Function &Model, Value This, Arguments Given = {}) {
    return enter(Model, nullptr, {}, This, Given);
  }
  Function *dispatch(Function &Virtual, Cell &Receiver);
  llvm::SmallVector<Argument, 4> unknownArguments(Function &Target,
                                                  Object::Storage From);

private:
  bool isCutRecursion(const Context &Call);

  unsigned SteeredCalls = 0;
};

class Callables : Component<Heap> {
public:
  using Component::Component;

  /// Calls the callable at \p Place, and gives the place of its result.
  Value invoke(Value Place, Arguments Given);
  Value run(const Invocation &Made);
  Value callPointer(Value Pointer, Arguments Given,
                    llvm::function_ref<Value(Function &)> Call);
  Value adaptAndCall(Function &Target, Value This, Arguments Given);
  Value placeOf(Argument Given, Key Which);

private:
  Value invokePack(Cell &Pack, Value Place, Arguments Extra);
  Argument adapt(Argument Given, Parameter Wanted, Key Which);
};

class Primitives : Component<Heap> {
public:
  using Component::Component;

  Value runPrimitive(const Instruction &Step);
  bool isMovable(Value Place);

private:
  Value runObjectPrimitive(models::Primitive Used, const Instruction &Step,
                           Value First);
  Value argument(size_t Position);
  Cell &pack(size_t First, size_t Count);
  Value construction(Value Holder);
};

} // namespace pooltidy::interpret

#endif // POOLTIDY_INTERPRET_CALLS_H
