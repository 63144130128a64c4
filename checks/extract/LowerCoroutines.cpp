//===- LowerCoroutines.cpp - Coroutines and their awaiters ----------------===//
//
// A coroutine whose promise can be read is spelled out as the standard defines
// it. That of a modelled library is a plain body, and models say what awaits
// do.
//
//===----------------------------------------------------------------------===//

#include "extract/Lowering.h"
#include "clang/Basic/Builtins.h"

using namespace clang;

namespace pooltidy::extraction {

static bool isSealedClass(Symbols &Table, QualType T) {
  const CXXRecordDecl *Class = T->getAsCXXRecordDecl();
  return !Class || Table.isSealed(Class);
}

static bool hasModel(Symbols &Table, QualType T, StringRef Member) {
  const CXXRecordDecl *Class = T->getAsCXXRecordDecl();
  return Class && models::builtIns().ByName.find(
                      (Table.qualified(Class) + "::" + Member).str());
}

void Lowering::coroutine(const FunctionDecl *Function,
                         const CoroutineBodyStmt *Body) {
  if (Body->hasDependentPromiseType() ||
      hasModel(Table, Function->getReturnType(), "(lazy)") ||
      isSealedClass(Table, Body->getPromiseDecl()->getType()))
    return statement(Body->getBody());
  const SourceLocation Loc = Body->getBeginLoc();
  emit(Op::Resume, Loc);
  // The body names the parameters, and means its own copies of them.
  for (const Stmt *Move : Body->getParamMoves()) {
    statement(Move);
    const auto *Copy = cast<VarDecl>(cast<DeclStmt>(Move)->getSingleDecl());
    const Operand Place = Places.lookup(Copy);
    for (const ParmVarDecl *Parameter : Function->parameters())
      if (Parameter->getIdentifier() == Copy->getIdentifier())
        Places[Parameter] = Place;
  }
  statement(Body->getPromiseDeclStmt());
  Promise = Places.lookup(Body->getPromiseDecl());
  statement(Body->getResultDecl());
  if (const auto *Return = cast_or_null<ReturnStmt>(Body->getReturnStmt());
      Return && isObject(Function->getReturnType()))
    initialise(inRegister(facts::Function::ResultPlace),
               Function->getReturnType(), Return->getRetValue());
  statement(Body->getInitSuspendStmt());
  scope(Body->getSourceRange(), [&] {
    statement(Body->getBody());
    statement(Body->getFallthroughHandler());
  });
  land(FinalLabel);
  statement(Body->getFinalSuspendStmt());
}

void Lowering::coroutineReturn(const CoreturnStmt *Return) {
  const bool IsRead = Promise.What != Operand::None;
  if (const Expr *Given = Return->getOperand();
      Given && (!IsRead ||
                (Given->getType()->isVoidType() && !isa<InitListExpr>(Given))))
    statement(Given);
  if (!IsRead) {
    emit(Op::Return, Return->getBeginLoc());
    return;
  }
  statement(Return->getPromiseCall());
  jump(FinalLabel, Return->getBeginLoc());
}

bool Lowering::suspend(const CoroutineSuspendExpr *Await) {
  if (Promise.What == Operand::None ||
      hasModel(Table, Await->getOperand()->getType(), "(await)") ||
      isSealedClass(Table, Await->getCommonExpr()->getType()))
    return false;
  const SourceLocation Loc = Await->getExprLoc();
  const Operand Awaiter = value(Await->getCommonExpr());
  Computed[Await->getOpaqueValue()] = Awaiter;
  const auto Suspend = [&] {
    const Operand Next = value(Await->getSuspendExpr());
    switch (Await->getSuspendReturnType()) {
    case CoroutineSuspendExpr::SuspendReturnType::SuspendVoid:
      break;
    case CoroutineSuspendExpr::SuspendReturnType::SuspendBool:
      return branch(Next, Loc, [] {}, [&] { emit(Op::Resume, Loc, Promise); });
    case CoroutineSuspendExpr::SuspendReturnType::SuspendHandle:
      emit(Op::Resume, Loc, Next);
    }
  };
  branch(
      value(Await->getReadyExpr()), Loc, [] {},
      [&] { nest(emit(Op::Suspend, Loc, Promise), Suspend); });
  return true;
}

std::optional<Operand> Lowering::coroutineBuiltin(const CallExpr *Call) {
  switch (Call->getBuiltinCallee()) {
  case Builtin::BI__builtin_coro_frame:
    return Promise;
  case Builtin::BI__builtin_coro_promise:
    return value(Call->getArg(0));
  case Builtin::BI__builtin_coro_resume:
    emit(Op::Resume, Call->getExprLoc(), value(Call->getArg(0)));
    return Operand();
  case Builtin::BI__builtin_coro_done:
  case Builtin::BI__builtin_coro_destroy:
    return compute(Op::Opaque, Call->getExprLoc());
  default:
    return std::nullopt;
  }
}

} // namespace pooltidy::extraction
