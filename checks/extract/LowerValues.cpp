//===- LowerValues.cpp - Expressions that give a scalar or an address -----===//
//
// Names, conversions and operators. Constants are folded from the leaves up,
// so Clang's evaluator only sees expressions that it can evaluate.
//
//===----------------------------------------------------------------------===//

#include "extract/Lowering.h"

using namespace clang;

namespace pooltidy::extraction {

static bool isInteger(Operand Value) { return Value.What == Operand::Integer; }

Operand Lowering::value(const Expr *E) {
  const llvm::SaveAndRestore Deeper(Depth, Depth + 1);
  if (!E || Depth > MaxDepth || E->isValueDependent() || E->containsErrors())
    return compute(Op::Opaque, E ? E->getExprLoc() : SourceLocation());
  if (auto Known = Computed.find(E); Known != Computed.end())
    return Known->second;
  if (E->isPRValue() && isObject(E->getType()) && !isa<FullExpr>(E))
    return temporary(E, SD_FullExpression);
  const Operand Result = evaluate(E);
  if (Result.What == Operand::None && !E->getType()->isVoidType())
    return compute(Op::Opaque, E->getExprLoc());
  return Result;
}

std::optional<Operand> Lowering::constant(const Expr *E) {
  Expr::EvalResult Result;
  if (!E || E->isValueDependent() || !E->isPRValue() ||
      !E->getType()->isIntegralOrEnumerationType() ||
      !E->EvaluateAsInt(Result, Context))
    return std::nullopt;
  return integer(Result.Val.getInt());
}

Operand Lowering::opaque(const Expr *E) {
  SmallVector<Operand> Inputs;
  for (const Stmt *Child : E->children())
    if (const auto *Input = dyn_cast_or_null<Expr>(Child))
      Inputs.push_back(value(Input));
  return compute(Op::Opaque, E->getExprLoc(), Inputs);
}

Operand Lowering::evaluate(const Expr *E) {
  if (const auto *Cast = dyn_cast<CastExpr>(E))
    return conversion(Cast);
  if (const auto *Call = dyn_cast<CallExpr>(E))
    return call(Call, {});
  if (const auto *Binary = dyn_cast<BinaryOperator>(E))
    return binary(Binary);
  if (const auto *Choice = dyn_cast<AbstractConditionalOperator>(E)) {
    const Operand Result = newRegister();
    choose(Choice, [&](const Expr *Arm) {
      if (const Operand Value = value(Arm); Value.What != Operand::None)
        copy(Result, Value, Arm->getExprLoc());
    });
    return E->getType()->isVoidType() ? Operand() : Result;
  }
  if (const Expr *Inner = E->IgnoreParens(); Inner != E)
    return value(Inner);

  switch (E->getStmtClass()) {
  case Stmt::DeclRefExprClass:
    return named(cast<DeclRefExpr>(E)->getDecl(), E);
  case Stmt::MemberExprClass: {
    const auto *Member = cast<MemberExpr>(E);
    const Operand Object = value(Member->getBase());
    const auto *Field = dyn_cast<FieldDecl>(Member->getMemberDecl());
    if (!Field)
      return named(Member->getMemberDecl(), E);
    const SourceLocation Loc = E->getExprLoc();
    const Operand Place =
        referent(fieldPlace(Object, Field, Loc), Field->getType(), Loc);
    return E->isPRValue() ? compute(Op::Load, Loc, Place) : Place;
  }
  case Stmt::CXXThisExprClass:
    return thisPointer(E->getExprLoc());
  case Stmt::UnaryOperatorClass:
    return unary(cast<UnaryOperator>(E));
  case Stmt::ArraySubscriptExprClass: {
    const auto *Subscript = cast<ArraySubscriptExpr>(E);
    return compute(Op::Element, E->getExprLoc(),
                   {value(Subscript->getBase()), value(Subscript->getIdx())});
  }
  case Stmt::StringLiteralClass:
    return {Operand::String,
            int32_t(Unit.intern(cast<StringLiteral>(E)->getBytes()))};
  case Stmt::PredefinedExprClass:
    return value(cast<PredefinedExpr>(E)->getFunctionName());
  case Stmt::CXXNullPtrLiteralExprClass:
  case Stmt::GNUNullExprClass:
  case Stmt::CXXScalarValueInitExprClass:
  case Stmt::ImplicitValueInitExprClass:
    return number(0);
  case Stmt::ExprWithCleanupsClass: {
    Operand Result;
    scope(E->getSourceRange(),
          [&] { Result = value(cast<FullExpr>(E)->getSubExpr()); });
    return Result;
  }
  case Stmt::ConstantExprClass:
    if (const std::optional<Operand> Folded = constant(E))
      return *Folded;
    return value(cast<ConstantExpr>(E)->getSubExpr());
  case Stmt::MaterializeTemporaryExprClass: {
    const auto *Temporary = cast<MaterializeTemporaryExpr>(E);
    return temporary(Temporary->getSubExpr(), Temporary->getStorageDuration());
  }
  case Stmt::CompoundLiteralExprClass: {
    const Expr *Init = cast<CompoundLiteralExpr>(E)->getInitializer();
    return E->isPRValue() ? value(Init) : temporary(Init, SD_FullExpression);
  }
  case Stmt::CXXDefaultArgExprClass: {
    // The copy says where the default is written.
    const Expr *Written = cast<CXXDefaultArgExpr>(E)->getExpr();
    const Operand Value = value(Written);
    return isInteger(Value) ? compute(Op::Copy, Written->getExprLoc(), Value)
                            : Value;
  }
  case Stmt::CXXDefaultInitExprClass: {
    const llvm::SaveAndRestore This(DefaultsThis, Aggregate);
    return value(cast<CXXDefaultInitExpr>(E)->getExpr());
  }
  case Stmt::SubstNonTypeTemplateParmExprClass:
    return value(cast<SubstNonTypeTemplateParmExpr>(E)->getReplacement());
  case Stmt::CXXRewrittenBinaryOperatorClass:
    return value(cast<CXXRewrittenBinaryOperator>(E)->getSemanticForm());
  case Stmt::OpaqueValueExprClass:
    return value(cast<OpaqueValueExpr>(E)->getSourceExpr());
  case Stmt::InitListExprClass: {
    const auto *List = cast<InitListExpr>(E);
    if (List->getNumInits() > 1)
      return opaque(E);
    return List->getNumInits() ? value(List->getInit(0)) : number(0);
  }
  case Stmt::StmtExprClass: {
    Operand Result;
    statementExpression(cast<StmtExpr>(E),
                        [&](const Expr *Last) { Result = value(Last); });
    return Result;
  }
  case Stmt::CXXNewExprClass:
    return newExpression(cast<CXXNewExpr>(E));
  case Stmt::CXXDeleteExprClass: {
    const auto *Delete = cast<CXXDeleteExpr>(E);
    QualType T = Delete->getDestroyedType();
    if (Delete->isArrayForm() && !T.isNull())
      T = Context.getIncompleteArrayType(T, ArraySizeModifier::Normal, 0);
    emit(Op::Destroy, E->getExprLoc(), value(Delete->getArgument()),
         Table.completeType(T));
    return {};
  }
  case Stmt::CXXThrowExprClass:
    if (const Expr *Thrown = cast<CXXThrowExpr>(E)->getSubExpr()) {
      const Operand Exception = value(Thrown);
      emit(Op::Throw, E->getExprLoc(), Exception,
           Table.completeType(Thrown->getType()));
    } else {
      emit(Op::Throw, E->getExprLoc());
    }
    return {};
  case Stmt::CoawaitExprClass:
  case Stmt::CoyieldExprClass:
    return compute(Op::Opaque, E->getExprLoc(),
                   value(cast<CoroutineSuspendExpr>(E)->getOperand()));
  case Stmt::AtomicExprClass: {
    const auto *Atomic = cast<AtomicExpr>(E);
    // The operands are stored as the pointer, the order, then the values.
    SmallVector<const Expr *> Inputs{Atomic->getPtr()};
    if (Atomic->getNumSubExprs() > 2)
      Inputs.push_back(Atomic->getVal1());
    return atomic(Atomic->getOpAsString(), E, Inputs);
  }
  // These do not evaluate what is inside them.
  case Stmt::UnaryExprOrTypeTraitExprClass:
  case Stmt::CXXNoexceptExprClass:
  case Stmt::CXXTypeidExprClass:
  case Stmt::OffsetOfExprClass:
    return constant(E).value_or(Operand());
  default:
    if (E->children().empty())
      return constant(E).value_or(Operand());
    return opaque(E);
  }
}

Operand Lowering::fieldPlace(Operand Object, const FieldDecl *Field,
                             SourceLocation Loc) {
  return compute(Op::Field, Loc, Object, Table.field(Field));
}

Operand Lowering::referent(Operand Place, QualType T, SourceLocation Loc) {
  return T->isReferenceType() ? compute(Op::Load, Loc, Place) : Place;
}

Operand Lowering::thisPointer(SourceLocation Loc) {
  if (DefaultsThis.What != Operand::None)
    return DefaultsThis;
  const Operand This = inRegister(facts::Function::This);
  if (!CapturedThis)
    return This;
  const Operand Place = fieldPlace(This, CapturedThis, Loc);
  return isObject(CapturedThis->getType()) ? Place
                                           : compute(Op::Load, Loc, Place);
}

Operand Lowering::named(const ValueDecl *D, const Expr *Use) {
  const SourceLocation Loc = Use->getExprLoc();
  if (D->isInvalidDecl())
    return {};
  if (auto Known = Places.find(D); Known != Places.end())
    return Known->second;
  if (const FieldDecl *Capture = Captures.lookup(D))
    return referent(fieldPlace(inRegister(facts::Function::This), Capture, Loc),
                    Capture->getType(), Loc);
  if (const auto *Function = dyn_cast<FunctionDecl>(D))
    return {Operand::Function, int32_t(Table.callee(Function))};
  if (const auto *Enumerator = dyn_cast<EnumConstantDecl>(D))
    return integer(Enumerator->getInitVal());
  if (const auto *Binding = dyn_cast<BindingDecl>(D))
    return value(Binding->getBinding());
  const auto *Variable = dyn_cast<VarDecl>(D);
  if (!Variable)
    return {};
  if (Variable->hasGlobalStorage())
    return referent({Operand::Global, int32_t(Table.global(Variable))},
                    Variable->getType(), Loc);
  // A lambda may read its function's constants without capturing them.
  if (!Variable->isUsableInConstantExpressions(Context))
    return {};
  return Variable->getType()->isReferenceType()
             ? value(Variable->getInit())
             : temporary(Variable->getInit(), SD_FullExpression);
}

Operand Lowering::isNonZero(Operand Value, SourceLocation Loc) {
  if (isInteger(Value))
    return number(Value.Value != 0);
  return compute(Op::Not, Loc, compute(Op::Equal, Loc, {Value, number(0)}));
}

static bool namesConstant(const Expr *E, const ASTContext &Context) {
  const auto *Variable = dyn_cast_or_null<VarDecl>(
      isa<DeclRefExpr, MemberExpr>(E) ? E->getReferencedDeclOfCallee()
                                      : nullptr);
  return Variable && Variable->isUsableInConstantExpressions(Context);
}

Operand Lowering::conversion(const CastExpr *Cast) {
  const Expr *Inner = Cast->getSubExpr();
  const SourceLocation Loc = Cast->getExprLoc();
  if (Cast->getCastKind() == CK_LValueToRValue &&
      namesConstant(Inner->IgnoreParens(), Context))
    if (const std::optional<Operand> Folded = constant(Cast))
      return *Folded;

  const Operand Value = value(Inner);
  switch (Cast->getCastKind()) {
  case CK_LValueToRValue:
  case CK_LValueToRValueBitCast:
    return compute(Op::Load, Loc, Value);
  case CK_ToVoid:
    return {};
  case CK_NullToPointer:
  case CK_NullToMemberPointer:
    return number(0);
  case CK_IntegralToBoolean:
  case CK_PointerToBoolean:
  case CK_MemberPointerToBoolean:
    return Inner->isKnownToHaveBooleanValue() ? Value : isNonZero(Value, Loc);
  case CK_IntegralCast:
    return isInteger(Value) ? constant(Cast).value_or(Value) : Value;
  case CK_IntegralToFloating:
  case CK_FloatingToIntegral:
  case CK_FloatingToBoolean:
    return compute(Op::Opaque, Loc, Value);
  case CK_Dynamic: {
    if (Cast->isGLValue())
      return Value;
    const Operand Result = newRegister();
    branch(
        compute(Op::Opaque, Loc), Loc, [&] { copy(Result, Value, Loc); },
        [&] { copy(Result, number(0), Loc); });
    return Result;
  }
  default:
    return Value;
  }
}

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
    return compute(Op::Subtract, Loc, {number(0), Value});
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
    return advance(E, Place,
                   Code == Op::Add ? Right
                                   : compute(Code, Loc, {number(0), Right}),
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

  switch (E->getOpcode()) {
  case BO_Comma:
    return Right;
  case BO_EQ:
    return compute(Op::Equal, Loc, {Left, Right});
  case BO_NE:
    return compute(Op::Not, Loc, compute(Op::Equal, Loc, {Left, Right}));
  case BO_LT:
    return compute(Op::Less, Loc, {Left, Right});
  case BO_GT:
    return compute(Op::Less, Loc, {Right, Left});
  case BO_LE:
    return compute(Op::LessEqual, Loc, {Left, Right});
  case BO_GE:
    return compute(Op::LessEqual, Loc, {Right, Left});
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
    Right = compute(Code, Loc, {number(0), Right});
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

void Lowering::statementExpression(
    const StmtExpr *E, llvm::function_ref<void(const Expr *)> Last) {
  scope(E->getSourceRange(), [&] {
    for (const Stmt *S : E->getSubStmt()->body())
      if (S == E->getSubStmt()->body_back() && isa<Expr>(S))
        Last(cast<Expr>(S));
      else
        statement(S);
  });
}

} // namespace pooltidy::extraction
