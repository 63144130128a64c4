//===- LowerObjects.cpp - Initialisation ----------------------------------===//
//
// An object is built directly in the place where it will live. Whoever makes
// that place also arranges its cleanup.
//
//===----------------------------------------------------------------------===//

#include "extract/Lowering.h"
#include "clang/Basic/Builtins.h"

using namespace clang;

namespace pooltidy::extraction {

void Lowering::initialise(Operand Place, QualType T, const Expr *Init) {
  if (isObject(T))
    return build(Place, Init);
  // A default member initialiser is reported where it is written.
  const auto *Default = dyn_cast<CXXDefaultInitExpr>(Init);
  storeFirst(Place, value(Init),
             (Default ? Default->getExpr() : Init)->getExprLoc());
}

Operand Lowering::temporary(const Expr *E, StorageDuration Lifetime) {
  const QualType T = E->getType();
  const SourceLocation Loc = E->getExprLoc();
  const bool IsLocal =
      Lifetime == SD_FullExpression || Lifetime == SD_Automatic;
  const Operand Place = IsLocal
                            ? newLocal("", T, Loc)
                            : compute(Op::New, Loc, {}, Table.completeType(T));
  initialise(Place, T, E);
  if (Lifetime == SD_FullExpression)
    cleanup(Place, T);
  else if (Lifetime == SD_Automatic)
    Extended.emplace_back(Place, T);
  return Place;
}

/// The expression that builds the same object as \p E, if there is one.
static const Expr *sameObject(const Expr *E) {
  if (const Expr *Inner = E->IgnoreParens(); Inner != E)
    return Inner;
  if (const auto *Bound = dyn_cast<CXXBindTemporaryExpr>(E))
    return Bound->getSubExpr();
  if (const auto *Constant = dyn_cast<ConstantExpr>(E))
    return Constant->getSubExpr();
  if (const auto *Cast = dyn_cast<CastExpr>(E))
    return isObject(Cast->getSubExpr()->getType()) ? Cast->getSubExpr()
                                                   : nullptr;
  if (const auto *Default = dyn_cast<CXXDefaultArgExpr>(E))
    return Default->getExpr();
  if (const auto *Literal = dyn_cast<CompoundLiteralExpr>(E))
    return Literal->getInitializer();
  if (const auto *Rewritten = dyn_cast<CXXRewrittenBinaryOperator>(E))
    return Rewritten->getSemanticForm();
  if (const auto *List = dyn_cast<InitListExpr>(E);
      List && (List->isTransparent() || List->isStringLiteralInit()))
    return List->getInit(0);
  // Before C++17 the copy that every compiler leaves out is in the AST.
  if (const auto *Copy = dyn_cast<CXXConstructExpr>(E);
      Copy && Copy->isElidable()) {
    const Expr *Source = Copy->getArg(0)->IgnoreParenImpCasts();
    if (Source->isPRValue() && Source->getType()->getAsCXXRecordDecl() ==
                                   E->getType()->getAsCXXRecordDecl())
      return Source;
  }
  return nullptr;
}

void Lowering::build(Operand Place, const Expr *E) {
  const llvm::SaveAndRestore Deeper(Depth, Depth + 1);
  const SourceLocation Loc = E->getExprLoc();
  const QualType T = E->getType();
  const auto CopyFrom = [&](Operand Source) {
    emit(Op::CopyObject, Loc, {Place, Source}, Table.completeType(T));
  };
  if (isTooDeep() || E->isValueDependent() || E->containsErrors())
    return CopyFrom(compute(Op::Opaque, Loc));
  if (isa<StringLiteral>(E)) {
    const Operand First = compute(Op::Element, Loc, {Place, number(0)});
    return storeFirst(First, evaluate(E), Loc);
  }
  if (Computed.contains(E) || (E->isGLValue() && !isa<FullExpr>(E)))
    return CopyFrom(value(E));
  if (const Expr *Inner = sameObject(E))
    return build(Place, Inner);

  const auto BuildHere = [&](const Expr *Inner) {
    if (Inner->getType()->isVoidType())
      value(Inner);
    else
      build(Place, Inner);
  };
  if (const auto *Construct = dyn_cast<CXXConstructExpr>(E)) {
    construct(Place, Construct);
  } else if (const auto *Call = dyn_cast<CallExpr>(E)) {
    call(Call, Place);
  } else if (const auto *Full = dyn_cast<ExprWithCleanups>(E)) {
    scope(E->getSourceRange(), [&] { build(Place, Full->getSubExpr()); });
  } else if (const auto *Lambda = dyn_cast<LambdaExpr>(E)) {
    Table.completeType(T);
    for (const auto [Field, Init] :
         llvm::zip(Lambda->getLambdaClass()->fields(), Lambda->capture_inits()))
      if (Init)
        initialise(fieldPlace(Place, Field, Loc), Field->getType(), Init);
  } else if (isa<InitListExpr, CXXParenListInitExpr>(E)) {
    if (T->isArrayType())
      elements(Place, T, E);
    else
      aggregate(Place, E);
  } else if (isa<ImplicitValueInitExpr, CXXScalarValueInitExpr>(E)) {
    zero(Place, T, Loc);
  } else if (const auto *Default = dyn_cast<CXXDefaultInitExpr>(E)) {
    const llvm::SaveAndRestore This(DefaultsThis, Aggregate);
    build(Place, Default->getExpr());
  } else if (const auto *List = dyn_cast<CXXStdInitializerListExpr>(E)) {
    storeFirst(Place, value(List->getSubExpr()), Loc);
  } else if (const auto *Choice = dyn_cast<AbstractConditionalOperator>(E)) {
    choose(Choice, BuildHere);
  } else if (const auto *Await = dyn_cast<CoroutineSuspendExpr>(E);
             Await && suspend(Await)) {
    build(Place, Await->getResumeExpr());
  } else if (const auto *Statements = dyn_cast<StmtExpr>(E)) {
    statementExpression(Statements, BuildHere);
  } else if (const auto *Inherited = dyn_cast<CXXInheritedCtorInitExpr>(E)) {
    SmallVector<Operand> Inputs{Operand(), Place};
    Inputs.append(Arguments);
    emit(Op::Call, Loc, Inputs, Table.callee(Inherited->getConstructor()));
  } else if (const auto *Loop = dyn_cast<ArrayInitLoopExpr>(E)) {
    CopyFrom(value(Loop->getCommonExpr()));
  } else if (const auto *Binary = dyn_cast<BinaryOperator>(E);
             Binary && Binary->isCommaOp()) {
    value(Binary->getLHS());
    build(Place, Binary->getRHS());
  } else if (Binary && Binary->isAssignmentOp()) {
    // Only C assigns structures without a call.
    const Operand Target = value(Binary->getLHS());
    build(Target, Binary->getRHS());
    CopyFrom(Target);
  } else {
    CopyFrom(isa<CoroutineSuspendExpr, MemberExpr>(E) ? evaluate(E)
                                                      : opaque(E));
  }
}

void Lowering::forEach(Operand Place, QualType T, SourceLocation Loc,
                       llvm::function_ref<void(Operand)> Body) {
  const size_t Loop = emit(Op::ForEach, Loc, Place, Table.completeType(T));
  const Operand Element = resultOf(Loop);
  nest(Loop, [&] { block([&] { Body(Element); }); });
}

namespace {
/// What braced and parenthesised lists have in common.
struct ListParts {
  explicit ListParts(const Expr *List) {
    if (const auto *Braced = dyn_cast<InitListExpr>(List))
      read(Braced, Braced->inits());
    else if (const auto *Round = dyn_cast<CXXParenListInitExpr>(List))
      read(Round, Round->getInitExprs());
  }

  void read(const auto *List, ArrayRef<Expr *> Written) {
    Inits = Written;
    Filler = List->getArrayFiller();
    UnionField = List->getInitializedFieldInUnion();
  }

  ArrayRef<Expr *> Inits;
  const Expr *Filler = nullptr;
  const FieldDecl *UnionField = nullptr;
};
} // namespace

void Lowering::aggregate(Operand Place, const Expr *List) {
  const ListParts Parts(List);
  const RecordDecl *Record = List->getType()->getAsRecordDecl();
  const llvm::SaveAndRestore Filling(Aggregate, Place);
  Table.completeType(List->getType());
  ArrayRef<Expr *> Rest = Parts.Inits;
  if (const auto *Class = dyn_cast<CXXRecordDecl>(Record))
    for (unsigned I = 0; I < Class->getNumBases() && !Rest.empty(); ++I) {
      build(Place, Rest.front());
      Rest = Rest.drop_front();
    }
  for (const FieldDecl *Field : Record->fields()) {
    if (Rest.empty() || Field->isUnnamedBitField() ||
        (Record->isUnion() && Field != Parts.UnionField))
      continue;
    const Expr *Init = Rest.front();
    Rest = Rest.drop_front();
    if (!Init)
      continue;
    if (!Field->getType()->isArrayType() || !Table.isSealed(Record))
      initialise(fieldPlace(Place, Field, List->getExprLoc()), Field->getType(),
                 Init);
    else if (isa<InitListExpr, CXXParenListInitExpr>(Init))
      elements(Place, List->getType(), Init);
    else
      zero(Place, List->getType(), List->getExprLoc());
  }
}

/// Whether \p Type is a number, or a plain array or structure of numbers.
static bool holdsOnlyNumbers(QualType Type) {
  Type = QualType(Type->getBaseElementTypeUnsafe(), 0);
  const CXXRecordDecl *Class = Type->getAsCXXRecordDecl();
  if (!Class)
    return Type->isArithmeticType();
  return Class->isAggregate() && Class->isCLike() &&
         llvm::all_of(Class->fields(), [](const FieldDecl *Field) {
           return holdsOnlyNumbers(Field->getType());
         });
}

void Lowering::unknownNumbers(Operand Place, QualType Type,
                              SourceLocation Loc) {
  if (const ArrayType *Array = Context.getAsArrayType(Type))
    forEach(Place, Type, Loc, [&](Operand Each) {
      unknownNumbers(Each, Array->getElementType(), Loc);
    });
  else if (const RecordDecl *Record = Type->getAsRecordDecl())
    for (const FieldDecl *Field : Record->fields())
      unknownNumbers(fieldPlace(Place, Field, Loc), Field->getType(), Loc);
  else
    storeFirst(Place, compute(Op::Opaque, Loc), Loc);
}

void Lowering::elements(Operand Place, QualType Holder, const Expr *List) {
  // Past these, a table of numbers is unknown and a filler is not repeated.
  constexpr size_t MaxNumbers = 64, MaxFilled = 16;
  const ListParts Parts(List);
  const SourceLocation Loc = List->getExprLoc();
  const ArrayType *Array = Context.getAsArrayType(List->getType());
  const QualType Element = Array->getElementType();
  const Index Type = Table.completeType(Holder);
  const auto Add = [&](size_t Position, const Expr *Init) {
    initialise(compute(Op::ListElement, Loc, {Place, number(Position)}, Type),
               Element, Init);
  };

  if (Parts.Inits.size() > MaxNumbers && holdsOnlyNumbers(Element))
    return forEach(Place, Holder, Loc,
                   [&](Operand Each) { unknownNumbers(Each, Element, Loc); });
  const bool ZeroFilled = isa_and_nonnull<ImplicitValueInitExpr>(Parts.Filler);
  if (ZeroFilled)
    zero(Place, Holder, Loc);
  for (const auto [Position, Init] : llvm::enumerate(Parts.Inits))
    if (Init)
      Add(Position, Init);
  if (!Parts.Filler || ZeroFilled)
    return;
  const auto *Sized = dyn_cast<ConstantArrayType>(Array);
  if (Parts.Inits.empty())
    forEach(Place, Holder, Loc,
            [&](Operand Each) { initialise(Each, Element, Parts.Filler); });
  else if (Sized)
    for (size_t Position = Parts.Inits.size();
         Position < Sized->getSize().getLimitedValue(MaxFilled); ++Position)
      Add(Position, Parts.Filler);
}

Operand Lowering::newExpression(const CXXNewExpr *New) {
  SmallVector<Operand> Placement, Count;
  for (const Expr *Argument : New->placement_arguments())
    Placement.push_back(value(Argument));
  if (const std::optional<const Expr *> Size = New->getArraySize())
    Count.push_back(value(*Size));
  const FunctionDecl *Allocator = New->getOperatorNew();
  const Index Type = Table.completeType(New->getAllocatedType());
  const Operand Place =
      Allocator && Allocator->isReservedGlobalPlacementOperator()
          ? Placement.front()
          : compute(Op::New, New->getExprLoc(), Count, Type);
  if (const Expr *Init = New->getInitializer())
    initialise(Place, Init->getType(), Init);
  return Place;
}

/// The n of calloc(n, sizeof(T)) or of malloc(n * sizeof(T)).
static const Expr *elementCount(const CallExpr &Call) {
  std::pair<const Expr *, const Expr *> Factors;
  if (Call.getBuiltinCallee() == Builtin::BIcalloc)
    Factors = {Call.getArg(0), Call.getArg(1)};
  else if (Call.getBuiltinCallee() != Builtin::BImalloc)
    return nullptr;
  else if (const auto *Bytes =
               dyn_cast<BinaryOperator>(Call.getArg(0)->IgnoreParenImpCasts());
           Bytes && Bytes->getOpcode() == BO_Mul)
    Factors = {Bytes->getLHS(), Bytes->getRHS()};
  else
    return nullptr;
  const auto IsSize = [](const Expr *Factor) {
    return isa<UnaryExprOrTypeTraitExpr>(Factor->IgnoreParenImpCasts());
  };
  const Expr *Count = IsSize(Factors.second)  ? Factors.first
                      : IsSize(Factors.first) ? Factors.second
                                              : nullptr;
  // With a literal 1, it is one object.
  const auto *Literal =
      Count ? dyn_cast<IntegerLiteral>(Count->IgnoreParenImpCasts()) : nullptr;
  return Literal && Literal->getValue() == 1 ? nullptr : Count;
}

/// What C allocates gets its type from the cast of its address.
std::optional<Operand> Lowering::allocatedArray(const CastExpr *Cast) {
  const auto *Call = dyn_cast<CallExpr>(Cast->getSubExpr()->IgnoreParens());
  const Expr *Count =
      Call && Cast->getCastKind() == CK_BitCast ? elementCount(*Call) : nullptr;
  const QualType Element = Cast->getType()->getPointeeType();
  if (!Count || Element.isNull() || Element->isIncompleteType() ||
      Element->isCharType())
    return std::nullopt;
  const SourceLocation Loc = Call->getExprLoc();
  const Operand Array =
      compute(Op::New, Loc, value(Count), Table.completeType(Element));
  if (Call->getBuiltinCallee() == Builtin::BIcalloc)
    emit(Op::Zero, Loc, Array,
         Table.completeType(Context.getIncompleteArrayType(
             Element, ArraySizeModifier::Normal, 0)));
  return Array;
}

void Lowering::deleteExpression(const CXXDeleteExpr *Delete) {
  QualType T = Delete->getDestroyedType();
  if (Delete->isArrayForm() && !T.isNull())
    T = Context.getIncompleteArrayType(T, ArraySizeModifier::Normal, 0);
  const Operand Object = value(Delete->getArgument());
  emit(Op::Destroy, Delete->getExprLoc(), Object, Table.completeType(T));
}

} // namespace pooltidy::extraction
