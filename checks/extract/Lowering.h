//===- Lowering.h - From one body to instructions ---------------*- C++ -*-===//
//
// Walks statements and expressions in the order that they run. What it does
// not understand becomes an opaque value.
//
//===----------------------------------------------------------------------===//

#ifndef POOLTIDY_EXTRACT_LOWERING_H
#define POOLTIDY_EXTRACT_LOWERING_H

#include "extract/Emitter.h"
#include "clang/AST/ExprCXX.h"
#include "clang/AST/StmtCXX.h"

namespace clang {
class OMPExecutableDirective;
} // namespace clang

namespace pooltidy::extraction {

class Lowering : Emitter {
public:
  explicit Lowering(Symbols &Table) : Emitter(Table) {}

  void lower(const PendingBody &Body);

private:
  // Bodies and statements: LowerStatements.cpp.
  void function(const clang::FunctionDecl *Function);
  void bindParameters(llvm::ArrayRef<clang::ParmVarDecl *> Parameters);
  void memberInitialiser(const clang::CXXCtorInitializer *Init);
  void statement(const clang::Stmt *S);
  void scoped(const clang::Stmt *S);
  void declare(const clang::VarDecl *Variable);
  Operand allocate(const clang::VarDecl *Variable);
  void initialiseGlobal(const clang::VarDecl *Variable);
  void ifStatement(const clang::IfStmt *If);
  void switchStatement(const clang::SwitchStmt *Switch);
  void loop(const clang::Stmt *Whole, const clang::DeclStmt *Declared,
            const clang::Expr *Condition, Steps Body, const clang::Expr *Step);
  void loopBody(Steps Body);
  void rangeFor(const clang::CXXForRangeStmt *For);
  void tryStatement(const clang::CXXTryStmt *Try);
  void returnStatement(const clang::ReturnStmt *Return);

  // LowerCoroutines.cpp.
  void coroutine(const clang::FunctionDecl *Function,
                 const clang::CoroutineBodyStmt *Body);
  void coroutineReturn(const clang::CoreturnStmt *Return);
  /// Lowers all but the result of an await, unless a model stands for it.
  bool suspend(const clang::CoroutineSuspendExpr *Await);
  std::optional<Operand> coroutineBuiltin(const clang::CallExpr *Call);

  // LowerOpenMP.cpp.
  void directive(const clang::OMPExecutableDirective *Directive);
  void parallelRegion(const clang::OMPExecutableDirective *Directive);
  void regionBody(const Region &Lowered);

  // Expressions that give a scalar or an address: LowerValues.cpp.
  /// A scalar's value, or the address of a glvalue or of a class temporary.
  Operand value(const clang::Expr *E);
  Operand evaluate(const clang::Expr *E);
  Operand opaque(const clang::Expr *E);
  Operand argument(const clang::Expr *E);
  std::optional<Operand> constant(const clang::Expr *E);
  Operand named(const clang::ValueDecl *D, clang::SourceLocation Loc);
  Operand member(const clang::MemberExpr *E);
  Operand fieldPlace(Operand Object, const clang::FieldDecl *Field,
                     clang::SourceLocation Loc);
  Operand referent(Operand Place, clang::QualType T, clang::SourceLocation Loc);
  Operand thisPointer(clang::SourceLocation Loc);
  Operand conversion(const clang::CastExpr *Cast);
  void throwExpression(const clang::CXXThrowExpr *E);
  void statementExpression(const clang::StmtExpr *E,
                           llvm::function_ref<void(const clang::Expr *)> Last);

  // Built-in operators: LowerOperators.cpp.
  Operand unary(const clang::UnaryOperator *E);
  Operand binary(const clang::BinaryOperator *E);
  Operand logical(const clang::BinaryOperator *E);
  Operand assignment(const clang::BinaryOperator *E);
  Operand advance(const clang::Expr *Whole, Operand Pointer, Operand Distance,
                  bool Postfix);
  void choose(const clang::AbstractConditionalOperator *E,
              llvm::function_ref<void(const clang::Expr *)> Arm);

  // Expressions that make objects: LowerObjects.cpp.
  /// Gives the place, of type \p T, its first value.
  void initialise(Operand Place, clang::QualType T, const clang::Expr *Init);
  void build(Operand Place, const clang::Expr *E);
  Operand temporary(const clang::Expr *E, clang::StorageDuration Lifetime);
  void aggregate(Operand Place, const clang::Expr *List);
  void unknownNumbers(Operand Place, clang::QualType Type,
                      clang::SourceLocation Loc);
  void elements(Operand Place, clang::QualType Holder, const clang::Expr *List);
  void forEach(Operand Place, clang::QualType T, clang::SourceLocation Loc,
               llvm::function_ref<void(Operand)> Body);
  Operand newExpression(const clang::CXXNewExpr *New);
  std::optional<Operand> allocatedArray(const clang::CastExpr *Cast);
  void deleteExpression(const clang::CXXDeleteExpr *Delete);

  // Calls: LowerCalls.cpp.
  void construct(Operand Place, const clang::CXXConstructExpr *E);
  void constructEach(Operand Place, clang::QualType T,
                     const clang::CXXConstructExpr *E);
  Operand call(const clang::CallExpr *Call, Operand ResultPlace);
  std::optional<Operand> intrinsic(const clang::CallExpr *Call,
                                   const clang::FunctionDecl *Function);
  Operand atomic(llvm::StringRef Name, const clang::Expr *Whole,
                 llvm::ArrayRef<const clang::Expr *> Arguments);
  bool isPlainCopy(const clang::CXXMethodDecl *Method);

  /// Code nested deeper than this is left opaque, to keep within the stack.
  static constexpr unsigned MaxDepth = 1024;
  bool isTooDeep() {
    IsAbridged |= Depth > MaxDepth;
    return Depth > MaxDepth;
  }
  unsigned Depth = 0;
  bool IsAbridged = false;

  /// The callee whose body this is.
  Index Lowers = 0;
  llvm::SmallVector<Operand> Arguments;
  /// The address of each variable, or of what a reference refers to.
  llvm::DenseMap<const clang::ValueDecl *, Operand> Places;
  llvm::DenseMap<const clang::ValueDecl *, clang::FieldDecl *> Captures;
  clang::FieldDecl *CapturedThis = nullptr;
  /// What `this` is in an OpenMP region.
  Operand RegionThis;
  /// Expressions whose value has been computed already.
  llvm::DenseMap<const clang::Expr *, Operand> Computed;
  /// The aggregate being filled, and what `this` is in its members' defaults.
  Operand Aggregate, DefaultsThis;
  /// Temporaries that live as long as the variable being declared.
  llvm::SmallVector<std::pair<Operand, clang::QualType>> Extended;

  /// That of a coroutine that is spelled out.
  Operand Promise;

  Index BreakLabel = 0, ContinueLabel = 0, FinalLabel = 0;
  /// By case, or by the statement that a goto names.
  llvm::DenseMap<const clang::Stmt *, Index> Targets;
};

} // namespace pooltidy::extraction

#endif // POOLTIDY_EXTRACT_LOWERING_H
