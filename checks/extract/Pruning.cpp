//===- Pruning.cpp - Sparing Clang the bodies that are never read ---------===//
//
// Sealed code reaches the user's through its template arguments alone. Of what
// it reaches, the facts list special members, call operators and what walks a
// view, and these lack a body only if nothing else has instantiated them.
//
//===----------------------------------------------------------------------===//

#include "extract/Pruning.h"
#include "extract/Symbols.h"
#include "clang/AST/DeclTemplate.h"
#include "llvm/ADT/DenseSet.h"

using namespace clang;

namespace pooltidy {
namespace {

class Pruner : public ASTConsumer {
  void Initialize(ASTContext &Context) override {
    Table.emplace(Context, Scratch);
  }

  /// Such code cannot name anything of the user's.
  bool shouldSkipFunctionBody(Decl *D) override {
    const FunctionDecl *Function = D->getAsFunction();
    return Function && !Function->isTemplated() &&
           Table->isInSystemHeader(Function) && Table->willBeSealed(Function);
  }

  void HandleCXXImplicitFunctionInstantiation(FunctionDecl *Function) override {
    if (!isCandidate(Function))
      return;
    Seen.clear();
    if (dependsOnUser(Function))
      return;
    Settled.insert(Seen.begin(), Seen.end());
    Function->setHasSkippedBody();
  }

  /// Whether this is sealed code that neither Clang nor the search for a
  /// forwarded construction has to read.
  bool isCandidate(const FunctionDecl *Function) {
    const FunctionDecl *Pattern = Function->getTemplateInstantiationPattern();
    if (!Pattern || !Pattern->isThisDeclarationADefinition() ||
        Function->isDefined())
      return false;
    const bool ClangNeedsBody =
        Function->isConstexpr() || Function->getReturnType()->isUndeducedType();
    const bool Forwards = !Pattern->param_empty() &&
                          Pattern->parameters().back()->isParameterPack();
    return !ClangNeedsBody && !Forwards && Table->isSealed(Function);
  }

  /// Looks at the template arguments of \p Scope and of all that encloses it.
  bool dependsOnUser(const DeclContext *Scope) {
    for (; Scope; Scope = Scope->getParent()) {
      const TemplateArgumentList *Arguments = nullptr;
      if (const auto *Class = dyn_cast<ClassTemplateSpecializationDecl>(Scope))
        Arguments = &Class->getTemplateArgs();
      else if (const auto *Function = dyn_cast<FunctionDecl>(Scope))
        Arguments = Function->getTemplateSpecializationArgs();
      if (Arguments && awaitsUse(Arguments->asArray()))
        return true;
    }
    return false;
  }

  bool awaitsUse(ArrayRef<TemplateArgument> Arguments) {
    return llvm::any_of(Arguments, [&](const TemplateArgument &Argument) {
      if (Argument.getKind() == TemplateArgument::Pack)
        return awaitsUse(Argument.pack_elements());
      if (Argument.getKind() != TemplateArgument::Type)
        return false;
      QualType T = Argument.getAsType();
      while (!T->getPointeeType().isNull())
        T = T->getPointeeType();
      return awaitsUse(T);
    });
  }

  /// Whether copying, destroying or calling a \p T may instantiate anything
  /// that the facts would list.
  bool awaitsUse(QualType T) {
    // A binder lists what it holds as a signature.
    if (const auto *Signature = T->getAs<FunctionProtoType>())
      return awaitsUse(Signature->getReturnType()) ||
             llvm::any_of(Signature->param_types(),
                          [&](QualType Each) { return awaitsUse(Each); });
    const CXXRecordDecl *Class =
        T->getBaseElementTypeUnsafe()->getAsCXXRecordDecl();
    if (!Class || Settled.contains(Class) || !Seen.insert(Class).second)
      return false;
    // The facts list what a sealed type holds only once it is instantiated.
    if (Table->isSealed(Class))
      return awaitsInstantiation(Class) || dependsOnUser(Class);
    Class = Class->getDefinition();
    return !Class || Class->isBeingDefined() ||
           extraction::initialisesObject(Class) ||
           llvm::any_of(Class->decls(), isMemberOnDemand) ||
           llvm::any_of(Class->bases(),
                        [&](const CXXBaseSpecifier &Base) {
                          return awaitsUse(Base.getType());
                        }) ||
           llvm::any_of(Class->fields(), [&](const FieldDecl *Field) {
             return awaitsUse(Field->getType());
           });
  }

  static bool awaitsInstantiation(const CXXRecordDecl *Class) {
    return isa<ClassTemplateSpecializationDecl>(Class) &&
           !Class->hasDefinition();
  }

  static bool isMemberOnDemand(const Decl *Member) {
    const auto *Method =
        dyn_cast_or_null<CXXMethodDecl>(Member->getAsFunction());
    if (!Method || !Method->isUserProvided())
      return false;
    if (isa<FunctionTemplateDecl>(Member))
      return Method->getOverloadedOperator() == OO_Call;
    const auto *Constructor = dyn_cast<CXXConstructorDecl>(Method);
    return Method->isTemplateInstantiation() && !Method->isDefined() &&
           (isa<CXXDestructorDecl>(Method) || extraction::walksView(Method) ||
            (Constructor && Constructor->isCopyOrMoveConstructor()) ||
            Method->getOverloadedOperator() == OO_Call ||
            Method->getOverloadedOperator() == OO_Equal);
  }

  facts::UnitBuilder Scratch;
  std::optional<extraction::Names> Table;
  /// Classes that await nothing, and those met by the question in hand.
  llvm::DenseSet<const CXXRecordDecl *> Settled, Seen;
};

} // namespace

std::unique_ptr<ASTConsumer> createPruner() {
  return std::make_unique<Pruner>();
}

} // namespace pooltidy
