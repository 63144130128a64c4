//===- Sealing.cpp - Which library code is read ---------------------------===//
//
// Of a library that is read in part, a model comes first. What no model names
// is read if it carries: if its types lead to the program's own code or data,
// or to a future, a lock or the like. The answer rests on names and template
// arguments, which are the same in every unit and at every point of a parse.
// Only a complete class is also asked for its fields.
//
//===----------------------------------------------------------------------===//

#include "extract/Compat.h"
#include "extract/Names.h"
#include "clang/AST/DeclTemplate.h"

using namespace clang;
using pooltidy::models::builtIns;
using pooltidy::models::Reading;

namespace pooltidy::extraction {

static ArrayRef<TemplateArgument> ownArguments(const Decl *D) {
  if (const auto *Class = dyn_cast<ClassTemplateSpecializationDecl>(D))
    return Class->getTemplateArgs().asArray();
  const auto *Function = dyn_cast<FunctionDecl>(D);
  const TemplateArgumentList *Listed =
      Function ? Function->getTemplateSpecializationArgs() : nullptr;
  return Listed ? Listed->asArray() : ArrayRef<TemplateArgument>();
}

/// The class or the function that \p D is declared in.
static const NamedDecl *enclosing(const Decl *D) {
  const DeclContext *Outer = D->getDeclContext();
  return isa<RecordDecl, FunctionDecl>(Outer) ? cast<NamedDecl>(Outer)
                                              : nullptr;
}

/// The class of a function's first parameter, or of a class's first argument.
static const CXXRecordDecl *firstGiven(const Decl *D) {
  if (const auto *Function = dyn_cast<FunctionDecl>(D))
    return Function->param_empty() ? nullptr
                                   : Function->getParamDecl(0)
                                         ->getType()
                                         .getNonReferenceType()
                                         ->getAsCXXRecordDecl();
  const ArrayRef<TemplateArgument> Arguments = ownArguments(D);
  return Arguments.empty() || Arguments[0].getKind() != TemplateArgument::Type
             ? nullptr
             : Arguments[0].getAsType()->getAsCXXRecordDecl();
}

/// The source that \p D is defined by, or is instantiated from.
static const NamedDecl *writtenDefinition(const NamedDecl *D) {
  if (const auto *Function = dyn_cast<FunctionDecl>(D)) {
    const FunctionDecl *Pattern = Function->getTemplateInstantiationPattern();
    return (Pattern ? Pattern : Function)->getDefinition();
  }
  if (const auto *Class = dyn_cast<CXXRecordDecl>(D)) {
    // An explicit instantiation does not make a library's class the user's.
    const CXXRecordDecl *Pattern = Class->getTemplateInstantiationPattern();
    return (Pattern ? Pattern : Class)->getDefinition();
  }
  return D;
}

bool Names::carries(ArrayRef<TemplateArgument> Arguments) {
  return llvm::any_of(Arguments, [&](const TemplateArgument &Each) {
    if (Each.getKind() == TemplateArgument::Pack)
      return carries(Each.pack_elements());
    return Each.getKind() == TemplateArgument::Declaration ||
           (Each.getKind() == TemplateArgument::Type &&
            carries(Each.getAsType()));
  });
}

bool Names::carries(QualType T) {
  while (T->isPointerType() || T->isReferenceType() || T->isArrayType())
    T = T->isArrayType() ? T->getAsArrayTypeUnsafe()->getElementType()
                         : T->getPointeeType();
  const CXXRecordDecl *Class = T->getAsCXXRecordDecl();
  if (!Class)
    return T->isFunctionType() || T->isMemberFunctionPointerType();
  if (const auto Known = Carrying.find(Class); Known != Carrying.end())
    return Known->second;
  const Path Where = path(Class);
  bool Carries = !Where.IsReadInPart || Where.How == Reading::All ||
                 builtIns().Carriers.find(Where.Name);
  for (const NamedDecl *Scope = Class; Scope; Scope = enclosing(Scope))
    Carries = Carries || carries(ownArguments(Scope));
  return Carrying[Class] = Carries;
}

bool Names::holdsCarrier(const CXXRecordDecl *Class) {
  Class = Class->getDefinition();
  if (!Class || Class->isBeingDefined())
    return false;
  const auto Holds = [&](QualType T) {
    const CXXRecordDecl *Part = T->getAsCXXRecordDecl();
    // Nearly every library keeps a count or a flag in an atomic.
    return Part && !qualified(Part).contains("atomic") &&
           (builtIns().Carriers.find(qualified(Part)) ||
            (!isWithheld(Part) && holdsCarrier(Part)));
  };
  return llvm::any_of(
             Class->bases(),
             [&](const auto &Base) { return Holds(Base.getType()); }) ||
         llvm::any_of(Class->fields(), [&](const FieldDecl *Field) {
           return Holds(Field->getType());
         });
}

bool Names::isWithheld(const NamedDecl *D) {
  if (const auto Known = Withheld.find(D); Known != Withheld.end())
    return Known->second;
  const auto Decide = [&] {
    const Path Where = path(D);
    if (Where.How == Reading::Nothing)
      return true;
    const CXXRecordDecl *First = firstGiven(D);
    const models::Catalogue &Models = builtIns().ByName;
    if (First && builtIns().Adaptors.find(Where.Name) &&
        carries(typeOf(First)) && !isWithheld(First))
      return false;
    if (!Where.IsReadInPart)
      return false;
    if (isa<FunctionDecl>(D)
            ? Models.find(Where.Name, First ? qualified(First) : "") != nullptr
            : Models.modelsClass(Where.Name))
      return true;
    return enclosing(D) && isWithheld(enclosing(D));
  };
  const bool Result = Decide();
  return Withheld[D] = Result;
}

bool Names::isWorthReading(const NamedDecl *D) {
  if (path(D).How == Reading::All || carries(ownArguments(D)))
    return true;
  if (const auto *Function = dyn_cast<FunctionDecl>(D)) {
    if (carries(Function->getDeclaredReturnType()) ||
        llvm::any_of(Function->parameters(), [&](const ParmVarDecl *Each) {
          return carries(Each->getType());
        }))
      return true;
  } else if (holdsCarrier(cast<CXXRecordDecl>(D))) {
    return true;
  }
  return enclosing(D) && isWorthReading(enclosing(D));
}

bool Names::isLibrarys(const NamedDecl *D) {
  const auto *Function = dyn_cast<FunctionDecl>(D);
  if (path(D).How == Reading::AsEnclosing &&
      !(Function && Function->getBuiltinID()))
    return false;
  const NamedDecl *Definition = writtenDefinition(D);
  return !Definition || !isInSource(Definition->getLocation());
}

bool Names::isSealed(const NamedDecl *D) {
  if (!isLibrarys(D))
    return false;
  // There is nothing to read in a builtin, or in what is compiled elsewhere.
  const auto *Function = dyn_cast<FunctionDecl>(D);
  if (Function ? Function->getBuiltinID() ||
                     (!writtenDefinition(D) && !Function->isDefaulted())
               : !isa<CXXRecordDecl>(D))
    return true;
  return isWithheld(D) || !isWorthReading(D);
}

bool Names::willBeSealed(const FunctionDecl *Function) {
  if (path(Function).How == Reading::AsEnclosing ||
      isInSource(Function->getLocation()))
    return false;
  if (isWithheld(Function))
    return true;
  // A class that is still open may yet get a field that carries.
  for (const NamedDecl *Scope = Function; Scope; Scope = enclosing(Scope))
    if (const auto *Class = dyn_cast<CXXRecordDecl>(Scope);
        Class && !Class->isCompleteDefinition())
      return false;
  return !isWorthReading(Function);
}

} // namespace pooltidy::extraction
