//===- LowerValues.cpp - Expressions that give a scalar or an address -----===//
//
// Picks the way to lower each kind of expression, and does names and
// conversions itself.
//
//===----------------------------------------------------------------------===//

#include "extract/Lowering.h"

using namespace clang;

namespace pooltidy::extraction {

Operand Lowering::value(const Expr *E) {
  const llvm::SaveAndRestore Deeper(Depth, Depth + 1);
  if (!E || isTooDeep() || E->isValueDependent() || E->containsErrors())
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
    return named(cast<DeclRefExpr>(E)->getDecl(), E->getExprLoc());
  case Stmt::MemberExprClass:
    return member(cast<MemberExpr>(E));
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
  case Stmt::CXXDeleteExprClass:
    deleteExpression(cast<CXXDeleteExpr>(E));
    return {};
  case Stmt::CXXThrowExprClass:
    throwExpression(cast<CXXThrowExpr>(E));
    return {};
  case Stmt::CoawaitExprClass:
  case Stmt::CoyieldExprClass: {
    const auto *Await = cast<CoroutineSuspendExpr>(E);
    return suspend(Await) ? value(Await->getResumeExpr())
                          : compute(Op::Opaque, E->getExprLoc(),
                                    value(Await->getOperand()));
  }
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

Operand Lowering::member(const MemberExpr *E) {
  const Operand Object = value(E->getBase());
  const auto *Field = dyn_cast<FieldDecl>(E->getMemberDecl());
  if (!Field)
    return named(E->getMemberDecl(), E->getExprLoc());
  const SourceLocation Loc = E->getExprLoc();
  const Operand Place =
      referent(fieldPlace(Object, Field, Loc), Field->getType(), Loc);
  return E->isPRValue() ? compute(Op::Load, Loc, Place) : Place;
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
  if (RegionThis.What != Operand::None)
    return RegionThis;
  if (!CapturedThis)
    return self();
  const Operand Place = fieldPlace(self(), CapturedThis, Loc);
  return isObject(CapturedThis->getType()) ? Place
                                           : compute(Op::Load, Loc, Place);
}

Operand Lowering::named(const ValueDecl *D, SourceLocation Loc) {
  if (D->isInvalidDecl())
    return {};
  if (auto Known = Places.find(D); Known != Places.end())
    return Known->second;
  if (const FieldDecl *Capture = Captures.lookup(D))
    return referent(fieldPlace(self(), Capture, Loc), Capture->getType(), Loc);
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
    return referent(globalPlace(Variable), Variable->getType(), Loc);
  // A lambda may read its function's constants without capturing them.
  if (!Variable->isUsableInConstantExpressions(Context))
    return {};
  return Variable->getType()->isReferenceType()
             ? value(Variable->getInit())
             : temporary(Variable->getInit(), SD_FullExpression);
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

  if (const std::optional<Operand> Array = allocatedArray(Cast))
    return *Array;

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
    if (Inner->isKnownToHaveBooleanValue())
      return Value;
    return isInteger(Value) ? number(Value.Value != 0)
                            : differ(Value, number(0), Loc);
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

void Lowering::throwExpression(const CXXThrowExpr *E) {
  if (const Expr *Thrown = E->getSubExpr()) {
    const Operand Exception = value(Thrown);
    emit(Op::Throw, E->getExprLoc(), Exception,
         Table.completeType(Thrown->getType()));
  } else {
    emit(Op::Throw, E->getExprLoc());
  }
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
