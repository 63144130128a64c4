//===- Types.cpp - Entries for types and fields ---------------------------===//
//
// A class gets its entry at once and its members later, so that classes may
// refer to each other.
//
//===----------------------------------------------------------------------===//

#include "extract/Compat.h"
#include "extract/Symbols.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/AST/ExprCXX.h"
#include "llvm/ADT/StringExtras.h"

using namespace clang;

namespace pooltidy::extraction {

using facts::UnitBuilder;

/// The flags of a scalar, and those that an array takes from its elements.
static constexpr uint32_t PlainData = facts::Type::Complete |
                                      facts::Type::TrivialDestructor |
                                      facts::Type::TrivialCopy;

Index Symbols::addType(StringRef Key, facts::Type Entry) {
  Entry.Key = Unit.intern(Key);
  auto [Known, IsNew] = TypesByKey.try_emplace(Entry.Key, Unit.Types.size());
  if (IsNew)
    Unit.Types.push_back(Entry);
  return Known->second;
}

Index Symbols::type(QualType Written) {
  if (Written.isNull() || Written->isDependentType() ||
      Written->isUndeducedType() || Written->isPlaceholderType() ||
      Written->isVoidType())
    return 0;
  const Type *T = Written.getCanonicalType().getTypePtr();
  if (auto Known = Types.find(T); Known != Types.end())
    return Known->second;

  using facts::TypeKind;
  facts::Type Entry;
  std::string Key;
  const auto WrapElement = [&](QualType Element, const Twine &Prefix) {
    Entry.Element = type(Element);
    Key = (Prefix + Unit.string(Unit.Types[Entry.Element].Key)).str();
  };
  if (!isObject(Written))
    Entry.Flags = PlainData;
  if (T->isPointerType() || T->isReferenceType() ||
      T->isMemberFunctionPointerType()) {
    Entry.Kind = TypeKind::Pointer;
    Entry.Flags |= flag(T->getPointeeType()->isFunctionType(),
                        facts::Type::FunctionPointer);
    WrapElement(T->getPointeeType(), T->isMemberPointerType() ? "M" : "P");
  } else if (const auto *Array = dyn_cast<ArrayType>(T)) {
    Entry.Kind = TypeKind::Array;
    if (const auto *Sized = dyn_cast<ConstantArrayType>(Array))
      Entry.Count = Sized->getSize().getLimitedValue(INT32_MAX);
    WrapElement(Array->getElementType(), "A" + Twine(Entry.Count) + "_");
  } else {
    Key = key(QualType(T, 0));
    const CXXRecordDecl *Class = T->getAsCXXRecordDecl();
    if (Class && Class->isLambda()) {
      Entry.Kind = TypeKind::Closure;
    } else if (const TagDecl *Tag = T->getAsTagDecl()) {
      Entry.Kind = isa<RecordDecl>(Tag) ? TypeKind::Record : TypeKind::Scalar;
      Entry.Name = Unit.intern(qualified(Tag));
    } else if (T->isBooleanType()) {
      Entry.Name = Unit.intern("bool");
    }
    Entry.Flags |= flag(Class && isSealed(Class), facts::Type::Sealed);
  }
  return Types[T] = addType(Key, Entry);
}

/// The definition in the source that \p Record is, or is instantiated from.
static const RecordDecl *writtenAs(const RecordDecl *Record) {
  const auto *Class = dyn_cast<CXXRecordDecl>(Record);
  const RecordDecl *Pattern =
      Class ? Class->getTemplateInstantiationPattern() : nullptr;
  return Pattern ? Pattern : Record;
}

Index Symbols::completeType(QualType T) {
  const Index Result = type(T);
  if (!Result || Unit.Types[Result].Flags & facts::Type::Complete)
    return Result;
  uint32_t Flags = facts::Type::Complete;
  if (const ArrayType *Array = Context.getAsArrayType(T)) {
    const Index Element = completeType(Array->getElementType());
    Flags = Unit.Types[Element].Flags & PlainData;
  } else {
    const RecordDecl *Record = T->getAsRecordDecl()->getDefinition();
    if (!Record || Record->isInvalidDecl() || !isIncluded(writtenAs(Record)))
      return Result;
    const auto *Class = dyn_cast<CXXRecordDecl>(Record);
    Flags |=
        // The class around an anonymous union destroys the member in use.
        flag(!Class || Class->hasTrivialDestructor() ||
                 (Class->isUnion() && Class->isAnonymousStructOrUnion()),
             facts::Type::TrivialDestructor) |
        flag(!Class || Class->isTriviallyCopyable(), facts::Type::TrivialCopy) |
        flag(Class && Class->isAbstract(), facts::Type::Abstract);
    PendingRecords.emplace_back(Result, Record);
  }
  Unit.Types[Result].Flags |= Flags;
  return Result;
}

bool initialisesObject(const CXXRecordDecl *Class) {
  return llvm::any_of(Class->fields(), [](const FieldDecl *Field) {
    const CXXRecordDecl *Held = Field->getType()->getAsCXXRecordDecl();
    return Field->hasInClassInitializer() && Held &&
           !(Held->isInStdNamespace() &&
             llvm::is_contained({"atomic", "basic_string"}, Held->getName()));
  });
}

/// The default constructor of what \p Container holds, which nothing else may
/// call.
static const CXXConstructorDecl *
constructorOfElements(const ClassTemplateSpecializationDecl &Container) {
  const bool IsMap = Container.getName().ends_with("map");
  const TemplateArgumentList &Arguments = Container.getTemplateArgs();
  if (!(IsMap ||
        llvm::is_contained({"vector", "deque", "list"}, Container.getName())) ||
      Arguments.size() <= IsMap ||
      Arguments[IsMap].getKind() != TemplateArgument::Type)
    return nullptr;
  const CXXRecordDecl *Class =
      Arguments[IsMap].getAsType()->getAsCXXRecordDecl();
  if (!Class || !Class->hasDefinition() || Class->isInStdNamespace())
    return nullptr;
  for (const CXXConstructorDecl *Each : Class->getDefinition()->ctors())
    if (Each->isDefaultConstructor() && Each->param_empty() &&
        Each->isDefined() && Each->isInlined() &&
        !Each->isTemplateInstantiation() &&
        (Each->isUserProvided() || initialisesObject(Each->getParent())))
      return Each;
  return nullptr;
}

void Symbols::addTemplateArguments(ArrayRef<TemplateArgument> Arguments,
                                   facts::Type &Entry,
                                   std::vector<Index> &Listed) {
  for (const TemplateArgument &Argument : Arguments) {
    if (Argument.getKind() == TemplateArgument::Pack)
      addTemplateArguments(Argument.pack_elements(), Entry, Listed);
    else if (Argument.getKind() == TemplateArgument::Type)
      // Sealed code copies and destroys these where nothing shows it.
      Listed.push_back(Entry.Flags & facts::Type::Sealed
                           ? completeType(Argument.getAsType())
                           : type(Argument.getAsType()));
    else if (Argument.getKind() == TemplateArgument::Integral && !Entry.Count)
      Entry.Count = std::max(0, integer(Argument.getAsIntegral()).Value);
  }
}

/// Where \p Entry lists \p Method, if that destroys, copies or moves.
static Index *specialMemberSlot(const CXXMethodDecl *Method,
                                facts::Type &Entry) {
  if (isa<CXXDestructorDecl>(Method))
    return &Entry.Destructor;
  if (const auto *Constructor = dyn_cast<CXXConstructorDecl>(Method)) {
    if (Constructor->isCopyConstructor())
      return &Entry.CopyConstructor;
    return Constructor->isMoveConstructor() ? &Entry.MoveConstructor : nullptr;
  }
  if (Method->isCopyAssignmentOperator())
    return &Entry.CopyAssignment;
  return Method->isMoveAssignmentOperator() ? &Entry.MoveAssignment : nullptr;
}

bool walksView(const CXXMethodDecl *Method) {
  const DeclContext *Space = Method->getEnclosingNamespaceContext();
  if (!Space->getParent() || !Space->getParent()->isStdNamespace())
    return false;
  if (!Method->getIdentifier())
    return Method->getOverloadedOperator() == OO_Star;
  return Method->getName() == "begin" || Method->getName() == "size";
}

static const CXXMethodDecl *usableMethod(const Decl *Member) {
  const auto *Method = dyn_cast<CXXMethodDecl>(Member);
  return !Method || Method->isInvalidDecl() || Method->isDeleted() ||
                 Method->isIneligibleOrNotSelected()
             ? nullptr
             : Method;
}

void Symbols::addCallOperators(const CXXRecordDecl *Class,
                               std::vector<Index> &Listed) {
  for (const Decl *Member : Class->decls()) {
    if (const auto *Template = dyn_cast<FunctionTemplateDecl>(Member);
        Template &&
        Template->getTemplatedDecl()->getOverloadedOperator() == OO_Call)
      for (const FunctionDecl *Instance : Template->specializations())
        if (Instance->isDefined() && !Instance->isInvalidDecl())
          Listed.push_back(callee(Instance));
    if (const CXXMethodDecl *Method = usableMethod(Member);
        Method && Method->getOverloadedOperator() == OO_Call)
      Listed.push_back(callee(Method));
  }
  // A library's binders keep theirs in a base.
  if (Listed.empty() && isLibrarys(Class))
    for (const CXXBaseSpecifier &Base : Class->bases())
      if (const CXXRecordDecl *Inherited = Base.getType()->getAsCXXRecordDecl();
          Inherited && !isSealed(Inherited))
        addCallOperators(Inherited, Listed);
}

void Symbols::addMethods(const CXXRecordDecl *Class, facts::Type &Entry) {
  std::vector<Index> CallOperators, Overrides;
  addCallOperators(Class, CallOperators);
  for (const Decl *Member : Class->decls()) {
    const CXXMethodDecl *Method = usableMethod(Member);
    if (!Method)
      continue;
    if (walksView(Method) && Method->isDefined())
      Overrides.insert(Overrides.end(), 2, callee(Method));
    if (Method->isVirtual() && !isa<CXXDestructorDecl>(Method)) {
      SmallVector<const CXXMethodDecl *> Overridden{Method};
      while (!Overridden.empty()) {
        const CXXMethodDecl *Next = Overridden.pop_back_val();
        llvm::append_range(Overridden, Next->overridden_methods());
        Overrides.insert(Overrides.end(), {callee(Next), callee(Method)});
      }
    }
    if (Method->isUserProvided())
      if (Index *Slot = specialMemberSlot(Method, Entry))
        *Slot = callee(Method);
  }
  // The solver would take the move for the only way to copy a library's tuple.
  if (isLibrarys(Class) && llvm::any_of(Class->ctors(), [](const auto *Each) {
        return Each->isCopyConstructor() && Each->isExplicitlyDefaulted();
      }))
    Entry.MoveConstructor = 0;
  Entry.CallOperators = UnitBuilder::append(Unit.Lists, CallOperators);
  Entry.Overrides = UnitBuilder::append(Unit.Lists, Overrides);
}

void Symbols::fillRecord(Index Type, const RecordDecl *Record) {
  facts::Type Entry = Unit.Types[Type];
  const auto *Class = dyn_cast<CXXRecordDecl>(Record);
  std::vector<Index> Arguments, Bases, Fields;
  if (const auto *Instance = dyn_cast<ClassTemplateSpecializationDecl>(Record))
    addTemplateArguments(Instance->getTemplateArgs().asArray(), Entry,
                         Arguments);
  if (const auto *Container = dyn_cast<ClassTemplateSpecializationDecl>(Record);
      Container && Entry.Flags & facts::Type::Sealed)
    if (const CXXConstructorDecl *Makes = constructorOfElements(*Container))
      callee(Makes);
  // A template of nothing but an enumerator shows which enum that is of.
  if (const auto *Instance = dyn_cast<ClassTemplateSpecializationDecl>(Record);
      Instance && Entry.Flags & facts::Type::Sealed && Arguments.empty())
    for (const TemplateArgument &Each : Instance->getTemplateArgs().asArray())
      if (Each.getKind() == TemplateArgument::Integral &&
          Each.getIntegralType()->isEnumeralType())
        Arguments.push_back(type(Each.getIntegralType()));
  if (Class)
    for (const CXXBaseSpecifier &Base : Class->bases()) {
      // What a sealed class is built from is of no use without its code.
      const CXXRecordDecl *Part = Base.getType()->getAsCXXRecordDecl();
      const bool IsInternal = Entry.Flags & facts::Type::Sealed && Part &&
                              isLibrarys(Part) && !isSealed(Part);
      Bases.push_back(IsInternal ? type(Base.getType())
                                 : completeType(Base.getType()));
    }
  if (!(Entry.Flags & facts::Type::Sealed)) {
    for (const FieldDecl *Field : Record->fields())
      Fields.push_back(field(Field));
    if (Class)
      addMethods(Class, Entry);
  }
  Entry.Arguments = UnitBuilder::append(Unit.Lists, Arguments);
  Entry.Bases = UnitBuilder::append(Unit.Lists, Bases);
  Entry.Fields = UnitBuilder::append(Unit.Lists, Fields);
  Unit.Types[Type] = Entry;
}

/// Fields with no name of their own, or a shared one, get their position too.
static std::string fieldName(const FieldDecl *Field) {
  const unsigned Position = Field->getFieldIndex();
  StringRef Name = Field->getName();
  const auto *Class = dyn_cast<CXXRecordDecl>(Field->getParent());
  bool IsRepeated = false;
  if (Class && Class->isLambda() && Position < Class->capture_size()) {
    const auto NameOf = [](const LambdaCapture &Capture) -> StringRef {
      if (Capture.capturesVariable())
        return Capture.getCapturedVar()->getName();
      return Capture.capturesThis() ? "this" : "";
    };
    const LambdaCapture *Capture = Class->captures_begin() + Position;
    Name = NameOf(*Capture);
    IsRepeated = Position > 0 && NameOf(Capture[-1]) == Name;
  }
  return Name.empty() || IsRepeated ? (Name + "#" + Twine(Position)).str()
                                    : Name.str();
}

/// A library's tuple has one field in several bases, which a number tells
/// apart.
static std::string indexOf(const RecordDecl *Owner) {
  if (const auto *Instance = dyn_cast<ClassTemplateSpecializationDecl>(Owner))
    for (const TemplateArgument &Each : Instance->getTemplateArgs().asArray())
      if (Each.getKind() == TemplateArgument::Integral)
        return "#" + llvm::toString(Each.getAsIntegral(), 10);
  return "";
}

/// Reads the template's own initialiser, which is there whether or not any code
/// has asked for its instantiation.
static int32_t defaultOf(const FieldDecl *Field) {
  if (!Field->hasInClassInitializer())
    return -1;
  if (const CXXRecordDecl *Pattern = cast<CXXRecordDecl>(Field->getParent())
                                         ->getTemplateInstantiationPattern())
    Field = Pattern->lookup(Field->getDeclName()).find_first<FieldDecl>();
  const Expr *Given = Field ? Field->getInClassInitializer() : nullptr;
  if (!Given)
    return -1;
  if (const auto *Built = dyn_cast<CXXConstructExpr>(Given->IgnoreImplicit());
      Built && Built->getNumArgs() == 1 &&
      Built->getConstructor()->getParent()->getName() == "atomic")
    Given = Built->getArg(0);
  Expr::EvalResult Result;
  if (Given->isInstantiationDependent() ||
      !Given->EvaluateAsInt(Result, Field->getASTContext()))
    return -1;
  const llvm::APSInt &Value = Result.Val.getInt();
  return Value.isIntN(31) ? Value.getZExtValue() : -1;
}

Index Symbols::field(const FieldDecl *Field) {
  Field = Field->getCanonicalDecl();
  if (const Index Known = Entries.lookup(Field))
    return Known;
  const Index OwnerType = type(typeOf(Field->getParent()));
  const facts::Type Owner = Unit.Types[OwnerType];
  const bool IsSealed = Owner.Flags & facts::Type::Sealed;
  std::string Name = fieldName(Field);
  if (!IsSealed && isLibrarys(Field->getParent()))
    Name += indexOf(Field->getParent());
  const facts::Field Entry{IsSealed ? 0 : Owner.Name, Unit.intern(Name),
                           completeType(Field->getType()),
                           location(Field->getLocation()), defaultOf(Field)};
  const Index Result = Entries[Field] = Unit.Fields.size();
  Unit.Fields.push_back(Entry);
  annotate(Field, facts::Annotation::OnField, Result);
  return Result;
}

} // namespace pooltidy::extraction
