//===- LowerOperators.cpp - Built-in operators ----------------------------===//
//
// Constants are folded from the leaves up, so Clang's evaluator only sees
// expressions that it can evaluate.
//
//===----------------------------------------------------------------------===//

#include "extract/Lowering.h"

using namespace clang;

namespace pooltidy::extraction {

Operand Lowering::advance(const Expr *Whole, Operand Pointer, Operand Distance,
                          bool Postfix) {
  const SourceLocation Loc = Whole->getExprLoc();
  const Operand Old = compute(Op::Load, Loc, Pointer);
  const Operand New = compute(Op::Element, Loc, {Old, Distance});
  emit(Op::Store, Loc, {Pointer, New});
  if (Whole->isGLValue())
    return Pointer;
  return Postfix ? Old : New;
}

Operand Lowering::unary(const UnaryOperator *E) {
  const SourceLocation Loc = E->getExprLoc();
  const Operand Value = value(E->getSubExpr());
  if (E->isIncrementDecrementOp()) {
    if (E->getType()->isPointerType())
      return advance(E, Value, number(E->isIncrementOp() ? 1 : -1),
                     E->isPostfix());
    const Operand Result =
        compute(Op::Update, Loc, {Value, number(1)},
                Index(E->isIncrementOp() ? Op::Add : Op::Subtract),
                E->isPostfix() ? Instruction::Postfix : 0);
    return E->isGLValue() ? Value : Result;
  }
  if (isInteger(Value))
    if (const std::optional<Operand> Folded = constant(E))
      return *Folded;
  switch (E->getOpcode()) {
  case UO_AddrOf:
  case UO_Deref:
  case UO_Plus:
    return Value;
  case UO_LNot:
    return compute(Op::Not, Loc, Value);
  case UO_Minus:
    return negate(Value, Loc);
  default:
    return compute(Op::Opaque, Loc, Value);
  }
}

/// The operation for \p Kind; a shift by a constant changes \p Right to suit.
static Op arithmetic(BinaryOperatorKind Kind, Operand &Right) {
  switch (Kind) {
  case BO_Add:
    return Op::Add;
  case BO_Sub:
    return Op::Subtract;
  case BO_Mul:
    return Op::Multiply;
  case BO_Div:
    return Op::Divide;
  case BO_Rem:
    return Op::Remainder;
  case BO_Shl:
  case BO_Shr:
    if (!isInteger(Right) || Right.Value < 0 || Right.Value > 30)
      return Op::Opaque;
    Right.Value = 1 << Right.Value;
    return Kind == BO_Shl ? Op::Multiply : Op::Divide;
  default:
    return Op::Opaque;
  }
}

Operand Lowering::assignment(const BinaryOperator *E) {
  const SourceLocation Loc = E->getExprLoc();
  Operand Right = value(E->getRHS());
  const Operand Place = value(E->getLHS());
  if (E->getOpcode() == BO_Assign) {
    emit(Op::Store, Loc, {Place, Right});
    return E->isGLValue() ? Place : Right;
  }
  const Op Code = arithmetic(
      BinaryOperator::getOpForCompoundAssignment(E->getOpcode()), Right);
  if (E->getType()->isPointerType())
    return advance(E, Place, Code == Op::Add ? Right : negate(Right, Loc),
                   /*Postfix=*/false);
  const Operand Result = compute(Op::Update, Loc, {Place, Right}, Index(Code));
  return E->isGLValue() ? Place : Result;
}

Operand Lowering::logical(const BinaryOperator *E) {
  const SourceLocation Loc = E->getExprLoc();
  const bool Decisive = E->getOpcode() == BO_LOr;
  const Operand Left = value(E->getLHS());
  if (isInteger(Left))
    return bool(Left.Value) == Decisive ? number(Decisive) : value(E->getRHS());
  const Operand Result = newRegister();
  const auto Stop = [&] { copy(Result, number(Decisive), Loc); };
  const auto GoOn = [&] { copy(Result, value(E->getRHS()), Loc); };
  if (Decisive)
    branch(Left, Loc, Stop, GoOn);
  else
    branch(Left, Loc, GoOn, Stop);
  return Result;
}

Operand Lowering::binary(const BinaryOperator *E) {
  if (E->isAssignmentOp())
    return assignment(E);
  if (E->isLogicalOp())
    return logical(E);
  const SourceLocation Loc = E->getExprLoc();
  const Operand Left = value(E->getLHS());
  Operand Right = value(E->getRHS());
  if (isInteger(Left) && isInteger(Right))
    if (const std::optional<Operand> Folded = constant(E))
      return *Folded;

  const uint8_t Sign = E->getLHS()->getType()->isUnsignedIntegerType()
                           ? Instruction::Unsigned
                           : 0;
  switch (E->getOpcode()) {
  case BO_Comma:
    return Right;
  case BO_EQ:
    return compute(Op::Equal, Loc, {Left, Right});
  case BO_NE:
    return differ(Left, Right, Loc);
  case BO_LT:
    return compute(Op::Less, Loc, {Left, Right}, 0, Sign);
  case BO_GT:
    return compute(Op::Less, Loc, {Right, Left}, 0, Sign);
  case BO_LE:
    return compute(Op::LessEqual, Loc, {Left, Right}, 0, Sign);
  case BO_GE:
    return compute(Op::LessEqual, Loc, {Right, Left}, 0, Sign);
  default:
    break;
  }
  const Op Code = arithmetic(E->getOpcode(), Right);
  if (!E->isAdditiveOp() || !E->getType()->isPointerType())
    return compute(E->getLHS()->getType()->isIntegralOrEnumerationType()
                       ? Code
                       : Op::Opaque,
                   Loc, {Left, Right});
  if (E->getRHS()->getType()->isPointerType())
    return compute(Op::Element, Loc, {Right, Left});
  if (Code == Op::Subtract)
    Right = negate(Right, Loc);
  return compute(Op::Element, Loc, {Left, Right});
}

void Lowering::choose(const AbstractConditionalOperator *E,
                      llvm::function_ref<void(const Expr *)> Arm) {
  if (const auto *Elided = dyn_cast<BinaryConditionalOperator>(E)) {
    const Operand Common = value(Elided->getCommon());
    Computed[Elided->getOpaqueValue()] = Common;
  }
  const Operand Condition = value(E->getCond());
  if (isInteger(Condition))
    return Arm(Condition.Value ? E->getTrueExpr() : E->getFalseExpr());
  branch(
      Condition, E->getQuestionLoc(), [&] { Arm(E->getTrueExpr()); },
      [&] { Arm(E->getFalseExpr()); });
}

} // namespace pooltidy::extraction
