//===- Primitives.cpp - What models are made of ---------------------------===//
//
// Carries out the entries of models/Primitives.def for values and objects.
//
//===----------------------------------------------------------------------===//

#include "interpret/Evaluator.h"
#include "survey/Regions.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace llvm;
using pooltidy::facts::Passing;
using pooltidy::models::Primitive;

namespace pooltidy::interpret {

/// The place of one of the modelled call's arguments.
Value Primitives::argument(size_t Position) {
  if (Position >= F->Arguments.size())
    return {Make.unknown()};
  const Argument &Given = F->Arguments[Position];
  if (Given.How == Passing::Value) {
    Cell &Spilled = W.object(F->Entry, Key::position(Position), Given.Of,
                             Object::Automatic);
    Spilled.Root->Birth = UINT32_MAX;
    Spilled.Root->Maker = &Self;
    E.Memory.setOwnValue(Spilled, Given.Given, Now);
    return address(Spilled);
  }
  if (Cell *Place = E.Memory.onlyTarget(Given.Given); Place && !Place->Holds)
    W.setType(*Place, Given.Of);
  return Given.Given;
}

/// Whether \p Place is an rvalue argument, or the result of an invoke.
bool Primitives::isMovable(Value Place) {
  for (const Argument &Given : F->Arguments)
    if (Given.Given.Known == Place.Known)
      return Given.How == Passing::RValueReference ||
             Given.How == Passing::Object;
  const Cell *Source = E.Memory.onlyTarget(Place);
  return Source && !Source->Parent && Source->Root->Kind == Object::Automatic &&
         Source->Root->Name.empty() && Source->Root->Birth > F->Began;
}

/// Copies some of a model's arguments to the heap, to be called later.
Cell &Primitives::pack(size_t First, size_t Count) {
  Cell &Pack = E.Variables.allocate(F->At, nullptr, Object::Heap);
  Pack.Root->Arity = 0;
  for (size_t At = First; At < F->Arguments.size() && At - First < Count;
       ++At) {
    const Value Given = argument(At);
    E.Objects.construct(address(W.child(Pack, Pack.Root->Arity++)), Given,
                        isMovable(Given));
  }
  return Pack;
}

/// Makes the object that the modelled call builds from its last arguments, for
/// \p Holder to keep.
Value Primitives::construction(Value Holder) {
  Function *Forwarded =
      F->Called ? F->Called->Home->function(F->Called->Declared->Forwarded)
                : nullptr;
  const size_t Count = F->Arguments.size();
  if (Forwarded && Forwarded->Declared->Parameters.Size <= Count) {
    const Value Made =
        address(E.Variables.allocate(F->At, Forwarded->owner(), Object::Heap));
    const SmallVector<Argument, 4> Given(
        ArrayRef(F->Arguments).take_back(Forwarded->Declared->Parameters.Size));
    E.Calls.call(*Forwarded, {}, Made, Given);
    return Made;
  }
  const Type *Keeper = E.Memory.typeAt(Holder);
  Cell &Made = E.Variables.allocate(F->At, Keeper ? Keeper->element() : nullptr,
                                    Object::Heap);
  Made.Root->StartsAsZero = Made.Extent;
  if (Count && Made.Extent)
    Made.Extent = E.Memory.load(argument(0)).Known;
  else if (Count == 1)
    E.Objects.construct(address(Made), argument(0), isMovable(argument(0)));
  return address(Made);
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

Value Primitives::runPrimitive(const Instruction &Step) {
  const auto Used = Primitive(Step.Subject);

  const Value First =
      Step.Operands.Size ? E.Statements.operand(Step, 0) : Value{};
  auto TypeIs = [&](function_ref<bool(Type &)> Test) {
    Type *Of = E.Memory.typeAt(First);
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
        E.Memory.typeAt(First) != F->Result.Of) {
      E.Memory.store(Result,
                     E.Memory.load(First)); // Another handle to the same thing.
    } else if (F->Result.How == Passing::Object) {
      E.Objects.construct(Result, First, isMovable(First));
    } else if (const Value Returned = F->Result.How == Passing::Value
                                          ? E.Memory.load(First)
                                          : First;
               Now.IsLive) {
      Now.Registers[0] = Returned;
    }
    return {};
  case Primitive::ReturnValue:
    if (F->Result.How == Passing::Object)
      E.Memory.store(Result, First);
    else
      Now.Registers[0] =
          F->Result.How == Passing::Value
              ? First
              : E.Callables.placeOf({First, F->Result.Of}, &Step);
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
    return {Make.integer(E.Branches.condition(First) == Make.One)};
  case Primitive::ReadFrom:
    return {
        Make.integer(First.Known->is(Node::Shared) &&
                     First.Known->cell() ==
                         E.Memory.onlyTarget(E.Statements.operand(Step, 1)))};
  case Primitive::Is:
    return TypeIs([&](const Type &Of) {
      return Of.matches(E.Statements.operand(Step, 1).Known->text());
    });
  case Primitive::IsNumber:
    return TypeIs(
        [](const Type &Of) { return Of.is(facts::TypeKind::Scalar); });
  case Primitive::IsPointer:
    return TypeIs([](const Type &Of) {
      return Of.is(facts::TypeKind::Pointer) || Of.is(facts::TypeKind::Array);
    });
  case Primitive::IsCallable:
    return E.Memory.ownValueAt(First).Known->is(Node::Function) &&
                   !E.Memory.typeAt(First)
               ? Value{Make.One}
               : TypeIs([&](Type &Of) { return isCallable(&Of); });
  case Primitive::Extent: {
    const Cell *Array = E.Memory.onlyTarget(First);
    return {Array && Array->Extent ? Array->Extent : Make.Zero};
  }
  case Primitive::TemplateNumber: {
    const Type *Of = E.Memory.typeAt(First);
    return {Make.integer(Of ? Of->Facts->Count : 0)};
  }
  case Primitive::UrlNumber: {
    const auto Given =
        numberInQuery(First.Known, E.Statements.operand(Step, 1).Known);
    return Given ? Value{Make.integer(*Given), First.From}
                 : E.Statements.operand(Step, 2);
  }
  case Primitive::Unknown: {
    SmallVector<Term, 2> Sources;
    for (unsigned Position = 0; Position < Step.Operands.Size; ++Position)
      Sources.push_back(E.Statements.operand(Step, Position).Known);
    return {Sources.empty()
                ? unknown()
                : Make.symbol(Node::Derived, F->Code, Node::Computed, Sources,
                              &Step - F->Code->instructions().data())};
  }
  case Primitive::Unmodelled:
    return F->Called ? E.Ask.skip(*F->Called, Result,
                                  Now.Registers[facts::Function::This],
                                  to_vector<4>(F->Arguments))
                     : Value{unknown()};
  case Primitive::Cores:
    return {Make.Cores};
  case Primitive::Appended:
    return {Make.symbol(Node::Appended, nullptr, Node::Computed,
                        {First.Known, E.Statements.operand(Step, 1).Known}),
            First.From};
  case Primitive::Use:
  case Primitive::Consult:
    for (const Referent Each : E.Memory.targets(First))
      E.Tell.usesObject(*Each.Place);
    return {};
  default:
    return runObjectPrimitive(Used, Step, First);
  }
}

Value Primitives::runObjectPrimitive(Primitive Used, const Instruction &Step,
                                     Value First) {
  const Value Second =
      Step.Operands.Size > 1 ? E.Statements.operand(Step, 1) : Value{};
  auto Rest = [&](unsigned From) {
    SmallVector<Argument, 4> Given;
    for (; From < Step.Operands.Size; ++From)
      Given.push_back({E.Statements.operand(Step, From),
                       E.Memory.typeAt(E.Statements.operand(Step, From)),
                       Passing::Reference});
    return Given;
  };
  auto OnEach = [&](function_ref<void(Cell &)> Do) {
    return E.Memory.fork(First, [&](Cell &Place, Value) {
      Do(Place);
      return Value{Make.Zero};
    });
  };
  switch (Used) {
  case Primitive::New: {
    Cell &Made = E.Variables.allocate(&Step, nullptr, Object::Heap);
    Made.Root->StartsAsZero = true;
    return address(Made);
  }
  case Primitive::Make:
    return construction(First);
  case Primitive::TemplateArgument: {
    const Type *Of = E.Memory.typeAt(First);
    const auto All = Of ? Of->arguments() : SmallVector<Type *, 2>();
    const auto Position = size_t(Second.Known->Number);
    return address(E.Variables.allocate(
        &Step, Position < All.size() ? All[Position] : nullptr, Object::Heap));
  }
  case Primitive::Alternative: {
    const Type *Variant = E.Memory.typeAt(First);
    Type *Wanted = F->Result.Of && F->Result.How == Passing::Value
                       ? F->Result.Of->element()
                       : F->Result.Of;
    return E.Memory.fork(
        E.Memory.load(First), [&](Cell &Content, Value Pointer) {
          // What was converted on its way in could have become any alternative.
          return Content.Holds == Wanted ? Pointer
                 : Variant && is_contained(Variant->arguments(), Content.Holds)
                     ? Value{Make.Zero}
                     : Value{unknown()};
        });
  }
  case Primitive::Member:
    return E.Memory.gather(E.Memory.targets(First), [&](Cell &Whole) {
      auto Parts = make_filter_range(Whole.Children, [&](const Cell *Part) {
        return Part->Holds && Part->Holds == F->Result.Of;
      });
      return hasSingleElement(Parts) ? address(**Parts.begin(), First.From)
                                     : Value{unknown()};
    });
  case Primitive::Clone:
    return E.Objects.clone(First, &Step, isMovable(First));
  case Primitive::Construct:
  case Primitive::Move:
    E.Objects.construct(First, Second,
                        Used == Primitive::Move || isMovable(Second));
    return {};
  case Primitive::Swap:
    return OnEach([&](Cell &Left) {
      E.Memory.fork(Second, [&](Cell &Right, Value) {
        E.Objects.swapCells(Left, Right);
        return Value{};
      });
    });
  case Primitive::Destroy:
    E.Objects.destroy(First, nullptr);
    return {};
  case Primitive::Zero:
    if (Cell *Place = E.Memory.onlyTarget(First);
        Place && hasOwnFields(Place->Holds))
      E.Objects.zero(First, Place->Holds);
    return {};
  case Primitive::Pack:
    return address(
        pack(First.Known->Number, Second ? Second.Known->Number : UINT8_MAX));
  case Primitive::Invoke:
    return E.Callables.invoke(First, Rest(1));
  case Primitive::Forward:
    return E.Callables.invoke(
        First,
        SmallVector<Argument, 4>(
            ArrayRef(F->Arguments)
                .drop_front(std::min<size_t>(
                    F->Arguments.size(), Second ? Second.Known->Number : 0))));
  case Primitive::Apply:
    return E.Memory.fork(Second, [&](Cell &Pack, Value) {
      SmallVector<Argument, 4> Given;
      for (unsigned Position = 0; Position < Pack.Root->Arity; ++Position) {
        Cell &Held = W.child(Pack, Position);
        Given.push_back({address(Held), Held.Holds, Passing::Reference});
      }
      return E.Callables.invoke(First, Given);
    });
  case Primitive::CallMethod:
    if (E.Ask.isRunElsewhere(First, false))
      return {Make.unknown()};
    return E.Memory.fork(First, [&](Cell &Receiver, Value This) {
      const StringRef Name = Second.Known->text();
      Function *Method =
          !Receiver.Holds
              ? nullptr
              : Receiver.Holds->overrider([&](const Function &Each) {
                  return lastComponent(Each.Name) == Name;
                });
      return Method ? E.Callables.adaptAndCall(*Method, This, Rest(2))
                    : Value{unknown()};
    });
  case Primitive::Catching: {
    const size_t FirstJump = F->Jumps.size();
    const SaveAndRestore Catches(E.OpenTries, E.OpenTries + 1);
    E.Statements.runChildren(Step);
    E.Branches.land(FirstJump, [](const Jump &Pending) {
      return Pending.What == Jump::Throw;
    });
    return {};
  }
  case Primitive::Append:
  case Primitive::Prepend:
    return OnEach([&](Cell &Container) {
      E.Containers.insert(Container, Second,
                          Used == Primitive::Append ? Cell::PushedBack
                                                    : Cell::PushedFront);
    });
  case Primitive::Fill:
    return OnEach(
        [&](Cell &Container) { E.Containers.fill(Container, Second); });
  case Primitive::Element:
    if (Second)
      E.use(Second);
    return E.Containers.element(First, Second);
  case Primitive::Front:
  case Primitive::Back:
    return E.Containers.element(First, {Make.Zero}, Used == Primitive::Back);
  case Primitive::PopFront:
    return OnEach([&](Cell &Container) {
      E.Containers.remove(Container, Cell::PoppedFront);
    });
  case Primitive::PopBack:
    return OnEach([&](Cell &Container) {
      E.Containers.remove(Container, Cell::PoppedBack);
    });
  case Primitive::Erase:
    if (Second)
      return OnEach([&](Cell &Container) {
        E.Containers.removeKey(Container, First, Second);
      });
    return OnEach([&](Cell &Container) {
      E.Containers.remove(Container, Cell::Emptied);
    });
  case Primitive::Clear:
    return OnEach([&](Cell &Container) { E.Containers.clear(Container); });
  case Primitive::Find:
  case Primitive::Entry:
    return E.Memory.fork(First, [&](Cell &Container, Value Map) {
      return E.Containers.lookUp(
          Container, Map, Second, Used == Primitive::Entry,
          Step.Operands.Size > 2 ? E.Statements.operand(Step, 2) : Value{});
    });
  case Primitive::Repeat:
    E.Loops.repeat(First, {}, [&] { E.Statements.runChildren(Step); });
    return {};
  default:
    return E.Ask.perform(Used, Step);
  }
}

} // namespace pooltidy::interpret
