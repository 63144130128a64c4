//===- Calls.cpp - Following a call into its body -------------------------===//

#include "interpret/Evaluator.h"
#include "survey/Regions.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace llvm;
using pooltidy::facts::Callee;
using pooltidy::facts::Op;
using pooltidy::facts::Passing;

namespace pooltidy::interpret {

const Plan &Plans::of(Function &Code) {
  std::unique_ptr<Plan> &Slot = Known[&Code];
  if (Slot)
    return *Slot;
  Slot = std::make_unique<Plan>();
  const facts::Unit &Facts = Code.Home->Facts;
  Slot->Registers = std::max<unsigned>(Code.Body->Registers,
                                       facts::Function::FirstArgument +
                                           Code.Declared->Parameters.Size);
  Slot->IsGeneric =
      Code.IsModel || Code.is(Callee::Synthetic) || Code.isGeneric();
  // A scalar whose address goes nowhere needs no cell.
  for (const facts::Local &Each : Code.Body->Locals.of(Facts.Locals))
    Slot->RegisterOf.push_back(
        Facts.Types[Each.Type].Kind == facts::TypeKind::Scalar ||
        Facts.Types[Each.Type].Kind == facts::TypeKind::Pointer);
  for (const facts::Annotation &Given : Facts.Annotations)
    if (const facts::Index Position = Given.Subject - Code.Body->Locals.Begin;
        Given.On == facts::Annotation::OnLocal &&
        Position < Code.Body->Locals.Size)
      Slot->RegisterOf[Position] = 0;
  for (const facts::Instruction &Step : Code.instructions()) {
    Slot->Branches += Step.Code == Op::If;
    const bool IsAccess =
        is_contained({Op::Load, Op::Store, Op::Update}, Step.Code);
    for (auto [Position, Each] : enumerate(Step.Operands.of(Facts.Operands)))
      if (Each.What == facts::Operand::Local && !(IsAccess && Position == 0))
        Slot->RegisterOf[Each.Value] = 0;
  }
  for (facts::Index &Register : Slot->RegisterOf)
    Register = Register ? Slot->Registers++ : 0;
  return *Slot;
}

Value Calls::runCall(const Instruction &Step) {
  const ArrayRef<facts::Operand> Operands = operandsOf(Step);
  const Value Result = E.Statements.evaluate(Operands[0]),
              This = E.Statements.evaluate(Operands[1]);
  const bool IsIndirect = Step.Code == Op::CallPointer;
  SmallVector<Argument, 4> Given;
  for (unsigned At = 2; At + IsIndirect < Operands.size(); ++At)
    Given.push_back({E.Statements.operand(Step, At)});
  auto Call = [&](Function &Target, bool IsVirtual) {
    for (auto [Passed, Wanted] : zip(Given, Target.parameters()))
      std::tie(Passed.Of, Passed.How) = std::tie(Wanted.Of, Wanted.How);
    return call(Target, Result, Target.is(Callee::Method) ? This : Value{},
                Given, IsVirtual);
  };
  Function *Target =
      IsIndirect ? nullptr : F->Code->Home->function(Step.Subject);
  E.Tell.calls(Step, Target);
  if (IsIndirect)
    return E.Callables.callPointer(
        E.Statements.operand(Step, Operands.size() - 1), Given,
        [&](Function &Target) {
          return Call(Target, Target.is(Callee::Virtual));
        });
  return Target ? Call(*Target, Step.Flags & Instruction::Virtual)
                : Value{unknown()};
}

Function *Calls::dispatch(Function &Virtual, Cell &Receiver) {
  Function *Found =
      Receiver.Holds ? Receiver.Holds->overrider([&](const Function &Each) {
        return &Each == &Virtual ||
               (Each.Name == Virtual.Name && Virtual.is(Callee::Sealed));
      })
                     : nullptr;
  return Found && (Found->Body || Found->Model || !Virtual.Model) ? Found
                                                                  : &Virtual;
}

SmallVector<Argument, 4> Calls::unknownArguments(Function &Target,
                                                 Object::Storage From) {
  SmallVector<Argument, 4> Given;
  for (auto [Position, Wanted] : enumerate(Target.parameters())) {
    Cell &Place = W.object(
        &W.context(*F->Where, Context::Site, nullptr, nullptr, &Target),
        Key::position(Position), Wanted.Of, From);
    Place.Root->Made = F->Where;
    // The last pass may have moved from it.
    if (Place.Root->InitialisedInPass != W.Pass)
      clearInitial(Place);
    // What a reference leads to may be of any subclass.
    if (From == Object::Opaque && Wanted.How != Passing::Object &&
        hasOwnFields(Wanted.Of))
      Place.Holds = nullptr;
    Given.push_back(
        {Wanted.How == Passing::Value ? E.Memory.read(Place) : address(Place),
         Wanted.Of, Wanted.How});
  }
  return Given;
}

Value Calls::call(Function &Named, Value Result, Value This, Arguments Given,
                  bool IsVirtual) {
  if (!Now.IsLive)
    return {Make.unknown()};
  const bool IsClosure = This && Named.Name.ends_with("operator()");
  if (This && (IsVirtual || IsClosure) && E.Ask.isRunElsewhere(This, IsClosure))
    return {Make.unknown()};
  if (This && !This.Known->is(Node::Address)) {
    const size_t Count = E.Memory.targets(This).size();
    const bool Matters = E.Ask.matters(Named);
    if (Count == 0 && (IsVirtual || (Matters && !Named.Model)) &&
        (here(Make.settle(This.Known)) != Make.Zero || !E.Ask.believesNull()))
      return call(Named, Result,
                  address(W.standIn(&site(), nullptr, Object::Opaque)), Given,
                  IsVirtual);
    if (Count == 0)
      return E.Ask.skip(Named, Result, {}, Given);
    if (Count >= bounds::Alternatives.Most - 1 && (IsVirtual || Matters))
      E.Ask.cut(bounds::Alternatives, nullptr);
    if (Count == 1 || IsVirtual || Matters)
      return E.Memory.fork(This, [&](Cell &, Value Receiver) {
        return call(Named, Result, Receiver, Given, IsVirtual);
      });
  }
  Function *Target = &Named;
  if (Cell *Receiver = This ? E.Memory.onlyTarget(This) : nullptr) {
    Type *Class = Named.owner();
    if (Named.is(Callee::Constructor) && Class) {
      if (!Receiver->Holds || !Receiver->Holds->derivesFrom(Class->Name))
        W.setType(*Receiver, Class);
      if (Receiver->Holds == Class && F->Entry->Receiver != Receiver) {
        Receiver->Built = &site();
        E.Tell.makes(Class);
      }
    } else if (Receiver->Root->Kind == Object::External && !Named.Model &&
               !Named.is(Callee::Destructor)) {
      E.Ask.meetExternal(*Receiver, Class);
    }
    if (!Receiver->Holds && Named.Model)
      W.setType(*Receiver, Class);
    Target = IsVirtual ? dispatch(Named, *Receiver) : Target;
    const bool IsExact =
        Receiver->Holds && !Receiver->Holds->has(facts::Type::Abstract);
    if (IsVirtual && !Target->Model &&
        !(IsExact && (Target != &Named || Target->Body)) &&
        !(Target != &Named && Target->Body &&
          Receiver->Root->Kind == Object::External) &&
        !(Receiver->Built && Receiver->Root->Kind != Object::External) &&
        !E.Bench.Hierarchy.implementations(Named).empty())
      return E.Ask.callUnknownObject(Named, *Receiver, Result, Given);
  }
  if (Target->is(Callee::Constructor) && !Target->Body && !Target->Model &&
      Given.empty() && Target->owner() && Target->owner()->IsArray) {
    E.Objects.constructDefault(This, Target->owner());
    return {Make.Zero};
  }
  if (Target->Model)
    return enter(*Target->Model, Target, Result, This, Given);
  // A lazy coroutine runs when, and where, a model invokes it.
  if (const Type *Returned = Target->result().Of;
      Returned && Result && Target->Body && !F->Code->IsModel)
    if (Function *Lazy = W.Whole.findModel(Returned->Name, "(lazy)")) {
      Cell &Pending =
          E.Variables.allocate(&site(Target), nullptr, Object::Heap);
      W.LazyCalls[&Pending] = {Target, This, to_vector<4>(Given)};
      runModel(*Lazy, Result,
               Argument{address(Pending), nullptr, Passing::Reference});
      return Result;
    }
  return E.Ask.follow(*Target, Result, This, Given);
}

/// Whether a model has come round to the same object again, as in destroying a
/// list whose nodes one object stands for.
static bool isCycle(const Context &Call) {
  constexpr unsigned Shallow = 24;
  if (!Call.Receiver)
    return false;
  bool IsPastUser = false;
  for (const Context *Outer = Call.Parent;
       Outer && Outer->What != Context::Start; Outer = Outer->Parent) {
    IsPastUser |= Outer->Callee && !Outer->Callee->IsModel;
    // The user's code may call the function object that has called it.
    if (IsPastUser &&
        (Call.Depth < Shallow || Call.Callee->Name.contains("operator()")))
      return false;
    if (Outer->Callee == Call.Callee && Outer->Receiver == Call.Receiver &&
        Outer->At == Call.At)
      return true;
  }
  return false;
}

bool Calls::isCutRecursion(const Context &Call) {

  unsigned Repeats = 0;
  const Frame *Outermost = nullptr;
  for (const Frame *Outer = F; Outer; Outer = Outer->Caller)
    if (Outer->Code == Call.Callee && Outer->Entry->At == Call.At) {
      ++Repeats;
      Outermost = Outer;
    }
  if (!Outermost || recursesFurther(Repeats, Repeats > 1 ? ++SteeredCalls : 0,
                                    Now.Assumed, Outermost->AssumedOnEntry))
    return false;
  Outermost->Entry->Recurs = true;
  return true;
}

Value Calls::enter(Function &Code, Function *Called, Value Result, Value This,
                   Arguments Given) {
  if (!Now.IsLive)
    return {Make.unknown()};
  Cell *Receiver =
      This && This.Known->is(Node::Address) ? This.Known->cell() : nullptr;
  // One pointer may lead to several functions that share a model.
  const Key Which = Receiver || !Code.IsModel ? Key(Receiver) : Key(Called);
  Context &Call =
      W.context(*F->Where, Context::Call, F->Code, F->At, &Code, Which);
  Call.Receiver = Receiver;
  const Plan &Layout = E.Bench.Layouts.of(Code);
  const bool IsTooDeep = E.CallDepth >= bounds::CallDepth.Most;
  if (IsTooDeep || uint64_t(Layout.Branches) * Layout.Registers >
                       bounds::FunctionSize.Most) {
    E.Ask.cut(IsTooDeep ? bounds::CallDepth : bounds::FunctionSize,
              Code.IsModel ? nullptr : &Code);

    return {Make.unknown()};
  }
  // Wrappers that may each hold any of the others make no call to be counted.
  const bool IsRewrapped = Receiver && F->Code == &Code && Code.IsModel;
  if (Code.IsModel
          ? isCycle(Call) || (IsRewrapped && !E.Objects.hasTimeForPart())
          : isCutRecursion(Call))
    return {unknown()};
  W.Steps += 2;
  if (!Code.IsModel) {
    E.Tell.enters(Code, Given, Call);
    // What is passed for an ellipsis is not followed, and is there to be used.
    for (size_t At = Code.Declared->Parameters.Size; At < Given.size(); ++At)
      E.use(Given[At].Given);
  }
  E.trace(Called ? Called->Name : Code.Name, This);
  Frame Inner{.Caller = F,
              .Code = &Code,
              .Called = Called,
              .Layout = &Layout,
              .Entry = &Call,
              .Where = &Call,
              .AssumedOnEntry = Now.Assumed,
              .Began = W.tick(),
              .Route = This.From,
              // A model that another runs gives the place of its result.
              .Result = Called ? Called->result()
                               : Parameter{nullptr, Passing::Reference}};
  Inner.Locals.resize(Code.Body->Locals.Size);
  std::vector<Value> Outer =
      std::exchange(Now.Registers, std::vector<Value>(Layout.Registers));
  Now.Registers[facts::Function::This] = This;
  if (Code.IsModel)
    Inner.Arguments.assign(Given.begin(), Given.end());
  else
    for (auto [Position, Passed] :
         enumerate(Given.take_front(Code.Declared->Parameters.Size)))
      Now.Registers[facts::Function::FirstArgument + Position] = Passed.Given;
  if (!Result && Inner.Result.How == Passing::Object)
    Result = address(
        E.Variables.allocate(&Call, Inner.Result.Of, Object::Automatic));
  Now.Registers[facts::Function::ResultPlace] = Result;
  {
    const SaveAndRestore Current(F, &Inner);
    const SaveAndRestore Deeper(E.CallDepth, E.CallDepth + 1);
    const SaveAndRestore Written(E.UserDepth, E.UserDepth + !Layout.IsGeneric);
    E.Statements.execute(Code.instructions().front());
    E.Branches.land(
        0, [](const Jump &Pending) { return Pending.What == Jump::Return; });
    E.Tell.returns();
  }
  bool Throws = false;
  for (Jump &Pending : Inner.Jumps)
    if (Pending.What == Jump::Throw) {
      Throws = true;
      Pending.Cleanups = F->Cleanups.size();
      Pending.Carried.Registers = Outer;
      F->Jumps.push_back(std::move(Pending));
    }
  if (!Now.IsLive)
    return {Make.unknown()};
  Value Returned =
      Inner.Result.How == Passing::Object ? Result : Now.Registers[0];
  Now.Registers = std::move(Outer);
  if (Returned) {
    Returned.Known = here(Returned.Known);
    E.trace(" =", Returned);
  }
  if (!Throws)
    Now.Assumed = Inner.AssumedOnEntry;
  if (Returned || Inner.Result.How == Passing::None)
    return Returned ? Returned : Value{Make.Zero};
  return This && Inner.Result.How == Passing::Reference && Called &&
                 Inner.Result.Of == Called->owner()
             ? This
             : Value{unknown()};
}

} // namespace pooltidy::interpret
