//===- Regions.cpp - Memory, as the survey divides it ---------------------===//

#include "survey/Regions.h"

using namespace llvm;
using pooltidy::facts::Instruction;
using pooltidy::facts::Op;
using pooltidy::facts::Operand;
using pooltidy::facts::Passing;

namespace pooltidy {

std::string nameOf(Region Place) {
  if (const auto *Member = dyn_cast<const FieldName *>(Place))
    return (lastComponent(Member->Owner) + "::" + Member->Name).str();
  if (const auto *Variable = dyn_cast<const Global *>(Place))
    return Variable->Name.str();
  const Type &Pointee = *cast<const Type *>(Place);
  return ("*" + (Pointee.Name.empty()
                     ? Pointee.Home->Facts.string(Pointee.Facts->Key)
                     : Pointee.Name))
      .str();
}

bool hasOwnFields(const Type *Of) {
  return Of && !Of->has(facts::Type::Sealed) &&
         (Of->is(facts::TypeKind::Record) || Of->is(facts::TypeKind::Closure));
}

bool isFlag(const Type *Of) {
  return Of && (Of->Name == "bool" ||
                (Of->has(facts::Type::Sealed) && Of->Name.contains("atomic")));
}

static Addresses::Place anyOfType(Type *Holds) {
  return {Holds ? Region(Holds) : nullptr, Holds};
}

/// What a value of \p Passed leads to, if it is an address.
static Addresses::Place behind(Parameter Passed) {
  if (Passed.How != Passing::Value)
    return anyOfType(Passed.Of);
  return anyOfType(Passed.Of ? Passed.Of->element() : nullptr);
}

Addresses::Addresses(const Function &Code)
    : Code(Code), Home(*Code.Home),
      Registers(std::max<size_t>(Code.Body->Registers,
                                 facts::Function::FirstArgument +
                                     Code.parameters().size())) {
  Registers[facts::Function::This] = anyOfType(Code.owner());
  Registers[facts::Function::This].IsOwn = true;
  Registers[facts::Function::This].At = {Base::Argument, facts::Function::This};
  Registers[facts::Function::ResultPlace].At = {Base::Local};
  for (auto [Position, Passed] : enumerate(Code.parameters())) {
    const facts::Index Register = facts::Function::FirstArgument + Position;
    Place &Given = Registers[Register];
    Given = behind(Passed);
    Given.At = {Base::Argument, Register};
    Given.IsArgument = true;
  }
  for (const Instruction &Step : Code.instructions()) {
    const ArrayRef<Operand> Operands = Step.Operands.of(Home.Facts.Operands);
    const Place First = Operands.empty() ? Place{} : (*this)[Operands[0]];
    Place &Result = Registers[Step.Result];
    switch (Step.Code) {
    case Op::Field: {
      const Field Member = Home.field(Step.Subject);
      Result = First;
      Result.Holds = Member.Holds;
      Result.At = {};
      if (!Member.Id->Owner.empty())
        Result = {.In = Member.Id,
                  .Holds = Member.Holds,
                  .IsOwn = First.IsOwn,
                  .At = {.What = Base::Member, .Field = Member.Id},
                  .Of = First.At};
      else if (hasOwnFields(First.Holds)) // A capture is the closure's alone.
        Result.In = nullptr;
      break;
    }
    case Op::Element:
    case Op::ListElement:
    case Op::ForEach:
      // An element of a buffer that a pointer leads to is in no region.
      Result = First;
      Result.At = {};
      if (First.Holds && !First.Holds->isScalar() && !hasOwnFields(First.Holds))
        Result.Holds = First.Holds->element();
      if (isa_and_present<const Type *>(First.In))
        Result.In = nullptr;
      break;
    case Op::Copy:
      (Result.In ? Others[int32_t(Step.Result)] : Result) = First;
      if (Result.At != First.At)
        Result.At = {};
      break;
    case Op::Load:
      Result = pointeeOf(Operands[0]);
      break;
    case Op::Store:
      if (Operands[0].What == Operand::Local)
        bind(Operands[0].Value, (*this)[Operands[1]]);
      break;
    case Op::Call:
      Result = resultOf(Step);
      break;
    default:
      break;
    }
  }
}

void Addresses::bind(int32_t Local, Place To) {
  const auto [Known, IsNew] = Aliases.try_emplace(Local, To);
  if (!IsNew && Known->second.At != To.At)
    To.At = {};
  Known->second = To;
}

Addresses::Place Addresses::operator[](Operand Given) const {
  if (Given.What == Operand::Register)
    return Registers[Given.Value];
  if (Given.What == Operand::Global) {
    const Global *Variable = Home.global(Given.Value);
    return {Variable, Variable->Home->type(Variable->Facts->Type)};
  }
  if (Given.What != Operand::Local)
    return {};
  Place Variable = anyOfType(
      Home.type(Code.Body->Locals.of(Home.Facts.Locals)[Given.Value].Type));
  Variable.IsLocal = true;
  Variable.At = {Base::Local};
  return Variable;
}

Addresses::Place Addresses::pointeeOf(Operand Pointer) const {
  if (const Place Bound = Pointer.What == Operand::Local
                              ? Aliases.lookup(Pointer.Value)
                              : Place{};
      Bound.In)
    return Bound;
  return behind({(*this)[Pointer].Holds, Passing::Value});
}

/// A container's accessors lead into the container; a smart pointer's do not.
Addresses::Place Addresses::resultOf(const Instruction &Call) const {
  const Function *Called = Home.function(Call.Subject);
  if (!Called || Called->result().How == Passing::None)
    return {};
  Place Found = behind(Called->result());
  const Place Object = (*this)[Call.Operands.of(Home.Facts.Operands)[1]];
  if (Called->is(facts::Callee::Sealed) && !Called->is(facts::Callee::Const) &&
      Object.In) {
    Type *Part = Found.Holds;
    Found = Object;
    Found.Holds = Part;
  }
  const bool IsOwned = Called->is(facts::Callee::Method) &&
                       (Called->Name.starts_with("std::unique_ptr::") ||
                        Called->Name.starts_with("std::__shared_ptr"));
  Found.At = {IsOwned ? Base::Heap : Base::Anywhere};
  return Found;
}

} // namespace pooltidy
