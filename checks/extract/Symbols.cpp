//===- Symbols.cpp - The tables that bodies refer to ----------------------===//
//
// Entries for functions, globals and annotations. Making one can make others,
// so each is built aside and only then put in its table.
//
//===----------------------------------------------------------------------===//

#include "extract/Symbols.h"
#include "extract/Compat.h"
#include "clang/AST/Attr.h"
#include "clang/AST/DeclCXX.h"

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
  if (Shared.Listed)
    Shared.Listed(First);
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
  // A builtin is declared wherever it is first used.
  const bool IsSystem = isInSystemHeader(First) ||
                        (First->isImplicit() && First->getBuiltinID()) ||
                        (!Sealed && isLibrarys(Function));
  Entry.Flags = flag(Sealed, Callee::Sealed) |
                flag(Function->isNoReturn(), Callee::NoReturn) |
                flag(IsSystem, Callee::System) |
                flag(!Function->isExternallyVisible(), Callee::Internal) |
                flag((Body ? Body : Function)->isInlined() ||
                         Function->isTemplateInstantiation(),
                     Callee::Inline) |
                flag(First->getAccess() == AS_private, Callee::Private);
  if (const auto *Method = dyn_cast<CXXMethodDecl>(Function)) {
    Entry.Flags |= flag(Method->isImplicitObjectMemberFunction() ||
                            takesObjectFirst(Method),
                        Callee::Method) |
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
  Entry.Parameters = parameters(
      Function->parameters().drop_front(takesObjectFirst(Function)), Sealed);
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

Index Symbols::initialiser(const VarDecl *Variable, const facts::Global &Of) {
  using facts::Callee;
  const bool ManyUnitsDefine =
      Variable->isInline() || Variable->isStaticLocal() ||
      !Variable->isThisDeclarationADefinition() ||
      isTemplateInstantiation(Variable->getTemplateSpecializationKind());
  Callee Entry;
  Entry.Key = Unit.intern(("initialise:" + Unit.string(Of.Key)).str());
  Entry.Name = Of.Name;
  Entry.Flags = Callee::Synthetic |
                flag(!Variable->isExternallyVisible(), Callee::Internal) |
                flag(ManyUnitsDefine, Callee::Inline);
  const Index Result = addCallee(Entry);
  PendingBodies.push_back({Result, Variable});
  return Result;
}

Index Symbols::global(const VarDecl *Variable) {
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

  Global Entry;
  Entry.Key = Unit.intern(key(Variable));
  Entry.Name =
      Unit.intern(Variable->isStaticLocal() ? Variable->getNameAsString()
                                            : qualified(Variable).str());
  Entry.Type = completeType(Variable->getType());
  Entry.Flags = flag(Variable->getTLSKind(), Global::ThreadLocal) |
                flag(Defined, Global::Defined) |
                flag(Variable->getType().isConstant(Context), Global::Const) |
                flag(!Variable->isExternallyVisible(), Global::Internal) |
                flag(isInSystemHeader(First), Global::System);
  Entry.Loc = location(Variable->getLocation());
  if (Defined && Variable->hasInit() && !isInitialisedOnFirstPass(Variable))
    Entry.Initialiser = initialiser(Variable, Entry);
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
