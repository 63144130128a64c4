//===- Forwarding.cpp - What make_shared and emplace construct ------------===//
//
// A breadth-first search over the library's calls that pass the pack on.
//
//===----------------------------------------------------------------------===//

#include "extract/Forwarding.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/AST/ExprCXX.h"
#include "llvm/ADT/SetVector.h"

using namespace clang;

namespace pooltidy::extraction {

using Parameters = ArrayRef<ParmVarDecl *>;

/// The parameters that a trailing pack was expanded to, if there is one.
static std::optional<Parameters> trailingPack(const FunctionDecl *Function) {
  const FunctionTemplateDecl *Template = Function->getPrimaryTemplate();
  if (!Template)
    return std::nullopt;
  const Parameters Written = Template->getTemplatedDecl()->parameters();
  if (Written.empty() || !Written.back()->isParameterPack() ||
      Function->getNumParams() + 1 < Written.size())
    return std::nullopt;
  return Function->parameters().drop_front(Written.size() - 1);
}

static bool endsWith(Parameters Whole, Parameters End) {
  return Whole.size() >= End.size() &&
         llvm::equal(Whole.take_back(End.size()), End,
                     [](const ParmVarDecl *A, const ParmVarDecl *B) {
                       return A->getType().getCanonicalType() ==
                              B->getType().getCanonicalType();
                     });
}

/// The T of make_shared<T>, or the value_type of a container.
static QualType elementType(const FunctionDecl *Function) {
  const TemplateArgument &First =
      Function->getTemplateSpecializationArgs()->get(0);
  if (First.getKind() == TemplateArgument::Type)
    return First.getAsType();
  const auto *Method = dyn_cast<CXXMethodDecl>(Function);
  if (!Method)
    return {};
  const auto *Alias =
      Method->getParent()
          ->lookup(&Function->getASTContext().Idents.get("value_type"))
          .find_first<TypedefNameDecl>();
  return Alias ? Alias->getUnderlyingType() : QualType();
}

static const FunctionDecl *calledBy(const Stmt *S) {
  if (const auto *Call = dyn_cast<CallExpr>(S))
    return Call->getDirectCallee();
  const auto *Construct = dyn_cast<CXXConstructExpr>(S);
  if (!Construct)
    return nullptr;
  const CXXConstructorDecl *Constructor = Construct->getConstructor();
  return Constructor->isInheritingConstructor()
             ? Constructor->getInheritedConstructor().getConstructor()
             : Constructor;
}

static bool mayConstruct(const FunctionDecl *Function) {
  if (!Function->getIdentifier())
    return isa<CXXConstructorDecl>(Function);
  const StringRef Name = Function->getName();
  return Name.starts_with("make_") || Name.starts_with("allocate_") ||
         Name.starts_with("emplace") || Name.starts_with("construct");
}

std::optional<Construction> findConstruction(const FunctionDecl *Function) {
  const std::optional<Parameters> Pack = trailingPack(Function);
  if (!Pack || !mayConstruct(Function))
    return std::nullopt;
  const QualType Made = elementType(Function);
  if (Made.isNull() || Made->isArrayType())
    return std::nullopt;

  llvm::SmallSetVector<const FunctionDecl *, 16> Reached;
  Reached.insert(Function);
  for (size_t Next = 0; Next < Reached.size(); ++Next) {
    const FunctionDecl *Within = nullptr;
    const Stmt *Body = Reached[Next]->getBody(Within);
    if (!Body)
      continue;
    const Parameters Own = *trailingPack(Reached[Next]);
    const auto Builds = [&](QualType T) {
      return Own.size() == Pack->size() &&
             Function->getASTContext().hasSameUnqualifiedType(T, Made);
    };
    const auto Found = [&](const Expr *Initialiser) {
      return Construction{Within, Within->parameters().take_back(Own.size()),
                          Made, Initialiser};
    };

    SmallVector<const Stmt *, 32> Unseen{Body};
    if (const auto *Constructor = dyn_cast<CXXConstructorDecl>(Within))
      for (const CXXCtorInitializer *Init : Constructor->inits()) {
        if (Init->isWritten() && Init->isAnyMemberInitializer() &&
            Builds(Init->getAnyMember()->getType()))
          return Found(Init->getInit());
        Unseen.push_back(Init->getInit());
      }
    while (!Unseen.empty()) {
      const Stmt *S = Unseen.pop_back_val();
      if (!S)
        continue;
      if (const auto *New = dyn_cast<CXXNewExpr>(S);
          New && New->hasInitializer() && Builds(New->getAllocatedType()))
        return Found(New->getInitializer());
      if (const FunctionDecl *Called = calledBy(S))
        if (const std::optional<Parameters> Passed = trailingPack(Called);
            Passed && endsWith(*Passed, *Pack))
          Reached.insert(Called);
      llvm::append_range(Unseen, S->children());
    }
  }
  return std::nullopt;
}

} // namespace pooltidy::extraction
