//===- Primitives.cpp - What models are made of ---------------------------===//
//
// Carries out each entry of models/Primitives.def.
//
//===----------------------------------------------------------------------===//

#include "solve/Interpreter.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace llvm;
using pooltidy::facts::Passing;
using pooltidy::models::Primitive;

namespace pooltidy {

/// The place of one of the modelled call's arguments.
Value Interpreter::argument(size_t Position) {
  if (Position >= F->Arguments.size())
    return {Make.unknown()};
  const Argument &Given = F->Arguments[Position];
  if (Given.How == Passing::Value) {
    Cell &Spilled = W.object(F->Entry, Make.integer(int64_t(Position)),
                             Given.Of, Object::Automatic);
    Spilled.Root->Birth = UINT32_MAX;
    Spilled.Root->Maker = &Self;
    setOwnValue(Spilled, Given.Given, Now);
    return address(Spilled);
  }
  if (Cell *Place = onlyTarget(Given.Given); Place && !Place->Holds)
    W.setType(*Place, Given.Of);
  return Given.Given;
}

/// Whether \p Place is an rvalue argument, or the result of an invoke.
bool Interpreter::isMovable(Value Place) {
  for (const Argument &Given : F->Arguments)
    if (Given.Given.Known == Place.Known)
      return Given.How == Passing::RValueReference ||
             Given.How == Passing::Object;
  const Cell *Source = onlyTarget(Place);
  return Source && !Source->Parent && Source->Root->Kind == Object::Automatic &&
         Source->Root->Name.empty() && Source->Root->Birth > F->Began;
}

/// The number that the parameter \p Name has, if \p Url is a known string.
static std::optional<int64_t> numberInQuery(Term Url, Term Name) {
  if (!Url->is(Node::String))
    return std::nullopt;
  const StringRef Text = static_cast<const char *>(Url->Subject);
  for (const StringRef Pair : split(Text.split('?').second, '&')) {
    auto [Key, Digits] = Pair.split('=');
    if (int64_t Number = 0;
        Key.equals_insensitive(static_cast<const char *>(Name->Subject)) &&
        !Digits.consumeInteger(10, Number))
      return Number;
  }
  return std::nullopt;
}

Value Interpreter::runPrimitive(const Instruction &Step) {
  const auto Used = Primitive(Step.Subject);
  if (Used >= Primitive::Lock)
    return runThreadPrimitive(Used, Step);
  if (Used >= Primitive::New)
    return runObjectPrimitive(Used, Step);
  const Value First = Step.Operands.Size ? operand(Step, 0) : Value{};
  auto TypeIs = [&](function_ref<bool(Type &)> Test) {
    Type *Of = typeAt(First);
    return Value{Make.integer(Of && Test(*Of))};
  };
  const Value Result = Now.Registers[facts::Function::ResultPlace];
  switch (Used) {
  case Primitive::Argument:
    return argument(First.Known->is(Node::Integer) ? First.Known->Number : -1);
  case Primitive::ArgumentCount:
    return {Make.integer(int64_t(F->Arguments.size()))};
  case Primitive::ReturnPlace:
    if (F->Result.How == Passing::Object &&
        First == Now.Registers[facts::Function::This] &&
        typeAt(First) != F->Result.Of) {
      store(Result, load(First)); // Another handle to the same thing.
    } else if (F->Result.How == Passing::Object) {
      construct(Result, First, isMovable(First));
    } else if (const Value Returned =
                   F->Result.How == Passing::Value ? load(First) : First;
               Now.IsLive) {
      Now.Registers[0] = Returned;
    }
    return {};
  case Primitive::ReturnValue:
    if (F->Result.How == Passing::Object)
      store(Result, First);
    else
      Now.Registers[0] = F->Result.How == Passing::Value
                             ? First
                             : placeOf({First, F->Result.Of}, &Step);
    return {};
  case Primitive::Calls:
    return {Make.integer(F->Called &&
                         lastComponent(F->Called->Name) ==
                             static_cast<const char *>(First.Known->Subject))};
  case Primitive::Within:
    for (const Frame *Outer = F->Caller; Outer; Outer = Outer->Caller)
      if (Outer->Code->IsModel &&
          Outer->Code->Name == static_cast<const char *>(First.Known->Subject))
        return {Make.One};
    return {Make.Zero};
  case Primitive::Certainly:
    return {Make.integer(condition(First) == Make.One)};
  case Primitive::ReadFrom:
    return {Make.integer(First.Known->is(Node::Shared) &&
                         First.Known->cell() == onlyTarget(operand(Step, 1)))};
  case Primitive::Is:
    return TypeIs([&](const Type &Of) {
      return Of.derivesFrom(
          static_cast<const char *>(operand(Step, 1).Known->Subject));
    });
  case Primitive::IsNumber:
    return TypeIs(
        [](const Type &Of) { return Of.is(facts::TypeKind::Scalar); });
  case Primitive::IsPointer:
    return TypeIs([](const Type &Of) {
      return Of.is(facts::TypeKind::Pointer) || Of.is(facts::TypeKind::Array);
    });
  case Primitive::IsCallable:
    return First.Known->is(Node::Function)
               ? Value{Make.One}
               : TypeIs([&](Type &Of) { return isCallable(&Of); });
  case Primitive::Extent: {
    const Cell *Array = onlyTarget(First);
    return {Array && Array->Extent ? Array->Extent : Make.Zero};
  }
  case Primitive::TemplateNumber: {
    const Type *Of = typeAt(First);
    return {Make.integer(Of ? Of->Facts->Count : 0)};
  }
  case Primitive::UrlNumber: {
    const auto Given = numberInQuery(First.Known, operand(Step, 1).Known);
    return Given ? Value{Make.integer(*Given), First.From} : operand(Step, 2);
  }
  case Primitive::Unknown: {
    SmallVector<Term, 2> Sources;
    for (unsigned Position = 0; Position < Step.Operands.Size; ++Position)
      Sources.push_back(operand(Step, Position).Known);
    return {Sources.empty() ? unknown()
                            : Make.symbol(Node::Derived, &Step, 1, Sources)};
  }
  case Primitive::Cores:
    return {Make.Cores};
  case Primitive::Appended:
    return {Make.symbol(Node::Appended, nullptr, 1,
                        {First.Known, operand(Step, 1).Known}),
            First.From};
  default:
    for (const Target Each : targets(First))
      useObject(*Each.Place);
    return {};
  }
}

Value Interpreter::runObjectPrimitive(Primitive Used, const Instruction &Step) {
  const Value First = Step.Operands.Size > 0 ? operand(Step, 0) : Value{};
  const Value Second = Step.Operands.Size > 1 ? operand(Step, 1) : Value{};
  auto Rest = [&](unsigned From) {
    SmallVector<Argument, 4> Given;
    for (; From < Step.Operands.Size; ++From)
      Given.push_back({operand(Step, From), typeAt(operand(Step, From)),
                       Passing::Reference});
    return Given;
  };
  auto OnEach = [&](function_ref<void(Cell &)> Do) {
    return fork(First, [&](Cell &Place, Value) {
      Do(Place);
      return Value{Make.Zero};
    });
  };
  switch (Used) {
  case Primitive::New: {
    Cell &Made = allocate(&Step, nullptr, Object::Heap);
    Made.Root->StartsAsZero = true;
    return address(Made);
  }
  case Primitive::Make:
    return construction(First);
  case Primitive::TemplateArgument: {
    const Type *Of = typeAt(First);
    const auto All = Of ? Of->arguments() : SmallVector<Type *, 2>();
    const auto Position = size_t(Second.Known->Number);
    return address(allocate(
        &Step, Position < All.size() ? All[Position] : nullptr, Object::Heap));
  }
  case Primitive::Alternative: {
    const Type *Variant = typeAt(First);
    Type *Wanted = F->Result.Of && F->Result.How == Passing::Value
                       ? F->Result.Of->element()
                       : F->Result.Of;
    return fork(load(First), [&](Cell &Content, Value Pointer) {
      // What was converted on its way in could have become any alternative.
      return Content.Holds == Wanted ? Pointer
             : Variant && is_contained(Variant->arguments(), Content.Holds)
                 ? Value{Make.Zero}
                 : Value{unknown()};
    });
  }
  case Primitive::Member:
    return gather(targets(First), [&](Cell &Whole) {
      auto Parts = make_filter_range(Whole.Children, [&](const Cell *Part) {
        return Part->Holds && Part->Holds == F->Result.Of;
      });
      return hasSingleElement(Parts) ? address(**Parts.begin(), First.From)
                                     : Value{unknown()};
    });
  case Primitive::Clone: {
    Cell &Made = allocate(&Step, nullptr, Object::Heap);
    if (const Cell *Source = onlyTarget(First);
        Source && !Source->Parent && Source->Root->Arity)
      return First;
    W.setType(Made, nullptr);
    construct(address(Made), First, isMovable(First));
    return address(Made, First.mark());
  }
  case Primitive::Construct:
  case Primitive::Move:
    construct(First, Second, Used == Primitive::Move || isMovable(Second));
    return {};
  case Primitive::Swap:
    return OnEach([&](Cell &Left) {
      fork(Second, [&](Cell &Right, Value) {
        swapCells(Left, Right);
        return Value{};
      });
    });
  case Primitive::Destroy:
    destroy(First, nullptr);
    return {};
  case Primitive::Pack:
    return address(
        pack(First.Known->Number, Second ? Second.Known->Number : UINT8_MAX));
  case Primitive::Invoke:
    return invoke(First, Rest(1));
  case Primitive::Forward:
    return invoke(First, SmallVector<Argument, 4>(
                             ArrayRef(F->Arguments)
                                 .drop_front(std::min<size_t>(
                                     F->Arguments.size(),
                                     Second ? Second.Known->Number : 0))));
  case Primitive::Apply:
    return fork(Second, [&](Cell &Pack, Value) {
      SmallVector<Argument, 4> Given;
      for (unsigned Position = 0; Position < Pack.Root->Arity; ++Position) {
        Cell &Held = W.child(Pack, Position);
        Given.push_back({address(Held), Held.Holds, Passing::Reference});
      }
      return invoke(First, Given);
    });
  case Primitive::CallMethod:
    if (isQueuedWork(First, false))
      return {Make.unknown()};
    return fork(First, [&](Cell &Receiver, Value This) {
      const StringRef Name = static_cast<const char *>(Second.Known->Subject);
      Function *Method =
          !Receiver.Holds
              ? nullptr
              : Receiver.Holds->overrider([&](const Function &Each) {
                  return lastComponent(Each.Name) == Name;
                });
      return Method ? adaptAndCall(*Method, This, Rest(2)) : Value{unknown()};
    });
  case Primitive::Catching: {
    const size_t FirstJump = F->Jumps.size();
    const SaveAndRestore Catches(OpenTries, OpenTries + 1);
    runChildren(Step);
    land(FirstJump,
         [](const Jump &Pending) { return Pending.What == Jump::Throw; });
    return {};
  }
  case Primitive::Append:
  case Primitive::Prepend:
    return OnEach([&](Cell &Container) {
      insert(Container, Second,
             Used == Primitive::Append ? Cell::PushedBack : Cell::PushedFront);
    });
  case Primitive::Fill:
    return OnEach([&](Cell &Container) { fill(Container, Second); });
  case Primitive::Element:
    return element(First, Second);
  case Primitive::Front:
  case Primitive::Back:
    return element(First, {Make.Zero}, Used == Primitive::Back);
  case Primitive::PopFront:
    return OnEach(
        [&](Cell &Container) { remove(Container, Cell::PoppedFront); });
  case Primitive::PopBack:
    return OnEach(
        [&](Cell &Container) { remove(Container, Cell::PoppedBack); });
  case Primitive::Erase:
    if (Second)
      return OnEach(
          [&](Cell &Container) { removeKey(Container, First, Second); });
    return OnEach([&](Cell &Container) { remove(Container, Cell::Emptied); });
  case Primitive::Clear:
    return OnEach([&](Cell &Container) { clear(Container); });
  case Primitive::Find:
  case Primitive::Entry:
    return fork(First, [&](Cell &Container, Value Map) {
      return lookUp(Container, Map, Second, Used == Primitive::Entry,
                    Step.Operands.Size > 2 ? operand(Step, 2) : Value{});
    });
  default:
    repeat(First, nullptr, [&] { runChildren(Step); });
    return {};
  }
}

/// The executor that a model declared at \p Place. One from outside the program
/// is taken on trust; about any other, nothing is known.
Queue *Interpreter::executorAt(Cell &Place) {
  if (!Place.Work && Place.Root->Kind == Object::External) {
    W.queueAt(Place).IsModelled = true;
    Place.Work->Threads = {Make.symbol(Node::External, &Place, 2)};
  }
  return Place.Work && Place.Work->IsModelled ? Place.Work : nullptr;
}

Value Interpreter::runThreadPrimitive(Primitive Used, const Instruction &Step) {
  const Value First = Step.Operands.Size > 0 ? operand(Step, 0) : Value{};
  auto OptionsAt = [&](unsigned Position) {
    return Position < Step.Operands.Size
               ? unsigned(operand(Step, Position).Known->Number)
               : 0;
  };
  auto IsOn = [&](const Queue *Executor) {
    return Executor && (Self.On == Executor || Self.threads() == Executor);
  };
  switch (Used) {
  case Primitive::Lock:
  case Primitive::Unlock:
    Now.Locks = std::max(0, Now.Locks + (Used == Primitive::Lock ? 1 : -1));
    Now.LockedAt = Make.count();
    if (Cell *Mutex = onlyTarget(First)) {
      Mutex->IsMutex = true;
      count(*Mutex, Make.integer(Used == Primitive::Lock ? -1 : 1));
    }
    return {};
  case Primitive::Pause:
    pause(OptionsAt(0) & models::Sleeps);
    return {};
  case Primitive::Block:
    block(OptionsAt(0) & models::HasTimedForm);
    return {};
  case Primitive::Signal:
    ++W.Effects;
    return {};
  case Primitive::ThisThread:
    return address(Worker ? *Worker->By->Handle
                   : Self.On && !(Self.Options & models::Inherits)
                       ? W.child(*Self.threads()->Place, All.Tally)
                       : *Self.Handle);
  case Primitive::JustSubmitted:
    return {Make.integer(any_of(Self.Children, [&](const Activation *Child) {
      const uint32_t Since = Child->Submitted.Time;
      auto IsLater = [&](const Event &Each) { return Each.Time > Since; };
      return Child->On && Child->On->Place == onlyTarget(First) &&
             none_of(Self.Waits, IsLater) && none_of(Self.Pauses, IsLater) &&
             !Self.isBlindBetween(Since, Activation::Never);
    }))};
  case Primitive::Spawn:
    return startBlock(Activation::Thread, OptionsAt(0), nullptr, nullptr);
  case Primitive::Callback:
    startCallback(First);
    return {};
  case Primitive::CurrentExecutor:
    return Self.On && Self.On->IsModelled ? address(*Self.On->Place)
                                          : Value{Make.Zero};
  case Primitive::Steal:
    for (const Target Each : targets(First))
      for (Activation *Task : W.Activations)
        if (Task->Handle == Each.Place && Task->On)
          help(*Task->On, Task, true);
    return {};
  default:
    break;
  }

  return fork(First, [&](Cell &Place, Value Pointer) -> Value {
    if (Used == Primitive::PerThread) {
      Cell &Slot = W.object(&Place, All.Size, nullptr, Object::ThreadLocal);
      Slot.Root->StartsAsZero = true;
      Slot.Root->Name = Place.name();
      Slot.Root->Container = &Place;
      Slot.Root->IsClearedByPool = OptionsAt(1) & models::Clears;
      Slot.Root->IsMeantToPersist |= (OptionsAt(1) & models::Persists) != 0;
      return address(Slot);
    }
    if (Used == Primitive::Resources) {
      Place.IsCounter = Place.IsWatched = true;
      W.Capacities[&Place] = ownValue(Place);
      return {};
    }
    if (Used == Primitive::Executor) {
      Queue &Declared = W.queueAt(Place);
      Declared.IsModelled = true;
      Declared.Threads = operand(Step, 1);
      Declared.Sized = &site();
      Declared.Options =
          Step.Operands.Size > 2 ? OptionsAt(2) : Declared.Options;
      return {};
    }
    Queue *Executor = executorAt(Place);
    if (Used == Primitive::OnWorker)
      return {Executor ? Make.integer(IsOn(Executor)) : Make.truth(unknown())};
    if (!Executor)
      return {unknown()};
    switch (Used) {
    case Primitive::RunsOn:
      if (Cell *Host = onlyTarget(operand(Step, 1)); Host && Host != &Place)
        Executor->Host = executorAt(*Host);
      return {};
    case Primitive::Submit:
      return startBlock(Activation::Task, OptionsAt(1), Executor, Pointer.From);
    case Primitive::Help:
      help(*Executor, nullptr, OptionsAt(1) & models::Isolated);
      return {};
    case Primitive::Threads:
      return Executor->Threads;
    case Primitive::Serve:
      if (!IsOn(Executor))
        Executor->Consumers.push_back(
            {event(), &Self, &site(), {{}, nullptr, Now}, true});
      [[fallthrough]];
    default: {
      Wait Made{event()};
      Made.What = Wait::Drains;
      Made.Drained = Executor;
      Made.Route = Pointer.From;
      recordWait(std::move(Made));
      return {};
    }
    }
  });
}

} // namespace pooltidy
