//===- Watcher.cpp - What a file takes from a shared header ---------------===//

#include "parse/Watcher.h"
#include "parse/Templates.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/Basic/SourceManager.h"

using namespace clang;

namespace pooltidy::parse {

bool isForeign(const Decl *D, PlaceTest Included) {
  return llvm::none_of(D->redecls(), [&](const Decl *Each) {
    return Included(Each->getLocation());
  });
}

bool isSpecialisation(const FunctionDecl *Function) {
  return Function->getTemplateSpecializationKind() ==
             TSK_ExplicitSpecialization &&
         !Function->getASTContext().getSourceManager().isInSystemHeader(
             Function->getLocation());
}

/// Trying an overload that loses can refer to a constructor of its parameter.
/// To use a class that it lacks, a file must choose more than that.
static bool buildsForeign(const FunctionDecl *Function, PlaceTest Included) {
  const auto *Constructor = dyn_cast<CXXConstructorDecl>(Function);
  return Constructor && argumentsOf(Constructor).empty() &&
         isForeign(Constructor->getParent(), Included);
}

/// After an error the file is parsed in another way.
bool Watcher::HandleTopLevelDecl(DeclGroupRef) {
  return !Context->getDiagnostics().hasErrorOccurred();
}

void Watcher::CompleteTentativeDefinition(VarDecl *Variable) {
  if (Variable->isFromASTFile())
    Emitted.push_back(Variable);
}

void Watcher::HandleInterestingDecl(DeclGroupRef Group) {
  llvm::append_range(Emitted, Group);
}

void Watcher::DeclRead(GlobalDeclID, const Decl *D) {
  if (isa<TagDecl, TypedefNameDecl, VarDecl>(D) && !isa<ParmVarDecl>(D) &&
      D->getDeclContext() &&
      (D->getDeclContext()->isFileContext() ||
       isa<LinkageSpecDecl>(D->getDeclContext())) &&
      Unknown.contains(FileOf.place(D->getLocation())))
    const_cast<Decl *>(D)->clearIdentifierNamespace();
  if (isa<FunctionDecl, ClassTemplateSpecializationDecl,
          VarTemplateSpecializationDecl>(D))
    Instances.push_back(cast<NamedDecl>(D));
  if (const auto *Function = dyn_cast<FunctionDecl>(D)) {
    // Sema sets this again if the function is chosen in this file.
    const_cast<FunctionDecl *>(Function)->setReferenced(false);
    Functions.push_back(Function);
  } else if (const auto *Class = dyn_cast<ClassTemplateSpecializationDecl>(D);
             Class && Class->isExplicitSpecialization()) {
    // Reading an unrelated declaration may have brought it in.
    const_cast<ClassTemplateSpecializationDecl *>(Class)
        ->setCompleteDefinitionRequired(false);
    Specialisations.push_back(Class);
  } else if (const auto *Value = dyn_cast<VarTemplateSpecializationDecl>(D);
             Value && Value->isExplicitSpecialization()) {
    Specialisations.push_back(Value);
  } else if (isa<ValueDecl, TypedefNameDecl>(D)) {
    Consulted.insert(D->getDeclContext());
  }
}

void Watcher::AddedCXXTemplateSpecialization(const FunctionTemplateDecl *,
                                             const FunctionDecl *Function) {
  Functions.push_back(Function);
  Instances.push_back(Function);
}

void Watcher::AddedCXXTemplateSpecialization(
    const ClassTemplateDecl *, const ClassTemplateSpecializationDecl *Class) {
  Instances.push_back(Class);
}

void Watcher::AddedCXXTemplateSpecialization(
    const VarTemplateDecl *, const VarTemplateSpecializationDecl *Value) {
  Instances.push_back(Value);
}

bool Watcher::wasUsed(const NamedDecl *Special) const {
  const auto *Class = dyn_cast<CXXRecordDecl>(Special);
  return !Class || Class->isCompleteDefinitionRequired() ||
         Consulted.contains(Class);
}

const NamedDecl *Watcher::intruder(PlaceTest Included) {
  const auto IsForeign = [&](const Decl *D) { return isForeign(D, Included); };
  // Looking at these can load more of them.
  for (const FunctionDecl *Function : std::exchange(Functions, {})) {
    if (!Function->isThisDeclarationReferenced() || Function->isImplicit())
      continue;
    const FunctionDecl *Pattern = Function->getTemplateInstantiationPattern(
        /*ForDefinition=*/false);
    if (IsForeign(Pattern && !isSpecialisation(Function) ? Pattern
                                                         : Function) &&
        !buildsForeign(Function, Included))
      return Function;
  }
  const SourceManager &Sources = Context->getSourceManager();
  for (const NamedDecl *Special : std::exchange(Specialisations, {}))
    if (!Sources.isInSystemHeader(Special->getLocation()) && wasUsed(Special) &&
        IsForeign(Special) && !involves(Special, IsForeign))
      return Special;

  // A class that the file only declares must not seem complete to it.
  Probes Probing;
  const Decl *Completed = nullptr;
  const auto IsCompleted = [&](const Decl *Class) {
    Completed = Class;
    return isa<RecordDecl>(Class) && !Included(Class->getLocation()) &&
           !IsForeign(Class);
  };
  for (const NamedDecl *Instance : std::exchange(Instances, {}))
    if (!Sources.isInSystemHeader(Instance->getLocation()) &&
        involves(argumentsOf(Instance), IsCompleted) &&
        Probing.contains(Instance))
      return cast<NamedDecl>(Completed);
  return nullptr;
}

} // namespace pooltidy::parse
