//===- Templates.cpp - What an instance of a template rests on ------------===//

#include "parse/Templates.h"
#include "clang/AST/RecursiveASTVisitor.h"
#include "clang/Basic/SourceManager.h"

using namespace clang;

namespace pooltidy::parse {

static bool involves(QualType T, DeclTest Test);

bool involves(ArrayRef<TemplateArgument> Arguments, DeclTest Test) {
  return llvm::any_of(Arguments, [&](const TemplateArgument &Argument) {
    if (Argument.getKind() == TemplateArgument::Pack)
      return involves(Argument.pack_elements(), Test);
    return Argument.getKind() == TemplateArgument::Type &&
           involves(Argument.getAsType(), Test);
  });
}

static bool involves(const TagDecl *Tag, DeclTest Test) {
  const TagDecl *Definition = Tag->getDefinition();
  return Test(Definition ? Definition : Tag);
}

static bool involves(QualType T, DeclTest Test) {
  while (!T->getPointeeType().isNull())
    T = T->getPointeeType();
  if (const TagDecl *Tag = T->getAsTagDecl())
    return isa<ClassTemplateSpecializationDecl>(Tag)
               ? involves(static_cast<const Decl *>(Tag), Test)
               : involves(Tag, Test);
  const auto *Dependent =
      T.getCanonicalType()->getAs<TemplateSpecializationType>();
  if (!Dependent)
    return false;
  const auto *Template = dyn_cast_or_null<ClassTemplateDecl>(
      Dependent->getTemplateName().getAsTemplateDecl());
  return (Template && involves(Template->getTemplatedDecl(), Test)) ||
         involves(Dependent->template_arguments(), Test);
}

bool involves(const Decl *D, DeclTest Test) {
  if (const auto *Class = dyn_cast<ClassTemplateSpecializationDecl>(D))
    return involves(Class->getSpecializedTemplate()->getTemplatedDecl(),
                    Test) ||
           involves(Class->getTemplateArgs().asArray(), Test);
  if (const auto *Variable = dyn_cast<VarTemplateSpecializationDecl>(D))
    return Test(Variable->getSpecializedTemplate()) ||
           involves(Variable->getTemplateArgs().asArray(), Test);
  const FunctionDecl *Function = D->getAsFunction();
  return Function &&
         llvm::any_of(Function->parameters(), [&](const ParmVarDecl *Each) {
           return involves(Each->getType(), Test);
         });
}

ArrayRef<TemplateArgument> argumentsOf(const Decl *D) {
  if (const auto *Class = dyn_cast<ClassTemplateSpecializationDecl>(D))
    return Class->getTemplateArgs().asArray();
  if (const auto *Variable = dyn_cast<VarTemplateSpecializationDecl>(D))
    return Variable->getTemplateArgs().asArray();
  if (const auto *Function = dyn_cast<FunctionDecl>(D))
    if (const auto *Arguments = Function->getTemplateSpecializationArgs())
      return Arguments->asArray();
  const auto *Owner = dyn_cast<CXXRecordDecl>(D->getDeclContext());
  return Owner ? argumentsOf(Owner) : ArrayRef<TemplateArgument>();
}

namespace {

/// Stops at the first construct that may fail quietly for an incomplete class.
class ProbeFinder : public RecursiveASTVisitor<ProbeFinder> {
public:
  bool VisitRequiresExpr(RequiresExpr *) { return false; }
  bool VisitConceptSpecializationExpr(ConceptSpecializationExpr *) {
    return false;
  }
  bool VisitTemplateTypeParmDecl(TemplateTypeParmDecl *Parameter) {
    return !Parameter->hasTypeConstraint();
  }
  bool VisitDecltypeType(DecltypeType *) { return !IsInSignature; }
  bool VisitUnaryExprOrTypeTraitExpr(UnaryExprOrTypeTraitExpr *) {
    return !IsInSignature;
  }
  bool VisitDependentNameType(DependentNameType *) { return !IsInSignature; }

  bool IsInSignature = false;
};

} // namespace

bool canProbe(const Decl *D) {
  TemplateDecl *Template = nullptr;
  bool HasPartial = false;
  if (const auto *Class = dyn_cast<ClassTemplateSpecializationDecl>(D)) {
    SmallVector<ClassTemplatePartialSpecializationDecl *> Partial;
    Class->getSpecializedTemplate()->getPartialSpecializations(Partial);
    Template = Class->getSpecializedTemplate();
    HasPartial = !Partial.empty();
  } else if (const auto *Value = dyn_cast<VarTemplateSpecializationDecl>(D)) {
    SmallVector<VarTemplatePartialSpecializationDecl *> Partial;
    Value->getSpecializedTemplate()->getPartialSpecializations(Partial);
    Template = Value->getSpecializedTemplate();
    HasPartial = !Partial.empty();
  } else if (const auto *Function = dyn_cast<FunctionDecl>(D)) {
    Template = Function->getPrimaryTemplate();
  }
  if (!Template || D->getASTContext().getSourceManager().isInSystemHeader(
                       Template->getLocation()))
    return false;

  ProbeFinder Finder;
  if (HasPartial || !Finder.TraverseDecl(Template))
    return true;
  const auto *Function = dyn_cast<FunctionDecl>(Template->getTemplatedDecl());
  Finder.IsInSignature = true;
  return Function && !(Finder.TraverseType(Function->getType()) &&
                       llvm::all_of(*Template->getTemplateParameters(),
                                    [&](NamedDecl *Each) {
                                      return Finder.TraverseDecl(Each);
                                    }));
}

} // namespace pooltidy::parse
