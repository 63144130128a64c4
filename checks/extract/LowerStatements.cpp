//===- LowerStatements.cpp - Bodies, declarations and control flow --------===//
//
// Keeps the source's structure: scopes own their cleanups, so the solver can
// unwind them on every kind of exit.
//
//===----------------------------------------------------------------------===//

#include "extract/Lowering.h"
#include "clang/AST/Attr.h"
#include "clang/AST/StmtOpenMP.h"

using namespace clang;

namespace pooltidy::extraction {

void Lowering::lower(const PendingBody &Body) {
  Lowers = Body.Callee;
  if (const auto *Function = std::get_if<const FunctionDecl *>(&Body.Source)) {
    scope((*Function)->getSourceRange(), [&] { function(*Function); });
    finish(Body.Callee, (*Function)->getLocation());
  } else if (const auto *Global = std::get_if<const VarDecl *>(&Body.Source)) {
    scope((*Global)->getSourceRange(), [&] { initialiseGlobal(*Global); });
    finish(Body.Callee, (*Global)->getLocation());
  } else if (const auto *Team = std::get_if<Region>(&Body.Source)) {
    scope(Team->Body->getSourceRange(), [&] { regionBody(*Team); });
    finish(Body.Callee, Team->Loc);
  } else {
    const auto &Forwarded = std::get<Construction>(Body.Source);
    scope({}, [&] {
      bindParameters(Forwarded.Pack);
      initialise(self(), Forwarded.Made, Forwarded.Initialiser);
    });
    finish(Body.Callee, {});
  }
  if (IsAbridged)
    Unit.Callees[Body.Callee].Flags |= facts::Callee::Abridged;
}

void Lowering::function(const FunctionDecl *Function) {
  if (const auto *Method = dyn_cast<CXXMethodDecl>(Function);
      Method && Method->getParent()->isLambda() && !Method->isStatic())
    Method->getParent()->getCaptureFields(Captures, CapturedThis);
  if (takesObjectFirst(Function))
    Places[Function->getParamDecl(0)] = self();
  bindParameters(Function->parameters().drop_front(takesObjectFirst(Function)));
  if (const auto *Constructor = dyn_cast<CXXConstructorDecl>(Function))
    for (const CXXCtorInitializer *Init : Constructor->inits())
      memberInitialiser(Init);
  if (const auto *Body =
          dyn_cast_or_null<CoroutineBodyStmt>(Function->getBody()))
    return coroutine(Function, Body);
  statement(Function->getBody());
}

void Lowering::bindParameters(ArrayRef<ParmVarDecl *> Parameters) {
  while (Arguments.size() < Parameters.size())
    Arguments.push_back(newRegister());
  for (const auto [Parameter, Passed] : llvm::zip(Parameters, Arguments)) {
    const QualType T = Parameter->getType();
    if (T->isReferenceType() || isObject(T)) {
      Places[Parameter] = Passed;
      Table.annotate(Parameter, facts::Annotation::OnOther, 0);
    } else if (Parameter->getIdentifier()) {
      storeFirst(allocate(Parameter), Passed, Parameter->getLocation());
    }
  }
}

void Lowering::memberInitialiser(const CXXCtorInitializer *Init) {
  const SourceLocation Loc = Init->getSourceLocation();
  Operand Place = self();
  if (const IndirectFieldDecl *Nested = Init->getIndirectMember())
    for (const NamedDecl *Link : Nested->chain())
      Place = fieldPlace(Place, cast<FieldDecl>(Link), Loc);
  else if (const FieldDecl *Member = Init->getMember())
    Place = fieldPlace(Place, Member, Loc);
  const QualType T = Init->isAnyMemberInitializer()
                         ? Init->getAnyMember()->getType()
                         : Init->getTypeSourceInfo()->getType();
  initialise(Place, T, Init->getInit());
  cleanup(Place, T, Instruction::OnThrow);
}

void Lowering::scoped(const Stmt *S) {
  if (S)
    scope(S->getSourceRange(), [&] { statement(S); });
}

void Lowering::statement(const Stmt *S) {
  const llvm::SaveAndRestore Deeper(Depth, Depth + 1);
  // A long run of cases is a deep nest in the AST.
  while (isa_and_nonnull<SwitchCase, LabelStmt>(S)) {
    land(Targets.lookup(S));
    const auto *Case = dyn_cast<SwitchCase>(S);
    S = Case ? Case->getSubStmt() : cast<LabelStmt>(S)->getSubStmt();
  }
  if (!S || isTooDeep())
    return;
  if (const auto *E = dyn_cast<Expr>(S)) {
    value(E);
    return;
  }
  switch (S->getStmtClass()) {
  case Stmt::CompoundStmtClass:
    return scope(S->getSourceRange(), [&] {
      for (const Stmt *Child : S->children())
        statement(Child);
    });
  case Stmt::DeclStmtClass:
    for (const Decl *D : cast<DeclStmt>(S)->decls())
      if (const auto *Variable = dyn_cast<VarDecl>(D))
        declare(Variable);
    return;
  case Stmt::IfStmtClass:
    return scope(S->getSourceRange(), [&] { ifStatement(cast<IfStmt>(S)); });
  case Stmt::SwitchStmtClass:
    return scope(S->getSourceRange(),
                 [&] { switchStatement(cast<SwitchStmt>(S)); });
  case Stmt::WhileStmtClass: {
    const auto *While = cast<WhileStmt>(S);
    return loop(
        S, While->getConditionVariableDeclStmt(), While->getCond(),
        [&] { statement(While->getBody()); }, nullptr);
  }
  case Stmt::DoStmtClass: {
    const auto *Do = cast<DoStmt>(S);
    return loop(
        S, nullptr, Do->getCond(), [&] { statement(Do->getBody()); }, nullptr);
  }
  case Stmt::ForStmtClass:
    return scope(S->getSourceRange(), [&] {
      const auto *For = cast<ForStmt>(S);
      statement(For->getInit());
      loop(
          S, For->getConditionVariableDeclStmt(), For->getCond(),
          [&] { statement(For->getBody()); }, For->getInc());
    });
  case Stmt::CXXForRangeStmtClass:
    return scope(S->getSourceRange(),
                 [&] { rangeFor(cast<CXXForRangeStmt>(S)); });
  case Stmt::BreakStmtClass:
    return jump(BreakLabel, S->getBeginLoc());
  case Stmt::ContinueStmtClass:
    return jump(ContinueLabel, S->getBeginLoc());
  case Stmt::GotoStmtClass:
    return jump(Targets[cast<GotoStmt>(S)->getLabel()->getStmt()],
                S->getBeginLoc());
  case Stmt::ReturnStmtClass:
    return returnStatement(cast<ReturnStmt>(S));
  case Stmt::CoreturnStmtClass:
    return coroutineReturn(cast<CoreturnStmt>(S));
  case Stmt::AttributedStmtClass:
    return statement(cast<AttributedStmt>(S)->getSubStmt());
  case Stmt::CXXTryStmtClass:
    return tryStatement(cast<CXXTryStmt>(S));
  case Stmt::CapturedStmtClass:
    return statement(cast<CapturedStmt>(S)->getCapturedStmt());
  default:
    if (const auto *Directive = dyn_cast<OMPExecutableDirective>(S))
      return directive(Directive);
    for (const Stmt *Child : S->children())
      statement(Child);
  }
}

Operand Lowering::allocate(const VarDecl *Variable) {
  const Operand Place = newLocal(Variable->getName(), Variable->getType(),
                                 Variable->getLocation());
  Table.annotate(Variable, facts::Annotation::OnLocal, Unit.Locals.size() - 1);
  return Places[Variable] = Place;
}

void Lowering::initialiseGlobal(const VarDecl *Variable) {
  initialise(globalPlace(Variable), Variable->getType(), Variable->getInit());
}

void Lowering::declare(const VarDecl *Variable) {
  if (Variable->isInvalidDecl() || Variable->hasExternalStorage())
    return;
  const QualType T = Variable->getType();
  const Expr *Init = Variable->getInit();
  if (Variable->hasGlobalStorage()) {
    const Operand Place = globalPlace(Variable);
    if (isInitialisedOnFirstPass(Variable))
      nest(emit(Op::Once, Variable->getLocation(), Place),
           [&] { initialiseGlobal(Variable); });
    return;
  }

  const size_t OuterExtended = Extended.size();
  Operand Place;
  if (T->isReferenceType() && Init && !Variable->hasAttr<AnnotateAttr>()) {
    const Operand Referent = value(Init);
    Places[Variable] = Referent;
  } else {
    Place = allocate(Variable);
    if (Init)
      initialise(Place, T, Init);
    const Operand Referent = referent(Place, T, Variable->getLocation());
    Places[Variable] = Referent;
  }
  for (const auto &[Kept, Type] : llvm::drop_begin(Extended, OuterExtended))
    cleanup(Kept, Type);
  Extended.truncate(OuterExtended);
  cleanup(Place, T);

  if (const auto *Whole = dyn_cast<DecompositionDecl>(Variable))
    for (const BindingDecl *Binding : Whole->bindings())
      if (const VarDecl *Holder = Binding->getHoldingVar())
        declare(Holder);
}

void Lowering::ifStatement(const IfStmt *If) {
  if (If->isConsteval())
    return scoped(If->isNegatedConsteval() ? If->getThen() : If->getElse());
  statement(If->getInit());
  statement(If->getConditionVariableDeclStmt());
  if (const std::optional<const Stmt *> Kept = If->getNondiscardedCase(Context))
    return scoped(*Kept);
  branch(
      value(If->getCond()), If->getIfLoc(), [&] { scoped(If->getThen()); },
      [&] { scoped(If->getElse()); });
}

void Lowering::switchStatement(const SwitchStmt *Switch) {
  statement(Switch->getInit());
  statement(Switch->getConditionVariableDeclStmt());
  const Operand Chosen = value(Switch->getCond());
  const llvm::SaveAndRestore Break(BreakLabel, Index(0));

  SmallVector<const CaseStmt *> Cases;
  const SwitchCase *Default = nullptr;
  for (const SwitchCase *Case = Switch->getSwitchCaseList(); Case;
       Case = Case->getNextSwitchCase())
    if (isa<CaseStmt>(Case))
      Cases.push_back(cast<CaseStmt>(Case));
    else
      Default = Case;

  scope(Switch->getSourceRange(), [&] {
    for (const CaseStmt *Case : llvm::reverse(Cases)) {
      const SourceLocation Loc = Case->getCaseLoc();
      const Op Test = Case->caseStmtIsGNURange() ? Op::Opaque : Op::Equal;
      branch(
          compute(Test, Loc, {Chosen, value(Case->getLHS())}), Loc,
          [&] { jump(Targets[Case], Loc); }, [] {});
    }
    jump(Default ? Targets[Default] : BreakLabel, Switch->getSwitchLoc());
    // The labels must be siblings of the jumps, with no Scope in between.
    if (const auto *Body = dyn_cast_or_null<CompoundStmt>(Switch->getBody()))
      for (const Stmt *Child : Body->body())
        statement(Child);
    else
      statement(Switch->getBody());
  });
  land(BreakLabel);
}

void Lowering::loopBody(Steps Body) {
  const llvm::SaveAndRestore Continue(ContinueLabel, Index(0));
  scope({}, Body);
  land(ContinueLabel);
}

void Lowering::loop(const Stmt *Whole, const DeclStmt *Declared,
                    const Expr *Condition, Steps Body, const Expr *Step) {
  const llvm::SaveAndRestore Break(BreakLabel, Index(0));
  const SourceLocation Loc = Whole->getBeginLoc();
  const bool BodyFirst = isa<DoStmt>(Whole);
  if (const auto Repeats = BodyFirst ? constant(Condition) : std::nullopt;
      Repeats && !Repeats->Value) {
    loopBody(Body);
    return land(BreakLabel);
  }

  // A variable that is destroyed after each round is tested inside the body.
  const bool TestInBody =
      Declared &&
      cast<VarDecl>(Declared->getSingleDecl())->getType().isDestructedType();
  const size_t Loop =
      emit(Op::Loop, Loc, Operand(), 0, BodyFirst ? Instruction::BodyFirst : 0);
  const Index TestOperand = Unit.Instructions[Loop].Operands.Begin;
  nest(Loop, [&] {
    block([&] {
      if (!Condition || TestInBody)
        return;
      statement(Declared);
      Operand Test = value(Condition);
      if (isInteger(Test) && Test.Value)
        return;
      if (Test.What != Operand::Register)
        Test = compute(Op::Copy, Loc, Test);
      Unit.Operands[TestOperand] = Test;
    });
    block([&] {
      scope(Whole->getSourceRange(), [&] {
        if (TestInBody) {
          statement(Declared);
          branch(value(Condition), Loc, [] {}, [&] { jump(BreakLabel, Loc); });
        }
        loopBody(Body);
      });
    });
    block([&] { statement(Step); });
  });
  land(BreakLabel);
}

/// The `*__begin` in the initialiser of a range loop's variable.
static const Expr *findDereference(const Stmt *S) {
  const auto *Unary = dyn_cast_or_null<UnaryOperator>(S);
  const auto *Call = dyn_cast_or_null<CXXOperatorCallExpr>(S);
  if ((Unary && Unary->getOpcode() == UO_Deref) ||
      (Call && Call->getOperator() == OO_Star))
    return cast<Expr>(S);
  if (S)
    for (const Stmt *Child : S->children())
      if (const Expr *Found = findDereference(Child))
        return Found;
  return nullptr;
}

void Lowering::rangeFor(const CXXForRangeStmt *For) {
  statement(For->getInit());
  statement(For->getRangeStmt());
  const auto Body = [&] {
    scope(For->getSourceRange(), [&] {
      declare(For->getLoopVariable());
      statement(For->getBody());
    });
  };
  const auto *Range = cast<VarDecl>(For->getRangeStmt()->getSingleDecl());
  const QualType T = Range->getType().getNonReferenceType();
  const CXXRecordDecl *Class = T->getAsCXXRecordDecl();
  const Expr *Current = findDereference(For->getLoopVariable()->getInit());
  if (!Current || !Places.contains(Range))
    return;
  if (Class && !Table.isSealed(Class)) {
    statement(For->getBeginStmt());
    statement(For->getEndStmt());
    return loop(For, nullptr, For->getCond(), Body, For->getInc());
  }

  const llvm::SaveAndRestore Break(BreakLabel, Index(0));
  forEach(Places.lookup(Range), T, For->getForLoc(), [&](Operand Element) {
    if (Current->isPRValue() && !isObject(Current->getType()))
      Element = compute(Op::Load, For->getColonLoc(), Element);
    Computed[Current] = Element;
    loopBody(Body);
  });
  land(BreakLabel);
}

void Lowering::tryStatement(const CXXTryStmt *Try) {
  nest(emit(Op::Try, Try->getTryLoc()), [&] {
    block([&] { statement(Try->getTryBlock()); });
    for (unsigned I = 0; I < Try->getNumHandlers(); ++I) {
      const CXXCatchStmt *Handler = Try->getHandler(I);
      const VarDecl *Caught = Handler->getExceptionDecl();
      const size_t Catch = emit(
          Op::Catch, Handler->getCatchLoc(), {},
          Caught ? Table.completeType(Caught->getType().getNonReferenceType())
                 : 0);
      const Operand Exception = resultOf(Catch);
      if (Caught)
        Places[Caught] = Exception;
      nest(Catch, [&] { statement(Handler->getHandlerBlock()); });
    }
  });
}

void Lowering::returnStatement(const ReturnStmt *Return) {
  const Expr *E = Return->getRetValue();
  SmallVector<Operand, 1> Result;
  if (E && E->isPRValue() && isObject(E->getType()))
    build(inRegister(facts::Function::ResultPlace), E);
  else if (E && !E->getType()->isVoidType())
    Result.push_back(value(E));
  else
    statement(E);
  emit(Op::Return, Return->getReturnLoc(), Result);
}

} // namespace pooltidy::extraction
