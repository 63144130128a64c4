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

static void addNamespacesOf(ArrayRef<TemplateArgument> Arguments,
                            Namespaces &Found) {
  for (const TemplateArgument &Each : Arguments)
    if (Each.getKind() == TemplateArgument::Pack)
      addNamespacesOf(Each.pack_elements(), Found);
    else if (Each.getKind() == TemplateArgument::Type)
      addNamespacesOf(Each.getAsType(), Found);
    else if (Each.getKind() == TemplateArgument::Template)
      Found.insert(nullptr);
}

void addNamespacesOf(QualType T, Namespaces &Found) {
  while (T->isPointerType() || T->isReferenceType() || T->isArrayType())
    T = T->isArrayType() ? T->getAsArrayTypeUnsafe()->getElementType()
                         : T->getPointeeType();
  if (const auto *Function = T->getAs<FunctionProtoType>()) {
    for (const QualType Each : Function->param_types())
      addNamespacesOf(Each, Found);
    return addNamespacesOf(Function->getReturnType(), Found);
  }
  const TagDecl *Tag = T->getAsTagDecl();
  if (!Tag && !T->isBuiltinType())
    Found.insert(nullptr);
  if (!Tag || !Found.insert(Tag).second)
    return;
  if (const auto *Instance = dyn_cast<ClassTemplateSpecializationDecl>(Tag))
    addNamespacesOf(Instance->getTemplateArgs().asArray(), Found);
  if (const auto *Class = dyn_cast<CXXRecordDecl>(Tag);
      Class && Class->hasDefinition())
    for (const CXXBaseSpecifier &Base : Class->bases())
      addNamespacesOf(Base.getType(), Found);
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

/// Whether matching \p Written looks only at a type's form, as for `const T &`.
static bool isForm(const TemplateArgument &Written) {
  if (!Written.isInstantiationDependent())
    return true;
  if (Written.getKind() != TemplateArgument::Type)
    return false;
  const QualType T = Written.getAsType().getNonPackExpansionType();
  if (const auto *Id = T->getAs<TemplateSpecializationType>())
    return !Id->isTypeAlias() && llvm::all_of(Id->template_arguments(), isForm);
  return isa<clang::PointerType, ReferenceType>(T)
             ? isForm(T->getPointeeType())
             : isa<TemplateTypeParmType>(T);
}

/// Whether the choice of a partial specialisation could be such a construct.
template <class Partial> static bool choosesByProbe(auto *Template) {
  SmallVector<Partial *> All;
  Template->getPartialSpecializations(All);
  const auto IsComputed = [](const NamedDecl *Parameter) {
    if (const auto *Type = dyn_cast<TemplateTypeParmDecl>(Parameter))
      return Type->hasDefaultArgument() &&
             !isForm(Type->getDefaultArgument().getArgument());
    const auto *Value = dyn_cast<NonTypeTemplateParmDecl>(Parameter);
    return Value && Value->hasDefaultArgument() &&
           !isForm(Value->getDefaultArgument().getArgument());
  };
  return llvm::any_of(All, [&](Partial *Each) {
    return llvm::any_of(*Template->getTemplateParameters(), IsComputed) ||
           !ProbeFinder().TraverseDecl(Each) ||
           !llvm::all_of(Each->getTemplateArgsAsWritten()->arguments(),
                         [](const TemplateArgumentLoc &Written) {
                           return isForm(Written.getArgument());
                         });
  });
}

static bool canProbe(TemplateDecl *Template) {
  ProbeFinder Finder;
  if (!Finder.TraverseDecl(Template))
    return true;
  if (auto *Class = dyn_cast<ClassTemplateDecl>(Template))
    return choosesByProbe<ClassTemplatePartialSpecializationDecl>(Class);
  if (auto *Value = dyn_cast<VarTemplateDecl>(Template))
    return choosesByProbe<VarTemplatePartialSpecializationDecl>(Value);
  Finder.IsInSignature = true;
  return !Finder.TraverseType(Template->getAsFunction()->getType()) ||
         !llvm::all_of(
             *Template->getTemplateParameters(),
             [&](NamedDecl *Each) { return Finder.TraverseDecl(Each); });
}

bool Probes::contains(const Decl *D) {
  TemplateDecl *Template = nullptr;
  if (const auto *Class = dyn_cast<ClassTemplateSpecializationDecl>(D))
    Template = Class->getSpecializedTemplate();
  else if (const auto *Value = dyn_cast<VarTemplateSpecializationDecl>(D))
    Template = Value->getSpecializedTemplate();
  else if (const auto *Function = dyn_cast<FunctionDecl>(D))
    Template = Function->getPrimaryTemplate();
  if (!Template)
    return false;
  const auto [Entry, IsNew] = Known.try_emplace(Template);
  if (IsNew)
    Entry->second = !D->getASTContext().getSourceManager().isInSystemHeader(
                        Template->getLocation()) &&
                    canProbe(Template);
  return Entry->second;
}

} // namespace pooltidy::parse
