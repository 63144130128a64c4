//===- Extract.cpp - From Clang's AST to facts ----------------------------===//
//
// Finds what the unit itself defines, then lowers bodies until all that they
// refer to is lowered too.
//
//===----------------------------------------------------------------------===//

#include "extract/Extract.h"
#include "extract/Lowering.h"
#include "clang/AST/DeclFriend.h"
#include "clang/AST/DeclTemplate.h"

using namespace clang;

namespace pooltidy {

using extraction::Symbols;

static void addRoots(const DeclContext *Scope, Symbols &Table);

/// Whether other units may count on this one for the definition.
static bool isProvidedHere(const FunctionDecl *Function, Symbols &Table) {
  if (!Function->doesThisDeclarationHaveABody() || Function->isImplicit() ||
      Function->isDependentContext())
    return false;
  if (Function->isTemplateInstantiation())
    return Function->getTemplateSpecializationKind() ==
           TSK_ExplicitInstantiationDefinition;
  if (Table.isInSource(Function->getLocation()))
    return !Function->isDefaulted() || Function->isUserProvided();
  return !Function->isInlined() && Function->isExternallyVisible();
}

static bool isProvidedHere(const VarDecl *Variable, Symbols &Table) {
  if (!Variable->hasGlobalStorage() || Variable->isTemplated() ||
      !Variable->isThisDeclarationADefinition())
    return false;
  return Table.isInSource(Variable->getLocation()) ||
         (Variable->hasInit() && !Variable->hasConstantInitialization());
}

static void addRoot(const Decl *D, Symbols &Table) {
  if (D->isInvalidDecl() || Table.isInSystemHeader(D))
    return;
  if (const auto *Function = dyn_cast<FunctionDecl>(D)) {
    if (isProvidedHere(Function, Table))
      Table.callee(Function);
  } else if (const auto *Variable = dyn_cast<VarDecl>(D)) {
    if (isProvidedHere(Variable, Table))
      Table.global(Variable);
  } else if (const auto *Template = dyn_cast<FunctionTemplateDecl>(D)) {
    if (Table.isInSource(D->getLocation()))
      for (const FunctionDecl *Instance : Template->specializations())
        addRoot(Instance, Table);
  } else if (const auto *Friend = dyn_cast<FriendDecl>(D)) {
    if (const NamedDecl *Named = Friend->getFriendDecl())
      addRoot(Named, Table);
  } else if (!isa<FieldDecl>(D)) {
    Table.annotate(D, facts::Annotation::OnOther, 0);
    if (isa<NamespaceDecl, LinkageSpecDecl, ExportDecl, RecordDecl>(D))
      addRoots(cast<DeclContext>(D), Table);
  }
}

static void addRoots(const DeclContext *Scope, Symbols &Table) {
  if (!Scope->isDependentContext())
    for (const Decl *D : Scope->decls())
      addRoot(D, Table);
}

facts::Unit extract(ASTContext &Context) {
  facts::UnitBuilder Unit;
  Symbols Table(Context, Unit);
  addRoots(Context.getTranslationUnitDecl(), Table);
  while (const std::optional<extraction::PendingBody> Body = Table.nextBody())
    extraction::Lowering(Table).lower(*Body);
  return std::move(Unit).finish();
}

} // namespace pooltidy
