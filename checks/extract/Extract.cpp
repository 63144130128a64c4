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
#include "clang/Basic/SourceManager.h"
#include "llvm/ADT/SmallPtrSet.h"
#include <map>

using namespace clang;

namespace pooltidy {
namespace {

class Roots {
public:
  explicit Roots(extraction::Symbols &Table) : Table(Table) {}

  void find(const Decl *D) {
    if (D->isInvalidDecl() || Table.isInSystemHeader(D))
      return;
    if (isa<FunctionDecl, VarDecl>(D)) {
      if (isProvidedHere(D)) {
        add(D);
        addConstructors(D);
      }
    } else if (const auto *Template = dyn_cast<FunctionTemplateDecl>(D)) {
      if (Table.isInSource(D->getLocation()))
        for (const FunctionDecl *Instance : Template->specializations())
          find(Instance);
    } else if (const auto *Friend = dyn_cast<FriendDecl>(D)) {
      if (const NamedDecl *Named = Friend->getFriendDecl())
        find(Named);
    } else if (!isa<FieldDecl>(D)) {
      Table.annotate(D, facts::Annotation::OnOther, 0);
      if (isa<NamespaceDecl, LinkageSpecDecl, ExportDecl, RecordDecl>(D) &&
          !D->isTemplated())
        for (const Decl *Member : cast<DeclContext>(D)->decls())
          find(Member);
      // After `extern template`, the members are those of that declaration.
      if (const auto *Instance = dyn_cast<ClassTemplateSpecializationDecl>(D))
        if (const Decl *Earlier = Instance->getDefinition();
            Earlier && Earlier != D && Earlier->isFromASTFile() &&
            Instance->getSpecializationKind() ==
                TSK_ExplicitInstantiationDefinition)
          find(Earlier);
    }
  }

  void addToUnit() {
    for (const Decl *D : llvm::make_second_range(Found))
      if (const auto *Function = dyn_cast<FunctionDecl>(D))
        Table.callee(Function);
      else
        Table.global(cast<VarDecl>(D));
  }

private:
  /// Headers come first, in an order that precompiling them does not change.
  using Rank = std::tuple<bool, StringRef, unsigned>;

  void add(const Decl *D) {
    const SourceManager &Sources = Table.Context.getSourceManager();
    const SourceLocation Loc = Sources.getExpansionLoc(D->getLocation());
    Found.emplace(Table.isInSource(Loc) ? Rank(true, "", 0)
                                        : Rank(false, Sources.getFilename(Loc),
                                               Sources.getFileOffset(Loc)),
                  D);
  }

  /// In a library, nothing need call the constructors that a header defines,
  /// and yet they say what the methods work on.
  void addConstructors(const Decl *D) {
    const auto *Method = dyn_cast<CXXMethodDecl>(D);
    if (!Method || !Method->isOutOfLine() ||
        !Classes.insert(Method->getParent()).second)
      return;
    for (const CXXConstructorDecl *Each : Method->getParent()->ctors())
      if (Each->isUserProvided() && Each->hasInlineBody() &&
          !Each->isCopyOrMoveConstructor())
        add(Each);
  }

  /// Whether the program may count on this unit for the definition.
  bool isProvidedHere(const Decl *D) {
    if (D->isImplicit() || D->isTemplated() || !Table.isIncluded(D))
      return false;
    const bool InSource = Table.isInSource(D->getLocation());
    if (const auto *Variable = dyn_cast<VarDecl>(D)) {
      if (!Variable->isFileVarDecl() ||
          !Variable->isThisDeclarationADefinition())
        return false;
      const bool IsInstance =
          isTemplateInstantiation(Variable->getTemplateSpecializationKind());
      return InSource || (!IsInstance && Table.Context.DeclMustBeEmitted(D));
    }
    const auto *Function = cast<FunctionDecl>(D);
    if (!Function->doesThisDeclarationHaveABody() ||
        (Function->isDefaulted() && !Function->isUserProvided()))
      return false;
    if (Function->isTemplateInstantiation())
      return Function->getTemplateSpecializationKind() ==
             TSK_ExplicitInstantiationDefinition;
    return InSource || Table.Context.DeclMustBeEmitted(D);
  }

  extraction::Symbols &Table;
  std::multimap<Rank, const Decl *> Found;
  llvm::SmallPtrSet<const CXXRecordDecl *, 8> Classes;
};

} // namespace

facts::Unit extract(ASTContext &Context, const Precompiled &Shared) {
  facts::UnitBuilder Unit;
  extraction::Symbols Table(Context, Unit, Shared);
  Roots Found(Table);
  for (const Decl *D : Shared.Emitted)
    Found.find(D);
  // An explicit instantiation takes over the declaration that a header has
  // made.
  for (const Decl *D :
       llvm::to_vector(Context.getTranslationUnitDecl()->noload_decls()))
    if (!D->isFromASTFile() || isa<ClassTemplateSpecializationDecl>(D))
      Found.find(D);
  Found.addToUnit();
  while (const std::optional<extraction::PendingBody> Body = Table.nextBody())
    extraction::Lowering(Table).lower(*Body);
  return std::move(Unit).finish();
}

} // namespace pooltidy
