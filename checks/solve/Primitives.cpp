//===- Primitives.cpp - What models are made of ---------------------------===//
//
// Carries out the entries of models/Primitives.def for values and objects.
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
  const StringRef Text = Url->text();
  for (const StringRef Pair : split(Text.split('?').second, '&')) {
    auto [Key, Digits] = Pair.split('=');
    if (int64_t Number = 0; Key.equals_insensitive(Name->text()) &&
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
    return {Make.integer(F->Called && lastComponent(F->Called->Name) ==
                                          First.Known->text())};
  case Primitive::Within:
    for (const Frame *Outer = F->Caller; Outer; Outer = Outer->Caller)
      if (Outer->Code->IsModel && Outer->Code->Name == First.Known->text())
        return {Make.One};
    return {Make.Zero};
  case Primitive::Certainly:
    return {Make.integer(condition(First) == Make.One)};
  case Primitive::ReadFrom:
    return {Make.integer(First.Known->is(Node::Shared) &&
                         First.Known->cell() == onlyTarget(operand(Step, 1)))};
  case Primitive::Is:
    return TypeIs([&](const Type &Of) {
      return Of.derivesFrom(operand(Step, 1).Known->text());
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
  case Primitive::Zero:
    if (Cell *Place = onlyTarget(First); Place && hasOwnFields(Place->Holds))
      zero(First, Place->Holds);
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
      const StringRef Name = Second.Known->text();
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

} // namespace pooltidy
