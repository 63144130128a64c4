//===- Modelled.cpp - What a call to a model may do -----------------------===//

#include "survey/Modelled.h"

using namespace llvm;
using pooltidy::facts::Instruction;
using pooltidy::facts::Op;
using pooltidy::facts::Operand;
using pooltidy::models::Primitive;

namespace pooltidy {

namespace {

bool isRareWait(const Instruction &Step, ArrayRef<Operand> Operands) {
  return Primitive(Step.Subject) == Primitive::Block && !Operands.empty() &&
         Operands[0].Value & models::Rare;
}

class ModelReader {
public:
  ModelReader(const Function &Model, const Function &Called)
      : Facts(Model.Home->Facts), Called(Called) {}

  /// Returns whether control can get past \p Step.
  bool read(const Instruction &Step, bool IsInLoop) {
    const ArrayRef<Operand> Operands = Step.Operands.of(Facts.Operands);
    if (Step.Code == Op::If) {
      const Instruction *Then = &Step + 1, *Otherwise = Then + Then->Size;
      if (const std::optional<int> Test = valueOf(Operands[0]))
        return read(*(*Test ? Then : Otherwise), IsInLoop);
      const bool GoesOn = read(*Then, IsInLoop);
      const bool OtherGoesOn = read(*Otherwise, IsInLoop);
      for (const Instruction &Inner : ArrayRef(&Step, Step.Size))
        Values.erase(Inner.Result);
      return GoesOn || OtherGoesOn;
    }
    note(Step, Operands, IsInLoop);
    for (const Instruction *Child = &Step + 1; Child < &Step + Step.Size;
         Child += Child->Size)
      if (!read(*Child, IsInLoop || Step.Code == Op::Loop))
        return Step.Code != Op::Block || HasJumps;
    return Step.Code != Op::Return;
  }

  ModelledCall Found;

private:
  std::optional<int> valueOf(Operand Given) const {
    if (Given.What == Operand::Integer)
      return Given.Value;
    const auto Known = Values.find(Given.Value);
    if (Given.What != Operand::Register || Known == Values.end())
      return std::nullopt;
    return Known->second;
  }

  std::optional<int> evaluate(const Instruction &Step,
                              ArrayRef<Operand> Operands) const {
    if (Step.Code == Op::Primitive && !Called.IsModel) {
      if (Primitive(Step.Subject) == Primitive::ArgumentCount)
        return int(Called.Declared->Parameters.Size);
      if (Primitive(Step.Subject) == Primitive::Calls)
        return lastComponent(Called.Name) == Facts.string(Operands[0].Value);
    }
    if (Operands.empty())
      return std::nullopt;
    const auto Left = valueOf(Operands.front()),
               Right = valueOf(Operands.back());
    if (!Left || !Right)
      return std::nullopt;
    switch (Step.Code) {
    case Op::Copy:
      return Left;
    case Op::Not:
      return !*Left;
    case Op::Equal:
      return Left == Right;
    case Op::Less:
      return Left < Right;
    case Op::LessEqual:
      return Left <= Right;
    default:
      return std::nullopt;
    }
  }

  void note(const Instruction &Step, ArrayRef<Operand> Operands,
            bool IsInLoop) {
    if (const std::optional<int> Value = evaluate(Step, Operands))
      Values[Step.Result] = *Value;
    else
      Values.erase(Step.Result);
    HasJumps |= Step.Code == Op::Goto;
    if (Step.Code == Op::Primitive && !isRareWait(Step, Operands)) {
      Found.Primitives.set(Step.Subject);
      Found.BlocksOnce |=
          Primitive(Step.Subject) == Primitive::Block && !IsInLoop;
    }
    if (Step.Code == Op::Update && Op(Step.Subject) == Op::Add)
      Raises = true;
    Found.Steps |= Step.Code == Op::Update ? Found.uses(Primitive::Block)
                                           : Raises && !Found.starts() &&
                                                 Found.uses(Primitive::Signal);
    const auto IsResult = [&] {
      return Operands[0].What == Operand::Register &&
             PartsOfResult.contains(Operands[0].Value);
    };
    // A count of shared owners is no part of the object.
    if (Step.Code == Op::Field &&
        (IsResult() ||
         Facts.string(Facts.Fields[Step.Subject].Name) == "owners"))
      PartsOfResult.insert(Step.Result);
    if (Step.Code == Op::Store || Step.Code == Op::Update)
      Found.Assigns |= !IsResult();
  }

  const facts::Unit &Facts;
  const Function &Called;
  SmallDenseMap<facts::Index, int, 16> Values;
  SmallDenseSet<facts::Index, 4> PartsOfResult{facts::Function::ResultPlace};
  bool HasJumps = false, Raises = false;
};

} // namespace

ModelledCall ModelledCalls::operator[](const Function &Called) const {
  const Function *Model = Called.IsModel ? &Called : Called.Model;
  if (!Model)
    return {};
  const auto [Entry, IsNew] = Known.try_emplace(&Called);
  if (IsNew) {
    ModelReader Reader(*Model, Called);
    Reader.read(Model->instructions().front(), /*IsInLoop=*/false);
    Entry->second = Reader.Found;
  }
  return Entry->second;
}

} // namespace pooltidy
