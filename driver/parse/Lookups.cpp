//===- Lookups.cpp - Whether names still mean the same --------------------===//
//
// Walks the project's code as it is written. What templates choose when they
// are instantiated is watched in Watcher.cpp.
//
//===----------------------------------------------------------------------===//

#include "parse/Lookups.h"
#include "extract/Compat.h"
#include "parse/Influence.h"
#include "parse/Templates.h"
#include "clang/AST/RecursiveASTVisitor.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Basic/Version.h"
#include "llvm/ADT/DenseSet.h"

using namespace clang;

namespace pooltidy::parse {

Hash FileNamer::operator()(SourceLocation Loc) {
  if (Loc.isInvalid())
    return 0;
  const FileID File = Sources.getFileID(Sources.getExpansionLoc(Loc));
  auto [Entry, IsNew] = Known.try_emplace(File);
  if (IsNew)
    Entry->second = identify(Sources, File);
  return Entry->second;
}

Hash FileNamer::place(SourceLocation Loc) {
  return (*this)(Loc) + Sources.getFileOffset(Sources.getExpansionLoc(Loc));
}

namespace {

/// The namespace that a name declared in \p Scope is found in.
const DeclContext *visibleIn(const DeclContext *Scope) {
  while (!Scope->isTranslationUnit()) {
    const auto *Space = dyn_cast<NamespaceDecl>(Scope);
    if (Space && !Space->isInline() && !Space->isAnonymousNamespace())
      break;
    Scope = Scope->getParent();
  }
  return Scope->getPrimaryContext();
}

Hash scopeKey(const DeclContext *Scope) {
  std::string Text;
  for (; Scope; Scope = Scope->getParent()) {
    Text += ':';
    if (const auto *Space = dyn_cast<NamespaceDecl>(Scope))
      Text += Space->getName();
  }
  return store::hash(Text);
}

Hash nameKey(DeclarationName Name, const DeclContext *Scope) {
  return store::hash(Name.getAsString()) + scopeKey(Scope);
}

/// The name as arguments find it, if they lead to \p Scope; null for anywhere.
/// No using-directive shifts it.
Hash argumentKey(DeclarationName Name, const DeclContext *Scope) {
  return mix(nameKey(Name, Scope), 1);
}

/// A class's definition counts as a name that a test of completeness seeks.
Hash definitionKey(const Decl *Class) {
  return nameKey(cast<NamedDecl>(Class)->getDeclName(),
                 visibleIn(Class->getDeclContext())) +
         1;
}

/// Whether \p D brings a name into the namespace that it is in already.
bool isRedundant(const NamedDecl *D) {
  const auto *Shadow = dyn_cast<UsingShadowDecl>(D);
  return Shadow &&
         Shadow->getDeclContext()->getRedeclContext()->Equals(
             Shadow->getTargetDecl()->getDeclContext()->getRedeclContext());
}

/// Each function of the name had its own namespaces, but one is left to see.
bool isOverloadSet(const Expr *Argument) {
  if (const auto *Address = dyn_cast<UnaryOperator>(Argument))
    Argument = Address->getSubExpr()->IgnoreParens();
  const auto *Named = dyn_cast<DeclRefExpr>(Argument);
  return Named && Named->hadMultipleCandidates();
}

bool hasKeyword(const Type *T) {
#if CLANG_VERSION_MAJOR >= 22
  const auto *Named = dyn_cast<TagType>(T);
#else
  const auto *Named = dyn_cast<ElaboratedType>(T);
#endif
  return Named && Named->getKeyword() != ElaboratedTypeKeyword::None &&
         Named->getKeyword() != ElaboratedTypeKeyword::Typename;
}

bool hasQualifier(TypeLoc Written) {
#if CLANG_VERSION_MAJOR >= 22
  return Written.getPrefix().hasQualifier();
#else
  const auto Named = Written.getAs<ElaboratedTypeLoc>();
  return Named && Named.getQualifierLoc().hasQualifier();
#endif
}

class Finder : public RecursiveASTVisitor<Finder> {
public:
  Finder(ASTContext &Context, HeaderSearch &Headers)
      : Sources(Context.getSourceManager()), Headers(Headers), FileOf(Sources) {
    for (unsigned Each = 0; Each < Sources.local_sloc_entry_size(); ++Each)
      if (const SrcMgr::SLocEntry &Entry = Sources.getLocalSLocEntry(Each);
          Entry.isFile())
        ++Readings[&Entry.getFile().getContentCache()];
  }

  Lookups Result;

  void walk(const DeclContext *Scope) {
    for (Decl *D : llvm::to_vector(Scope->noload_decls())) {
      if (D->isFromASTFile())
        continue;
      if (isa<NamespaceDecl, LinkageSpecDecl, ExportDecl>(D)) {
        walk(cast<DeclContext>(D));
      } else if (Sources.isInSystemHeader(D->getLocation())) {
        if (takesOnlyNumbers(D))
          declare(cast<NamedDecl>(D));
        if (const auto *Named = dyn_cast<NamedDecl>(D))
          SystemNames.push_back(Named);
      } else {
        if (const auto *Named = dyn_cast<NamedDecl>(D))
          declare(Named);
        Within = visibleIn(D->getDeclContext());
        TraverseDecl(D);
      }
    }
  }

  /// Operators are left out, as their arguments find them anyway.
  void offerSystemNames(bool OnlyUsed) {
    for (const NamedDecl *D : SystemNames)
      if (D->getIdentifier() && !D->isCXXClassMember() &&
          !isa<BaseUsingDecl, ClassTemplateSpecializationDecl,
               VarTemplateSpecializationDecl>(D) &&
          (!OnlyUsed || Unqualified.contains(D->getDeclName())))
        Result.Offered.push_back(
            {nameKey(D->getDeclName(), visibleIn(D->getDeclContext())),
             FileOf(D->getLocation()), entity(D)});
  }

  bool VisitDecl(Decl *D) {
    if (D->hasAttr<AnnotateAttr>() && !isa<FunctionDecl, VarDecl, FieldDecl>(D))
      Result.Unshareable.push_back(FileOf(D->getLocation()));
    return true;
  }

  bool VisitFunctionDecl(FunctionDecl *D) {
    // Any other matters only if it is called, which Watcher.cpp sees.
    const bool ShapesCallers =
        D->isConstexpr() || D->isDeleted() ||
        D->getDeclaredReturnType()->getContainedDeducedType();
    return !ShapesCallers || addIfSpecial(D);
  }
  bool VisitVarDecl(VarDecl *D) { return addIfSpecial(D); }
  bool VisitCXXRecordDecl(CXXRecordDecl *D) {
    if (D->isThisDeclarationADefinition() && !D->isFirstDecl())
      Result.Declared.push_back({definitionKey(D), FileOf(D->getLocation()),
                                 entity(D), offsetOf(D->getLocation())});
    // A class template's are looked up, and so watched where they are read.
    return isa<ClassTemplateSpecializationDecl>(D) || addIfSpecial(D);
  }

  bool VisitClassTemplateDecl(ClassTemplateDecl *D) { return addProbes(D); }
  bool VisitVarTemplateDecl(VarTemplateDecl *D) { return addProbes(D); }

  bool VisitConceptSpecializationExpr(ConceptSpecializationExpr *E) {
    involves(E->getTemplateArguments(), [&](const Decl *Class) {
      useDefinition(E->getBeginLoc(), Class);
      return false;
    });
    return true;
  }

  bool VisitCastExpr(CastExpr *E) {
    if (E->getCastKind() == CK_DerivedToBase)
      if (const auto *Class =
              E->getSubExpr()->getType()->getPointeeCXXRecordDecl())
        useDefinition(E->getBeginLoc(), Class->getDefinition());
    return true;
  }

  bool VisitDeclRefExpr(DeclRefExpr *E) {
    const NamedDecl *Found =
        isRedundant(E->getFoundDecl()) ? E->getDecl() : E->getFoundDecl();
    if (use(E->getLocation(), Found, E->hasQualifier()) && !E->hasQualifier())
      useDirectives(E->getLocation(), Found);
    return true;
  }

  bool VisitCallExpr(CallExpr *E) {
    const auto *Named = dyn_cast<DeclRefExpr>(E->getCallee()->IgnoreImpCasts());
    const auto *Callee = Named ? Named->getDecl()->getAsFunction() : nullptr;
    if (!Callee || Named->hasQualifier() ||
        (Callee->isCXXClassMember() && !Callee->isOverloadedOperator()))
      return true;
    const Hash File = userAt(Named->getLocation());
    Namespaces Searched;
    for (const Expr *Each : E->arguments()) {
      Each = Each->IgnoreUnlessSpelledInSource();
      const QualType T = Each->getType().getCanonicalType();
      if (isOverloadSet(Each))
        Searched.insert(nullptr);
      else if (Passed.insert({File, Callee, T.getTypePtr()}).second)
        addNamespacesOf(T, Searched);
    }
    if (!Searched.empty())
      Searched.insert(visibleIn(Callee->getDeclContext()));
    for (const DeclContext *Space : Searched)
      Result.Used.push_back({argumentKey(Callee->getDeclName(),
                                         Space ? visibleIn(Space) : nullptr),
                             File, entity(Callee)});
    return true;
  }

  bool VisitMemberExpr(MemberExpr *E) {
    use(E->getMemberLoc(), E->getMemberDecl());
    return true;
  }

  bool VisitCXXConstructExpr(CXXConstructExpr *E) {
    use(E->getLocation(), E->getConstructor());
    return true;
  }

  bool VisitUnresolvedLookupExpr(UnresolvedLookupExpr *E) {
    // Arguments find the rest when the template is instantiated.
    if (!E->requiresADL())
      for (const NamedDecl *Candidate : E->decls())
        if (!Sources.isInSystemHeader(Candidate->getLocation()))
          use(E->getNameLoc(), Candidate, /*IsQualified=*/true);
    return true;
  }

  bool VisitTypeLoc(TypeLoc Written) {
    const Type *T = Written.getTypePtr();
    const SourceLocation Loc = Written.getEndLoc();
    // "friend class X" and "struct X *" declare X if nothing has yet.
    if (hasKeyword(T))
      Elaborated = Loc;
    if (hasQualifier(Written))
      Qualified = Loc;
    if (const auto *Alias = dyn_cast<TypedefType>(T)) {
      // Several system headers offer each of C's typedefs, to whoever is first.
      if (!Sources.isInSystemHeader(Alias->getDecl()->getLocation()))
        use(Loc, Alias->getDecl(), Loc == Qualified);
    } else if (isa<TagType>(T) && (Loc != Elaborated || !isAtHome(T))) {
      use(Loc, T->getAsTagDecl(), Loc == Qualified);
    } else if (const auto *Id = dyn_cast<TemplateSpecializationType>(T)) {
      use(Loc, Id->getTemplateName().getAsTemplateDecl(), Loc == Qualified);
    }
    return true;
  }

private:
  /// Whether declaring the class here would give the same one.
  bool isAtHome(const Type *T) const {
    return visibleIn(T->getAsTagDecl()->getDeclContext())->Equals(Within);
  }

  /// Such overloads, as of abs, are the ones that change a call unnoticed.
  static bool takesOnlyNumbers(const Decl *D) {
    const auto *Named = dyn_cast<NamedDecl>(D);
    const auto *Function =
        Named ? dyn_cast<FunctionDecl>(Named->getUnderlyingDecl()) : nullptr;
    return Function && !Function->isImplicit() && !Function->param_empty() &&
           llvm::all_of(Function->parameters(), [](const ParmVarDecl *Each) {
             return Each->getType()->isBuiltinType();
           });
  }

  /// A file that is read many times is each time a part of its includer.
  Hash userAt(SourceLocation Loc) {
    while (Loc.isValid()) {
      const FileID File = Sources.getFileID(Sources.getExpansionLoc(Loc));
      const OptionalFileEntryRef Entry = Sources.getFileEntryRefForID(File);
      const SourceLocation Includer = Sources.getIncludeLoc(File);
      if (!Entry || !FileOf(Includer) || isGuarded(Headers, *Entry) ||
          Readings.lookup(
              &Sources.getSLocEntry(File).getFile().getContentCache()) == 1)
        break;
      Loc = Includer;
    }
    return FileOf(Loc);
  }

  std::vector<Hash> filesDeclaring(const Decl *D) {
    std::vector<Hash> Files;
    for (const Decl *Each : D->redecls())
      Files.push_back(FileOf(Each->getLocation()));
    return Files;
  }

  template <class T> bool addIfSpecial(const T *D) {
    if (D->getTemplateSpecializationKind() != TSK_ExplicitSpecialization ||
        isa<VarTemplateSpecializationDecl>(D))
      return true;
    Specialisation Made{FileOf(D->getLocation()), {}};
    if (const auto *Owner = dyn_cast<CXXRecordDecl>(D->getDeclContext()))
      Made.Needs.push_back(filesDeclaring(Owner));
    else if (const FunctionDecl *Function = D->getAsFunction();
             Function && Function->getPrimaryTemplate())
      Made.Needs.push_back(filesDeclaring(Function->getPrimaryTemplate()));
    involves(argumentsOf(D), [&](const Decl *Class) {
      Made.Needs.push_back(filesDeclaring(Class));
      return false;
    });
    Result.Specialisations.push_back(std::move(Made));
    return true;
  }

  /// An instance keeps the answer that it got where it was first needed.
  template <class T> bool addProbes(const T *Template) {
    for (const auto *Instance : Template->specializations()) {
      const SourceLocation Asked = Instance->getPointOfInstantiation();
      if (Asked.isValid() && Probing.contains(Instance))
        involves(argumentsOf(Instance), [&](const Decl *Class) {
          if (!cast<TagDecl>(Class)->isCompleteDefinition() ||
              Sources.isBeforeInTranslationUnit(Asked, Class->getLocation()))
            Result.Used.push_back({definitionKey(Class), userAt(Asked), 0});
          else if (FileOf(Asked) != FileOf(Template->getLocation()))
            useDefinition(Asked, Class);
          return false;
        });
    }
    return true;
  }

  void useDefinition(SourceLocation Loc, const Decl *Class) {
    if (Class && !Class->isFirstDecl())
      add({userAt(Loc), {FileOf(Class->getLocation())}});
  }

  Hash entity(const NamedDecl *D) {
    const Decl *First = D->getUnderlyingDecl();
    if (const auto *Template = dyn_cast<RedeclarableTemplateDecl>(First))
      First = Template->getTemplatedDecl();
    // `typedef struct S S` gives one thing its name twice.
    if (const auto *Alias = dyn_cast<TypedefNameDecl>(First))
      if (const TagDecl *Tag = Alias->getUnderlyingType()->getAsTagDecl();
          Tag && Tag->getDeclName() == Alias->getDeclName() &&
          Alias->getASTContext().hasSameType(Alias->getUnderlyingType(),
                                             extraction::typeOf(Tag)) &&
          !isa<ClassTemplateSpecializationDecl>(Tag))
        First = Tag;
    return FileOf.place(First->getCanonicalDecl()->getLocation());
  }

  uint64_t offsetOf(SourceLocation Loc) const {
    return Sources.getFileOffset(Sources.getExpansionLoc(Loc));
  }

  /// A name is listed only in its own namespace, so a chain loses track of it.
  static Hash shiftOf(const UsingDirectiveDecl *Using) {
    const NamespaceDecl *Space = Using->getNominatedNamespace();
    if (llvm::any_of(Space->using_directives(),
                     [](const Decl *Each) { return !Each->isImplicit(); }))
      return 0;
    return scopeKey(visibleIn(Using->getDeclContext())) -
           scopeKey(visibleIn(Space));
  }

  /// Only a value of an enum converts to it.
  Hash fileOfEnumTaken(const NamedDecl *D) {
    if (const FunctionDecl *Function = D->getAsFunction())
      for (const ParmVarDecl *Each : Function->parameters())
        if (const auto *Enum = dyn_cast_or_null<EnumDecl>(
                Each->getType().getNonReferenceType()->getAsTagDecl());
            Enum && !Each->hasDefaultArg())
          return FileOf(Enum->getFirstDecl()->getLocation());
    return 0;
  }

  void declare(const NamedDecl *D) {
    const Hash File = FileOf(D->getLocation());
    const uint64_t Offset = offsetOf(D->getLocation());
    if (const auto *Using = dyn_cast<UsingDirectiveDecl>(D);
        Using && !D->isImplicit())
      Result.Directives.push_back({File, Offset, shiftOf(Using)});
    if (const auto *Enum = dyn_cast<EnumDecl>(D); Enum && !Enum->isScoped())
      for (const EnumConstantDecl *Each : Enum->enumerators())
        declare(Each);
    if (isa<UsingDirectiveDecl, BaseUsingDecl>(D) || isRedundant(D) ||
        !D->getDeclName() ||
        !D->getDeclContext()->getRedeclContext()->isFileContext())
      return;
    // What needs a type that this file defines is of no use to earlier files.
    if (involves(D, [&](const Decl *Type) {
          return FileOf(Type->getLocation()) == File;
        }))
      return;
    const DeclarationName Name = D->getDeclName();
    const DeclContext *Home = visibleIn(D->getDeclContext());
    const Hash Needs = fileOfEnumTaken(D);
    Result.Declared.push_back(
        {nameKey(Name, Home), File, entity(D), Offset, Needs});
    // Arguments find it only if their types lead to its namespace.
    if (!isa<UsingShadowDecl>(D) && D->getAsFunction() && !takesOnlyNumbers(D))
      for (const DeclContext *Space : {Home, {}})
        Result.Declared.push_back(
            {argumentKey(Name, Space), File, entity(D), Offset,
             Needs ? Needs : FileOf(cast<Decl>(Home)->getLocation())});
  }

  /// Notes the scopes where a rival to \p D would be found. Only a function can
  /// have one from further out than itself.
  void useName(Hash File, const NamedDecl *D) {
    const DeclarationName Name = D->getDeclName();
    Unqualified.insert(Name);
    const bool IsFunction = D->getUnderlyingDecl()->getAsFunction();
    for (const DeclContext *Scope = Within; Scope; Scope = Scope->getParent()) {
      Result.Used.push_back({nameKey(Name, Scope), File, entity(D)});
      if (!IsFunction && Scope->Equals(visibleIn(D->getDeclContext())))
        break;
    }
  }

  /// Whether this is a new use of something at namespace scope.
  bool use(SourceLocation Loc, const NamedDecl *D, bool IsQualified = false) {
    if (!D || D->isTemplateParameter() || D->getParentFunctionOrMethod() ||
        (D->isImplicit() && !isa<UsingShadowDecl, CXXMethodDecl>(D)))
      return false;
    const Hash File = userAt(Loc);
    if (!File ||
        !Noted.insert({File, IsQualified ? nullptr : Within, D}).second)
      return false;
    add({File, filesDeclaring(D)});

    const DeclContext *Home = D->getDeclContext()->getRedeclContext();
    const bool IsOperator = D->getDeclName().getCXXOverloadedOperator();
    if (!Home->isFileContext() && !IsOperator)
      return false;
    if (!IsQualified)
      useName(File, D);
    Result.Used.push_back(
        {nameKey(D->getDeclName(), visibleIn(Home)), File, entity(D)});
    return !IsOperator;
  }

  /// Notes the using-directives that may have led to \p D.
  void useDirectives(SourceLocation Loc, const NamedDecl *D) {
    const DeclContext *Home = visibleIn(D->getDeclContext());
    if (Home->Encloses(Within))
      return;
    Choice Made{userAt(Loc), {}};
    for (const DeclContext *Scope = Within; Scope; Scope = Scope->getParent())
      for (const UsingDirectiveDecl *Directive : Scope->using_directives())
        if (Home->Equals(visibleIn(Directive->getNominatedNamespace())))
          Made.Providers.push_back(FileOf(Directive->getLocation()));
    add(std::move(Made));
  }

  void add(Choice Made) {
    if (!Made.Providers.empty() &&
        !llvm::is_contained(Made.Providers, Made.User) &&
        !llvm::is_contained(Made.Providers, Hash(0)))
      Result.Choices.push_back(std::move(Made));
  }

  const SourceManager &Sources;
  HeaderSearch &Headers;
  FileNamer FileOf;
  Probes Probing;
  std::vector<const NamedDecl *> SystemNames;
  llvm::DenseSet<DeclarationName> Unqualified;
  llvm::DenseMap<const SrcMgr::ContentCache *, unsigned> Readings;
  const DeclContext *Within = nullptr;
  SourceLocation Elaborated, Qualified;
  llvm::DenseSet<std::tuple<Hash, const DeclContext *, const Decl *>> Noted;
  /// The types of the arguments that each file has given each function.
  llvm::DenseSet<std::tuple<Hash, const Decl *, const Type *>> Passed;
};

void makeSet(auto &List) {
  llvm::sort(List);
  List.erase(llvm::unique(List), List.end());
}

} // namespace

Lookups findLookups(ASTContext &Context, HeaderSearch &Headers) {
  Finder Visitor(Context, Headers);
  Visitor.walk(Context.getTranslationUnitDecl());
  // What follows a shared header may be a rival to any name used there.
  Visitor.offerSystemNames(/*OnlyUsed=*/!Context.getExternalSource());
  makeSet(Visitor.Result.Choices);
  makeSet(Visitor.Result.Used);
  makeSet(Visitor.Result.Declared);
  return std::move(Visitor.Result);
}

} // namespace pooltidy::parse
