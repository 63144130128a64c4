//===- Symbols.cpp - The tables that bodies refer to ----------------------===//
//
// Entries for types, fields, functions, globals and annotations. Making one
// can make others, so each is built aside and only then put in its table.
//
//===----------------------------------------------------------------------===//

#include "extract/Symbols.h"
#include "extract/Compat.h"
#include "clang/AST/Attr.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/AST/ExprCXX.h"

using namespace clang;

namespace pooltidy::extraction {

using facts::UnitBuilder;

facts::Operand integer(const llvm::APSInt &Value) {
  const int64_t Wide =
      Value.tryExtValue().value_or(Value.isNegative() ? INT64_MIN : INT64_MAX);
  return {facts::Operand::Integer,
          int32_t(std::clamp<int64_t>(Wide, INT32_MIN, INT32_MAX))};
}

bool isInitialisedOnFirstPass(const VarDecl *Variable) {
  return Variable->isStaticLocal() && Variable->hasInit() &&
         !Variable->hasConstantInitialization();
}

static uint32_t flag(bool IsSet, uint32_t Flag) { return IsSet ? Flag : 0; }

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
    const facts::Range Text = Unit.Strings[Unit.Types[Entry.Element].Key];
    Key = (Prefix + StringRef(Unit.Text.data() + Text.Begin, Text.Size)).str();
  };
  if (!isObject(Written))
    Entry.Flags = facts::Type::Complete | facts::Type::TrivialDestructor |
                  facts::Type::TrivialCopy;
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
    Flags = Unit.Types[Element].Flags &
            (facts::Type::Complete | facts::Type::TrivialDestructor |
             facts::Type::TrivialCopy);
  } else {
    const RecordDecl *Record = T->getAsRecordDecl()->getDefinition();
    if (!Record || Record->isInvalidDecl() || !isIncluded(writtenAs(Record)))
      return Result;
    const auto *Class = dyn_cast<CXXRecordDecl>(Record);
    Flags |=
        flag(!Class || Class->hasTrivialDestructor(),
             facts::Type::TrivialDestructor) |
        flag(!Class || Class->isTriviallyCopyable(), facts::Type::TrivialCopy) |
        flag(Class && Class->isAbstract(), facts::Type::Abstract);
    PendingRecords.emplace_back(Result, Record);
  }
  Unit.Types[Result].Flags |= Flags;
  return Result;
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

void Symbols::addMethods(const CXXRecordDecl *Class, facts::Type &Entry) {
  std::vector<Index> CallOperators, Overrides;
  for (const Decl *Member : Class->decls()) {
    if (const auto *Template = dyn_cast<FunctionTemplateDecl>(Member);
        Template &&
        Template->getTemplatedDecl()->getOverloadedOperator() == OO_Call)
      for (const FunctionDecl *Instance : Template->specializations())
        if (Instance->isDefined() && !Instance->isInvalidDecl())
          CallOperators.push_back(callee(Instance));

    const auto *Method = dyn_cast<CXXMethodDecl>(Member);
    if (!Method || Method->isInvalidDecl() || Method->isDeleted() ||
        Method->isIneligibleOrNotSelected())
      continue;
    if (Method->getOverloadedOperator() == OO_Call)
      CallOperators.push_back(callee(Method));
    if (Method->isVirtual() && !isa<CXXDestructorDecl>(Method)) {
      SmallVector<const CXXMethodDecl *> Overridden{Method};
      while (!Overridden.empty()) {
        const CXXMethodDecl *Next = Overridden.pop_back_val();
        llvm::append_range(Overridden, Next->overridden_methods());
        Overrides.insert(Overrides.end(), {callee(Next), callee(Method)});
      }
    }
    if (!Method->isUserProvided())
      continue;
    const auto *Constructor = dyn_cast<CXXConstructorDecl>(Method);
    if (isa<CXXDestructorDecl>(Method))
      Entry.Destructor = callee(Method);
    else if (Constructor && Constructor->isCopyConstructor())
      Entry.CopyConstructor = callee(Method);
    else if (Constructor && Constructor->isMoveConstructor())
      Entry.MoveConstructor = callee(Method);
    else if (Method->isCopyAssignmentOperator())
      Entry.CopyAssignment = callee(Method);
    else if (Method->isMoveAssignmentOperator())
      Entry.MoveAssignment = callee(Method);
  }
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
  if (Class)
    for (const CXXBaseSpecifier &Base : Class->bases())
      Bases.push_back(completeType(Base.getType()));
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

/// Reads the template's own initialiser, which is there whether or not any code
/// has asked for its instantiation.
static int32_t defaultOf(const FieldDecl *Field) {
  if (!Field->hasInClassInitializer())
    return -1;
  if (const CXXRecordDecl *Pattern = cast<CXXRecordDecl>(Field->getParent())
                                         ->getTemplateInstantiationPattern())
    Field = Pattern->lookup(Field->getDeclName()).find_first<FieldDecl>();
  const Expr *Given = Field ? Field->getInClassInitializer() : nullptr;
  if (const auto *Built = dyn_cast_or_null<CXXConstructExpr>(
          Given ? Given->IgnoreImplicit() : nullptr);
      Built && Built->getNumArgs() == 1 &&
      Built->getConstructor()->getParent()->getName() == "atomic")
    Given = Built->getArg(0);
  Expr::EvalResult Result;
  return Given && !Given->isInstantiationDependent() &&
                 Given->EvaluateAsInt(Result, Field->getASTContext()) &&
                 Result.Val.getInt().isIntN(31)
             ? Result.Val.getInt().getZExtValue()
             : -1;
}

Index Symbols::field(const FieldDecl *Field) {
  Field = Field->getCanonicalDecl();
  if (const Index Known = Entries.lookup(Field))
    return Known;
  const Index OwnerType = type(typeOf(Field->getParent()));
  const facts::Type Owner = Unit.Types[OwnerType];
  const facts::Field Entry{Owner.Flags & facts::Type::Sealed ? 0 : Owner.Name,
                           Unit.intern(fieldName(Field)),
                           completeType(Field->getType()),
                           location(Field->getLocation()), defaultOf(Field)};
  const Index Result = Entries[Field] = Unit.Fields.size();
  Unit.Fields.push_back(Entry);
  annotate(Field, facts::Annotation::OnField, Result);
  return Result;
}

facts::Parameter Symbols::parameter(QualType T, bool OfSealed) {
  using facts::Passing;
  if (T->isVoidType())
    return {};
  if (!T->isReferenceType())
    return {completeType(T), isObject(T) ? Passing::Object : Passing::Value};
  const QualType Referent = T.getNonReferenceType();
  const Index Type = OfSealed ? completeType(Referent) : type(Referent);
  if (Referent.isConstQualified())
    return {Type, Passing::ConstReference};
  return {Type, T->isRValueReferenceType() ? Passing::RValueReference
                                           : Passing::Reference};
}

facts::Range Symbols::parameters(ArrayRef<ParmVarDecl *> Declared,
                                 bool OfSealed) {
  SmallVector<facts::Parameter> Listed;
  for (const ParmVarDecl *Parameter : Declared)
    Listed.push_back(parameter(Parameter->getType(), OfSealed));
  return UnitBuilder::append(Unit.Parameters, Listed);
}

Index Symbols::addCallee(const facts::Callee &Entry) {
  Unit.Callees.push_back(Entry);
  return Unit.Callees.size() - 1;
}

/// The definition to lower, if there is one.
const FunctionDecl *Symbols::bodyOf(const FunctionDecl *Function) const {
  const FunctionDecl *Definition = nullptr;
  return Function->hasBody(Definition) && !Definition->isInvalidDecl() &&
                 !Definition->isDependentContext() && isIncluded(Definition)
             ? Definition
             : nullptr;
}

Index Symbols::callee(const FunctionDecl *Function) {
  using facts::Callee;
  const FunctionDecl *First = Function->getCanonicalDecl();
  if (const Index Known = Entries.lookup(First))
    return Known;
  // Each declaration has the attributes of those before it.
  for (const FunctionDecl *Later : First->getMostRecentDecl()->redecls())
    if (isIncluded(Later)) {
      Function = Later;
      break;
    }
  const bool Sealed = isSealed(Function);
  const FunctionDecl *Body = Sealed ? nullptr : bodyOf(Function);

  Callee Entry;
  Entry.Key = Sealed ? 0 : Unit.intern(key(Function));
  Entry.Name = Unit.intern(qualified(Function));
  Entry.Flags = flag(Sealed, Callee::Sealed) |
                flag(Function->isNoReturn(), Callee::NoReturn) |
                flag(isInSystemHeader(First), Callee::System) |
                flag(!Function->isExternallyVisible(), Callee::Internal) |
                flag((Body ? Body : Function)->isInlined() ||
                         Function->isTemplateInstantiation(),
                     Callee::Inline) |
                flag(First->getAccess() == AS_private, Callee::Private);
  if (const auto *Method = dyn_cast<CXXMethodDecl>(Function)) {
    Entry.Flags |=
        flag(Method->isImplicitObjectMemberFunction(), Callee::Method) |
        flag(isa<CXXConstructorDecl>(Method), Callee::Constructor) |
        flag(isa<CXXDestructorDecl>(Method), Callee::Destructor) |
        flag(Method->isConst(), Callee::Const) |
        flag(Method->isVirtual(), Callee::Virtual);
    const QualType Class = typeOf(Method->getParent());
    Entry.Class = Sealed || Body || isa<CXXConstructorDecl>(Method)
                      ? completeType(Class)
                      : type(Class);
  }
  Entry.Result = parameter(Function->getReturnType(), Sealed);
  Entry.Parameters = parameters(Function->parameters(), Sealed);
  if (Sealed)
    Entry.Forwarded = forwarded(Function);

  const Index Result = Entries[First] = addCallee(Entry);
  annotate(Function, facts::Annotation::OnFunction, Result);
  if (Body)
    PendingBodies.push_back({Result, Body});
  return Result;
}

Index Symbols::invoker(const FunctionDecl *CallOperator) {
  using facts::Callee;
  if (const Index Known = Synthetic.lookup(CallOperator))
    return Known;
  const Index Original = callee(CallOperator);
  Callee Entry = Unit.Callees[Original];
  if (Entry.Flags & Callee::Sealed)
    return Original;
  Entry.Key = Unit.intern("invoke:" + key(CallOperator));
  Entry.Flags &= ~(Callee::Method | Callee::Const);
  const Index Result = Synthetic[CallOperator] = addCallee(Entry);
  annotate(CallOperator, facts::Annotation::OnFunction, Result);
  if (const FunctionDecl *Body = bodyOf(CallOperator))
    PendingBodies.push_back({Result, Body});
  return Result;
}

Index Symbols::forwarded(const FunctionDecl *Function) {
  using facts::Callee;
  const std::optional<Construction> Found = findConstruction(Function);
  if (!Found)
    return 0;
  if (const Index Known = Synthetic.lookup(Found->Within))
    return Known;
  Callee Entry;
  Entry.Key = Unit.intern("construct:" + key(Found->Within));
  Entry.Class = completeType(Found->Made);
  Entry.Name = Unit.intern("(construct)");
  Entry.Flags = Callee::Method | Callee::Constructor | Callee::Synthetic |
                Callee::Inline |
                flag(!Found->Within->isExternallyVisible(), Callee::Internal);
  Entry.Parameters = parameters(Found->Pack, /*OfSealed=*/true);
  const Index Result = Synthetic[Found->Within] = addCallee(Entry);
  PendingBodies.push_back({Result, *Found});
  return Result;
}

Index Symbols::global(const VarDecl *Variable) {
  using facts::Callee;
  using facts::Global;
  const VarDecl *First = Variable->getCanonicalDecl();
  if (const Index Known = Entries.lookup(First))
    return Known;
  const VarDecl *Definition = First->getInitializingDeclaration();
  if (!Definition)
    Definition = First->getDefinition();
  if (Definition && !isIncluded(Definition))
    Definition = nullptr;
  Variable = Definition ? Definition : First;
  const bool Defined = Definition && !isSealed(Definition);
  const bool Internal = !Variable->isExternallyVisible();
  const std::string Key = key(Variable);

  Global Entry;
  Entry.Key = Unit.intern(Key);
  Entry.Name =
      Unit.intern(Variable->isStaticLocal() ? Variable->getNameAsString()
                                            : qualified(Variable).str());
  Entry.Type = completeType(Variable->getType());
  Entry.Flags = flag(Variable->getTLSKind(), Global::ThreadLocal) |
                flag(Defined, Global::Defined) |
                flag(Variable->getType().isConstant(Context), Global::Const) |
                flag(Internal, Global::Internal) |
                flag(isInSystemHeader(First), Global::System);
  Entry.Loc = location(Variable->getLocation());
  if (Defined && Variable->hasInit() && !isInitialisedOnFirstPass(Variable)) {
    const bool Shared =
        Variable->isInline() || Variable->isStaticLocal() ||
        !Variable->isThisDeclarationADefinition() ||
        isTemplateInstantiation(Variable->getTemplateSpecializationKind());
    Callee Initialiser;
    Initialiser.Key = Unit.intern("initialise:" + Key);
    Initialiser.Name = Entry.Name;
    Initialiser.Flags = Callee::Synthetic | flag(Internal, Callee::Internal) |
                        flag(Shared, Callee::Inline);
    Entry.Initialiser = addCallee(Initialiser);
    PendingBodies.push_back({Entry.Initialiser, Variable});
  }
  const Index Result = Entries[First] = Unit.Globals.size();
  Unit.Globals.push_back(Entry);
  annotate(First->getMostRecentDecl(), facts::Annotation::OnGlobal, Result);
  return Result;
}

static facts::Operand wholeNumber(const Expr *E, const ASTContext &Context) {
  Expr::EvalResult Result;
  if (E->isValueDependent() || !E->EvaluateAsRValue(Result, Context))
    return {};
  if (Result.Val.isInt())
    return integer(Result.Val.getInt());
  if (!Result.Val.isFloat() || !Result.Val.getFloat().isInteger())
    return {};
  llvm::APSInt Whole(64, /*isUnsigned=*/false);
  bool IsExact = false;
  Result.Val.getFloat().convertToInteger(Whole, llvm::APFloat::rmTowardZero,
                                         &IsExact);
  return integer(Whole);
}

void Symbols::annotate(const Decl *D, facts::Annotation::Target On,
                       Index Subject) {
  for (const auto *Attribute : D->specific_attrs<AnnotateAttr>()) {
    StringRef Name = Attribute->getAnnotation();
    if (!Name.consume_front("pooltidy."))
      continue;
    SmallVector<facts::Operand> Arguments;
    for (const Expr *Argument : Attribute->args())
      Arguments.push_back(wholeNumber(Argument, Context));
    Unit.Annotations.push_back({Unit.intern(Name), On, Subject,
                                UnitBuilder::append(Unit.Operands, Arguments),
                                location(Attribute->getLocation())});
  }
}

std::optional<PendingBody> Symbols::nextBody() {
  for (; !PendingRecords.empty(); PendingRecords.pop_front())
    fillRecord(PendingRecords.front().first, PendingRecords.front().second);
  if (PendingBodies.empty())
    return std::nullopt;
  const PendingBody Next = PendingBodies.front();
  PendingBodies.pop_front();
  return Next;
}

} // namespace pooltidy::extraction
