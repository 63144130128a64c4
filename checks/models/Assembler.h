//===- Assembler.h - Appends a model's instructions -------------*- C++ -*-===//
//
// Keeps the pre-order layout right, and numbers the registers.
//
//===----------------------------------------------------------------------===//

#ifndef POOLTIDY_MODELS_ASSEMBLER_H
#define POOLTIDY_MODELS_ASSEMBLER_H

#include "facts/UnitBuilder.h"
#include "models/Primitives.h"

namespace pooltidy::models {

class Assembler {
protected:
  using Index = facts::Index;
  using Op = facts::Op;
  using Operand = facts::Operand;
  using Steps = llvm::function_ref<void()>;

  static Operand integer(int32_t Value) { return {Operand::Integer, Value}; }
  static Operand inRegister(Index Number) {
    return {Operand::Register, int32_t(Number)};
  }
  Operand newRegister() { return inRegister(Registers++); }

  Operand emit(Op Code, llvm::ArrayRef<Operand> Operands, Index Subject = 0,
               Operand Into = {}) {
    const Index Result = Into.What ? Into.Value : Registers++;
    Out.Instructions.push_back(
        {.Code = Code,
         .Result = Result,
         .Subject = Subject,
         .Operands = facts::UnitBuilder::append(Out.Operands, Operands)});
    return inRegister(Result);
  }

  Operand emit(Primitive Used, llvm::ArrayRef<Operand> Operands) {
    return emit(Op::Primitive, Operands, Index(Used));
  }

  /// Makes what \p Children emits the children of the last instruction.
  void adopt(Steps Children) {
    const size_t Parent = Out.Instructions.size() - 1;
    Children();
    Out.Instructions[Parent].Size = Out.Instructions.size() - Parent;
  }

  void nest(Op Code, llvm::ArrayRef<Operand> Operands, Steps Children) {
    emit(Code, Operands);
    adopt(Children);
  }

  void branch(Operand Test, Steps Then, Steps Otherwise) {
    nest(Op::If, {Test}, [&] {
      nest(Op::Block, {}, Then);
      nest(Op::Block, {}, Otherwise);
    });
  }

  /// A unit whose one function is all that was emitted.
  facts::Unit finish() {
    Out.Functions.push_back({.Registers = Registers,
                             .Instructions = {0, Out.Instructions[0].Size}});
    return std::move(Out).finish();
  }

  facts::UnitBuilder Out;

private:
  Index Registers = facts::Function::FirstArgument;
};

} // namespace pooltidy::models

#endif // POOLTIDY_MODELS_ASSEMBLER_H
