//===- Emitter.h - Appends one function's instructions ----------*- C++ -*-===//
//
// Keeps the pre-order layout right: each subtree's size, and the numbering of
// registers, locals and labels.
//
//===----------------------------------------------------------------------===//

#ifndef POOLTIDY_EXTRACT_EMITTER_H
#define POOLTIDY_EXTRACT_EMITTER_H

#include "extract/Symbols.h"
#include "llvm/Support/SaveAndRestore.h"

namespace pooltidy::extraction {

using facts::Instruction;
using facts::Op;
using facts::Operand;
using Operands = llvm::ArrayRef<Operand>;
using Steps = llvm::function_ref<void()>;

inline Operand number(int32_t Value) { return {Operand::Integer, Value}; }
inline Operand inRegister(Index Register) {
  return {Operand::Register, int32_t(Register)};
}
inline Operand self() { return inRegister(facts::Function::This); }
inline bool isInteger(Operand Value) { return Value.What == Operand::Integer; }

class Emitter {
protected:
  explicit Emitter(Symbols &Table)
      : Table(Table), Unit(Table.Unit), Context(Table.Context),
        FirstLocal(Unit.Locals.size()),
        FirstInstruction(Unit.Instructions.size()) {}

  /// Appends an instruction and gives its position.
  size_t emit(Op Code, clang::SourceLocation Loc, Operands Inputs = {},
              Index Subject = 0, uint8_t Flags = 0) {
    if (Code == Op::Call || Code == Op::CallPointer)
      Table.addMacroCalls(Loc);
    Unit.Instructions.push_back(
        {.Code = Code,
         .Flags = Flags,
         .Subject = Subject,
         .Operands = facts::UnitBuilder::append(Unit.Operands, Inputs),
         .Loc = Table.location(Loc)});
    return Unit.Instructions.size() - 1;
  }

  Operand newRegister() { return inRegister(Registers++); }

  /// Gives the instruction at \p Position a register for its result.
  Operand resultOf(size_t Position) {
    Unit.Instructions[Position].Result = Registers;
    return newRegister();
  }

  Operand compute(Op Code, clang::SourceLocation Loc, Operands Inputs = {},
                  Index Subject = 0, uint8_t Flags = 0) {
    return resultOf(emit(Code, Loc, Inputs, Subject, Flags));
  }

  void copy(Operand Register, Operand Value, clang::SourceLocation Loc) {
    const size_t Position = emit(Op::Copy, Loc, Value);
    Unit.Instructions[Position].Result = Register.Value;
  }

  Operand negate(Operand Value, clang::SourceLocation Loc) {
    return compute(Op::Subtract, Loc, {number(0), Value});
  }

  Operand differ(Operand Left, Operand Right, clang::SourceLocation Loc) {
    return compute(Op::Not, Loc, compute(Op::Equal, Loc, {Left, Right}));
  }

  void storeFirst(Operand Place, Operand Value, clang::SourceLocation Loc) {
    emit(Op::Store, Loc, {Place, Value}, 0, Instruction::Initialise);
  }

  void zero(Operand Place, clang::QualType T, clang::SourceLocation Loc) {
    emit(Op::Zero, Loc, Place, Table.completeType(T));
  }

  Operand globalPlace(const clang::VarDecl *Variable) {
    return {Operand::Global, int32_t(Table.global(Variable))};
  }

  /// Makes what \p Children emits the children of \p Parent, just emitted.
  void nest(size_t Parent, Steps Children) {
    Children();
    Unit.Instructions[Parent].Size = Unit.Instructions.size() - Parent;
  }

  void block(Steps Children) { nest(emit(Op::Block, {}), Children); }

  void branch(Operand Condition, clang::SourceLocation Loc, Steps Then,
              Steps Otherwise) {
    nest(emit(Op::If, Loc, Condition), [&] {
      block(Then);
      block(Otherwise);
    });
  }

  /// A Scope, which is left out if there is nothing for it to clean up.
  void scope(clang::SourceRange Extent, Steps Children) {
    const llvm::SaveAndRestore End(ScopeEnd, Extent.getEnd());
    const llvm::SaveAndRestore Needed(ScopeHasCleanup, false);
    const size_t Position = emit(Op::Scope, Extent.getBegin());
    nest(Position, Children);
    if (!ScopeHasCleanup && Position != FirstInstruction)
      Unit.Instructions.erase(Unit.Instructions.begin() + Position);
  }

  /// Has the innermost scope destroy an object, if that does anything.
  void cleanup(Operand Place, clang::QualType T, uint8_t Flags = 0) {
    if (!T.isDestructedType())
      return;
    ScopeHasCleanup = true;
    emit(Op::Cleanup, ScopeEnd, Place, Table.completeType(T), Flags);
  }

  Operand newLocal(llvm::StringRef Name, clang::QualType T,
                   clang::SourceLocation Loc) {
    return newLocal(Name, Table.completeType(T), Loc);
  }

  Operand newLocal(llvm::StringRef Name, Index Type,
                   clang::SourceLocation Loc) {
    Unit.Locals.push_back({Unit.intern(Name), Type, Table.location(Loc)});
    return {Operand::Local, int32_t(Unit.Locals.size() - 1 - FirstLocal)};
  }

  /// Jumps to \p Label, which gets its number at the first jump.
  void jump(Index &Label, clang::SourceLocation Loc) {
    if (!Label)
      Label = ++Labels;
    emit(Op::Goto, Loc, {}, Label);
  }

  /// Places \p Label, if anything has jumped to it.
  void land(Index Label) {
    if (Label)
      emit(Op::Label, {}, {}, Label);
  }

  /// Records everything emitted as the body of \p Callee.
  void finish(Index Callee, clang::SourceLocation Loc) {
    Unit.Functions.push_back(
        {Callee,
         Registers,
         {FirstLocal, Index(Unit.Locals.size() - FirstLocal)},
         {FirstInstruction, Index(Unit.Instructions.size() - FirstInstruction)},
         Table.location(Loc)});
  }

  Symbols &Table;
  facts::UnitBuilder &Unit;
  clang::ASTContext &Context;

private:
  const Index FirstLocal, FirstInstruction;
  Index Registers = facts::Function::FirstArgument;
  Index Labels = 0;
  clang::SourceLocation ScopeEnd;
  bool ScopeHasCleanup = false;
};

} // namespace pooltidy::extraction

#endif // POOLTIDY_EXTRACT_EMITTER_H
