//===- LowerCalls.cpp - Calls of functions and constructors ---------------===//
//
// Plain copies, atomic builtins and casts such as std::move become the
// operations that they stand for. Any other call stays a call.
//
//===----------------------------------------------------------------------===//

#include "extract/Compat.h"
#include "extract/Lowering.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/Lex/Lexer.h"

using namespace clang;

namespace pooltidy::extraction {

/// The line that a log or an assertion is given is left unknown, so that a
/// function's facts stay the same when it moves.
Operand Lowering::argument(const Expr *E) {
  const auto *Literal = dyn_cast<IntegerLiteral>(E->IgnoreParenImpCasts());
  if (Literal && E->isPRValue() && Literal->getLocation().isMacroID() &&
      Lexer::getImmediateMacroName(Literal->getLocation(),
                                   Context.getSourceManager(),
                                   Context.getLangOpts()) == "__LINE__")
    return compute(Op::Opaque, E->getExprLoc());
  return value(E);
}

bool Lowering::isPlainCopy(const CXXMethodDecl *Method) {
  const auto *Constructor = dyn_cast<CXXConstructorDecl>(Method);
  const bool Copies = Constructor ? Constructor->isCopyOrMoveConstructor()
                                  : Method->isCopyAssignmentOperator() ||
                                        Method->isMoveAssignmentOperator();
  return Copies && (!Method->isUserProvided() || Table.isSealed(Method));
}

static uint8_t moveFlag(const CXXMethodDecl *Copy) {
  return Copy->parameters().front()->getType()->isLValueReferenceType()
             ? 0
             : Instruction::Move;
}

void Lowering::construct(Operand Place, const CXXConstructExpr *E) {
  const CXXConstructorDecl *Constructor = E->getConstructor();
  const SourceLocation Loc = E->getExprLoc();
  if (isPlainCopy(Constructor)) {
    const Operand Source = value(E->getArg(0));
    emit(Op::CopyObject, Loc, {Place, Source}, Table.completeType(E->getType()),
         moveFlag(Constructor));
    return;
  }
  if (E->requiresZeroInitialization())
    zero(Place, E->getType(), Loc);
  if (Constructor->isTrivial() && !Table.isSealed(Constructor))
    return;
  constructEach(Place, E->getType(), E);
}

/// Calls the constructor for one object, or for each element of an array.
void Lowering::constructEach(Operand Place, QualType T,
                             const CXXConstructExpr *E) {
  const SourceLocation Loc = E->getExprLoc();
  if (const ArrayType *Array = Context.getAsArrayType(T))
    return forEach(Place, T, Loc, [&](Operand Element) {
      constructEach(Element, Array->getElementType(), E);
    });
  SmallVector<Operand> Inputs{Operand(), Place};
  for (const Expr *Argument : E->arguments())
    Inputs.push_back(argument(Argument));
  emit(Op::Call, Loc, Inputs, Table.callee(E->getConstructor()));
}

Operand Lowering::atomic(StringRef Name, const Expr *Whole,
                         ArrayRef<const Expr *> Written) {
  const SourceLocation Loc = Whole->getExprLoc();
  SmallVector<Operand> Inputs;
  for (const Expr *Argument : Written)
    Inputs.push_back(value(Argument));
  if (Inputs.size() == 1 && Name.contains("_load"))
    return compute(Op::Load, Loc, Inputs);
  const bool Clears =
      Name == "__atomic_clear" || Name.contains("_lock_release");
  const bool Sets = Name.contains("_test_and_set");
  if (Inputs.size() == 1 && (Clears || Sets))
    Inputs.push_back(number(Sets));
  if (Inputs.size() != 2)
    return compute(Op::Opaque, Loc, Inputs);
  const bool Exchanges =
      Sets || Name == "__atomic_exchange_n" || Name == "__c11_atomic_exchange";
  if (Exchanges || Clears || Name.ends_with("_store_n") ||
      Name == "__c11_atomic_store") {
    const Operand Old =
        Exchanges ? compute(Op::Load, Loc, Inputs.front()) : Operand();
    emit(Op::Store, Loc, Inputs);
    return Old;
  }
  if (!Name.contains("_fetch"))
    return compute(Op::Opaque, Loc, Inputs);
  Op Code = Op::Opaque;
  if (Name.contains("_add"))
    Code = Op::Add;
  else if (Name.contains("_sub"))
    Code = Op::Subtract;
  const bool GivesNew = Name.ends_with("_fetch") || Name.contains("_and_fetch");
  return compute(Op::Update, Loc, Inputs, Index(Code),
                 GivesNew ? 0 : Instruction::Postfix);
}

/// The call operator behind a lambda's conversion to a function pointer.
static const FunctionDecl *convertedLambda(const FunctionDecl *Function) {
  const auto *Conversion = dyn_cast<CXXConversionDecl>(Function);
  if (!Conversion || !Conversion->getParent()->isLambda())
    return nullptr;
  const CXXMethodDecl *Call = Conversion->getParent()->getLambdaCallOperator();
  FunctionTemplateDecl *Generic = Call->getDescribedFunctionTemplate();
  if (!Generic)
    return Call;
  void *Position = nullptr;
  return Generic->findSpecialization(
      Conversion->getTemplateSpecializationArgs()->asArray(), Position);
}

std::optional<Operand> Lowering::intrinsic(const CallExpr *Call,
                                           const FunctionDecl *Function) {
  if (const FunctionDecl *Lambda = convertedLambda(Function))
    return Operand{Operand::Function, int32_t(Table.invoker(Lambda))};
  if (const std::optional<Operand> Done = coroutineBuiltin(Call))
    return Done;
  const bool IsMember = isa<CXXMemberCallExpr, CXXOperatorCallExpr>(Call);
  if (IsMember || !Function->getIdentifier())
    return std::nullopt;
  if (Call->getNumArgs() == 0)
    return Function->isConstexpr() || Function->getBuiltinID() ? constant(Call)
                                                               : std::nullopt;
  if (!Table.isLibrarys(Function))
    return std::nullopt;

  const StringRef Name = Function->getName();
  if (Name.starts_with("__builtin_expect"))
    return value(Call->getArg(0));
  if (Call->isUnevaluatedBuiltinCall(Context) || Name == "__builtin_assume")
    return Operand();
  if (Name.starts_with("__sync_"))
    return atomic(Name, Call, {Call->getArgs(), Call->getNumArgs()});
  static constexpr llvm::StringLiteral Identities[] = {
      "move",     "move_if_noexcept", "forward",     "sp_forward",
      "as_const", "addressof",        "__addressof", "__builtin_addressof",
      "launder",  "__builtin_launder"};
  if (Call->getNumArgs() == 1 && llvm::is_contained(Identities, Name) &&
      (Call->isGLValue() || Call->getType()->isPointerType()))
    return value(Call->getArg(0));
  return std::nullopt;
}

Operand Lowering::call(const CallExpr *Call, Operand ResultPlace) {
  const Expr *Target = Call->getCallee()->IgnoreParens();
  const SourceLocation Loc = isa<CXXOperatorCallExpr>(Call)
                                 ? Call->getExprLoc()
                                 : Target->IgnoreParenImpCasts()->getExprLoc();
  if (const auto *Pseudo = dyn_cast<CXXPseudoDestructorExpr>(Target)) {
    value(Pseudo->getBase());
    return {};
  }
  const FunctionDecl *Function = Call->getDirectCallee();
  if (Function && Function->isInvalidDecl())
    return compute(Op::Opaque, Loc);
  if (Function)
    if (const std::optional<Operand> Result = intrinsic(Call, Function))
      return *Result;

  const auto *Method = dyn_cast_or_null<CXXMethodDecl>(Function);
  const auto *Member = dyn_cast<MemberExpr>(Target->IgnoreImpCasts());
  const auto *Indirect = dyn_cast<BinaryOperator>(Target);
  ArrayRef<const Expr *> Written(Call->getArgs(), Call->getNumArgs());
  Operand Object, Pointer;
  if (Indirect && Indirect->isPtrMemOp()) {
    Object = value(Indirect->getLHS());
    Pointer = value(Indirect->getRHS());
    Function = Method = nullptr;
  } else if (!Function) {
    Pointer = value(Target);
  } else if (Method && Member) {
    Object = value(Member->getBase());
  } else if (Method && (Method->isExplicitObjectMemberFunction()
                            ? takesObjectFirst(Method)
                            : isa<CXXOperatorCallExpr>(Call))) {
    Object = value(Written.front());
    Written = Written.drop_front();
  }
  if (Method && Method->isStatic())
    Object = {};

  SmallVector<Operand> Inputs{ResultPlace, Object};
  for (const Expr *Argument : Written)
    Inputs.push_back(argument(Argument));
  if (isa_and_nonnull<CXXDestructorDecl>(Method)) {
    emit(Op::Destroy, Loc, Object,
         Table.completeType(typeOf(Method->getParent())));
    return {};
  }
  if (Method && Written.size() == 1 && isPlainCopy(Method)) {
    emit(Op::CopyObject, Loc, {Object, Inputs.back()},
         Table.completeType(typeOf(Method->getParent())),
         Instruction::Assign | moveFlag(Method));
    return Object;
  }

  const bool Virtual =
      Method && Method->isVirtual() && !(Member && Member->hasQualifier());
  if (!Function)
    Inputs.push_back(Pointer);
  const size_t Position = emit(Function ? Op::Call : Op::CallPointer, Loc,
                               Inputs, Function ? Table.callee(Function) : 0,
                               Virtual ? Instruction::Virtual : 0);
  if (ResultPlace.What != Operand::None || Call->getType()->isVoidType())
    return {};
  return resultOf(Position);
}

} // namespace pooltidy::extraction
