//===- LowerOpenMP.cpp - OpenMP's directives ------------------------------===//
//
// A parallel region becomes a closure, and a directive a call of a function in
// the namespace `omp`, which exists only as models/library/openmp.yaml.
//
//===----------------------------------------------------------------------===//

#include "extract/Lowering.h"
#include "clang/AST/StmtOpenMP.h"

using namespace clang;

namespace pooltidy::extraction {

using facts::Callee;
using facts::Passing;
using facts::UnitBuilder;

Index Symbols::directive(StringRef Name, Index Closure, unsigned Numbers) {
  SmallVector<facts::Parameter> Taken;
  if (Closure)
    Taken.push_back({Closure, Passing::ConstReference});
  Taken.append(Numbers, {type(Context.IntTy), Passing::Value});
  Callee Entry;
  Entry.Name = Unit.intern(("omp::" + Name).str());
  Entry.Flags = Callee::Sealed | Callee::System;
  Entry.Parameters = UnitBuilder::append(Unit.Parameters, Taken);
  return addCallee(Entry);
}

Index Symbols::closureOf(Region Lowered, Index Within) {
  const Callee Outer = Unit.Callees[Within];
  const std::string Key =
      ("region:" + Twine(Regions[Within]++) + Unit.string(Outer.Key)).str();
  const Index Closure = addType(Key, {});
  Callee Entry;
  Entry.Key = Unit.intern(Key);
  Entry.Name =
      Unit.intern((Unit.string(Outer.Name) + "::(lambda)::operator()").str());
  Entry.Flags = Callee::Method | Callee::Const | Callee::Inline |
                (Outer.Flags & (Callee::System | Callee::Internal));
  Entry.Class = Closure;
  const Index Operator = addCallee(Entry);

  facts::Type &Made = Unit.Types[Closure];
  Made.Kind = facts::TypeKind::Closure;
  Made.Flags = facts::Type::Complete | facts::Type::TrivialDestructor |
               facts::Type::TrivialCopy;
  Made.CallOperators = UnitBuilder::append(Unit.Lists, ArrayRef(Operator));
  Made.Fields = UnitBuilder::append(
      Unit.Lists, llvm::to_vector(llvm::make_second_range(Lowered.Captures)));
  PendingBodies.push_back({Operator, std::move(Lowered)});
  return Closure;
}

/// The variables that \p S names, and null if it uses `this`.
static void findNamed(const Stmt *S,
                      llvm::SmallSetVector<const ValueDecl *, 8> &Found) {
  for (SmallVector<const Stmt *, 32> Unseen{S}; !Unseen.empty();) {
    const Stmt *Next = Unseen.pop_back_val();
    if (!Next)
      continue;
    if (const auto *Named = dyn_cast<DeclRefExpr>(Next))
      Found.insert(Named->getDecl());
    else if (isa<CXXThisExpr>(Next))
      Found.insert(nullptr);
    else if (const auto *Inner = dyn_cast<CapturedStmt>(Next))
      Unseen.push_back(Inner->getCapturedStmt());
    llvm::append_range(Unseen, Next->children());
  }
}

void Lowering::parallelRegion(const OMPExecutableDirective *Directive) {
  const SourceLocation Loc = Directive->getBeginLoc();
  const auto *Loop = dyn_cast<OMPLoopDirective>(Directive);
  Region Lowered{Loop ? Loop->getBody() : Directive->getRawStmt(), Loc, {}};
  llvm::SmallSetVector<const ValueDecl *, 8> Named;
  findNamed(Lowered.Body, Named);
  SmallVector<Operand> Addresses;
  for (const ValueDecl *Each : Named) {
    if (Each && !Places.contains(Each) && !Captures.contains(Each))
      continue;
    Addresses.push_back(Each ? named(Each, Loc) : thisPointer(Loc));
    const facts::Field Capture{
        .Name = Unit.intern(Each ? Each->getName() : "this"),
        .Type = Table.type(
            Each ? Context.getPointerType(Each->getType().getNonReferenceType())
                 : Context.VoidPtrTy),
        .Loc = Table.location(Loc)};
    Lowered.Captures.emplace_back(Each, Unit.Fields.size());
    Unit.Fields.push_back(Capture);
  }
  const Index Type = Table.closureOf(Lowered, Lowers);
  const Operand Closure = newLocal("omp_team", Type, Loc);
  for (const auto [Capture, Address] : llvm::zip(Lowered.Captures, Addresses))
    storeFirst(compute(Op::Field, Loc, Closure, Capture.second), Address, Loc);

  SmallVector<Operand> Inputs{Operand(), Operand(), Closure, number(0)};
  if (const auto *Size = Directive->getSingleClause<OMPNumThreadsClause>()) {
    statement(Size->getPreInitStmt());
    Inputs.back() = value(Size->getNumThreads());
  }
  if (Loop) {
    statement(Loop->getPreInits());
    Inputs.push_back(value(Loop->getNumIterations()));
  }
  emit(Op::Call, Loc, Inputs,
       Table.directive(Loop ? "parallel_for" : "parallel", Type, Loop ? 2 : 1));
}

void Lowering::regionBody(const Region &Lowered) {
  for (const auto &[Variable, Field] : Lowered.Captures) {
    const Operand Address = compute(
        Op::Load, Lowered.Loc, compute(Op::Field, Lowered.Loc, self(), Field));
    (Variable ? Places[Variable] : RegionThis) = Address;
  }
  loopBody([&] { statement(Lowered.Body); });
}

void Lowering::directive(const OMPExecutableDirective *Directive) {
  const auto Call = [&](StringRef Name) {
    emit(Op::Call, Directive->getBeginLoc(), {Operand(), Operand()},
         Table.directive(Name, 0, 0));
  };
  // With copyin, each thread starts from the caller's thread-locals.
  if (isa<OMPParallelDirective, OMPParallelForDirective,
          OMPParallelForSimdDirective>(Directive) &&
      !Directive->hasClausesOfKind<OMPCopyinClause>())
    return parallelRegion(Directive);
  const bool IsExclusive =
      isa<OMPCriticalDirective, OMPSingleDirective, OMPMasterDirective,
          OMPMaskedDirective, OMPOrderedDirective, OMPSectionsDirective>(
          Directive);
  if (IsExclusive)
    Call("enter_alone");
  for (const Stmt *Child : Directive->children())
    statement(Child);
  if (IsExclusive)
    Call("leave_alone");
}

} // namespace pooltidy::extraction
