//===- Program.cpp - The units of a program, joined by name ---------------===//

#include "link/Program.h"
#include "models/Compiler.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using pooltidy::facts::Index;

namespace pooltidy {

StringRef lastComponent(StringRef QualifiedName) {
  const size_t Split = QualifiedName.rfind("::");
  return Split == StringRef::npos ? QualifiedName
                                  : QualifiedName.drop_front(Split + 2);
}

ArrayRef<facts::Instruction> Function::instructions() const {
  return Body->Instructions.of(Home->Facts.Instructions);
}

ArrayRef<Parameter> Function::parameters() const {
  if (Parameters.empty())
    for (const auto &Each : Declared->Parameters.of(Home->Facts.Parameters))
      Parameters.push_back({Home->type(Each.Type), Each.How});
  return Parameters;
}

bool Function::takesCallable() const {
  return any_of(parameters(),
                [](Parameter Each) { return isCallable(Each.Of); });
}

bool Function::isGeneric() const {
  if (!IsGeneric)
    IsGeneric = takesCallable() || Home->Whole.isWithinGenericCode(*this) ||
                (owner() && any_of(owner()->arguments(), isCallable));
  return *IsGeneric;
}

Parameter Function::result() const {
  return {Home->type(Declared->Result.Type), Declared->Result.How};
}

Type *Function::owner() const { return Home->type(Declared->Class); }

template <class Result, class Resolve>
static Result resolveList(Module &Home, facts::Range Run, Resolve Lookup) {
  Result All;
  for (const Index Entry : Run.of(Home.Facts.Lists))
    if (Entry)
      All.push_back((Home.*Lookup)(Entry));
  return All;
}

Type *Type::element() const {
  if (Facts->Element || Facts->Arguments.Size == 0)
    return Home->type(Facts->Element);
  return Home->type(Home->Facts.Lists[Facts->Arguments.Begin]);
}

SmallVector<Type *, 2> Type::arguments() const {
  return resolveList<SmallVector<Type *, 2>>(*Home, Facts->Arguments,
                                             &Module::type);
}

SmallVector<Type *, 2> Type::bases() const {
  return resolveList<SmallVector<Type *, 2>>(*Home, Facts->Bases,
                                             &Module::type);
}

SmallVector<Field, 8> Type::fields() const {
  return resolveList<SmallVector<Field, 8>>(*Home, Facts->Fields,
                                            &Module::field);
}

SmallVector<Function *, 2> Type::callOperators() const {
  return resolveList<SmallVector<Function *, 2>>(*Home, Facts->CallOperators,
                                                 &Module::function);
}

Function *Type::member(Index facts::Type::*Which) const {
  return Home->function(Facts->*Which);
}

bool Type::derivesFrom(StringRef BaseName) const {
  return Name == BaseName || any_of(bases(), [&](const Type *Base) {
           return Base != this && Base->derivesFrom(BaseName);
         });
}

Function *Type::overrider(function_ref<bool(Function &)> Matches) const {
  const ArrayRef<Index> Pairs = Facts->Overrides.of(Home->Facts.Lists);
  for (size_t At = 0; At + 1 < Pairs.size(); At += 2)
    if (Function *Virtual = Home->function(Pairs[At]);
        Virtual && Matches(*Virtual))
      return Home->function(Pairs[At + 1]);
  for (const Type *Base : bases())
    if (Function *Found = Base != this ? Base->overrider(Matches) : nullptr)
      return Found;
  return nullptr;
}

Module::Module(Program &Whole, facts::Unit Unit, StringRef ObjectDirectory)
    : Facts(std::move(Unit)), Whole(Whole), ObjectDirectory(ObjectDirectory),
      Bodies(Facts.Callees.size()), Functions(Facts.Callees.size()),
      Types(Facts.Types.size()), Fields(Facts.Fields.size()),
      Globals(Facts.Globals.size()) {
  for (const facts::Function &Body : Facts.Functions)
    Bodies[Body.Callee] = &Body;
}

Position Module::position(facts::Location Loc) const {
  return {Facts.string(Loc.File).str(), Loc.Line, Loc.Column};
}

static size_t sharedFolders(StringRef Left, StringRef Right) {
  auto From = sys::path::begin(Left);
  return std::distance(From, std::mismatch(From, sys::path::end(Left),
                                           sys::path::begin(Right),
                                           sys::path::end(Right))
                                 .first);
}

/// The definition made at \p Loc of \p Home, if there is one.
template <class Definitions>
static auto *definedAt(Definitions &Known, const Module &Home,
                       facts::Location Loc) {
  auto *Found = find_if(Known, [&](const auto &Each) {
    return Each.Loc.Line == Loc.Line &&
           Each.Home->Facts.string(Each.Loc.File) ==
               Home.Facts.string(Loc.File);
  });
  return Found == Known.end() ? nullptr : Found;
}

/// The definition whose object file lies closest to \p From; none in a tie.
template <class Definitions, class Folder>
static auto *closest(Definitions &Known, StringRef From, Folder FolderOf) {
  decltype(Known.data()) Best = nullptr;
  size_t Most = 0;
  for (auto &Each : Known) {
    const size_t Shared =
        Known.size() == 1 ? 1 : 1 + sharedFolders(From, FolderOf(Each));
    if (Shared >= Most)
      Best = Shared > Most ? &Each : nullptr;
    Most = std::max(Most, Shared);
  }
  return Best;
}

/// Where a complete type's definition shows.
static facts::Location locate(const facts::Unit &Facts,
                              const facts::Type &Defined) {
  if (Defined.Fields.Size == 0)
    return {};
  return Facts.Fields[Facts.Lists[Defined.Fields.Begin]].Loc;
}

Function *Module::function(Index Callee) {
  Function *&Slot = Functions[Callee];
  if (Slot || !Callee)
    return Slot;
  if (!Facts.Callees[Callee].Key)
    return Slot = Whole.makeFunction(*this, Callee);
  auto &Known = Whole.FunctionTable[key(Facts.Callees[Callee].Key)];
  if (Known.empty())
    Known.push_back({this, Callee, {}});
  auto *Meant = Bodies[Callee]
                    ? definedAt(Known, *this, Bodies[Callee]->Loc)
                    : closest(Known, ObjectDirectory, [](const auto &Each) {
                        return Each.Home->ObjectDirectory;
                      });
  if (!Meant) {
    Slot = Whole.makeFunction(*this, Callee);
    Slot->IsAmbiguous = true;
    return Slot;
  }
  if (!Meant->Made)
    Meant->Made = Whole.makeFunction(*Meant->Home, Meant->Entry);
  return Slot = Meant->Made;
}

Type *Module::type(Index Entry) {
  Type *&Slot = Types[Entry];
  if (Slot || !Entry)
    return Slot;
  const facts::Type &Own = Facts.Types[Entry];
  auto &Known = Whole.TypeTable[key(Own.Key)];
  if (Known.empty())
    Known.push_back({this, Entry, {}});
  auto *Meant = Own.Flags & facts::Type::Complete
                    ? definedAt(Known, *this, locate(Facts, Own))
                    : closest(Known, ObjectDirectory, [](const auto &Each) {
                        return Each.Home->ObjectDirectory;
                      });
  if (!Meant)
    return Slot = Whole.makeType(*this, Entry);
  if (!Meant->Made)
    Meant->Made = Whole.makeType(*Meant->Home, Meant->Entry);
  return Slot = Meant->Made;
}

Field Module::field(Index Entry) {
  Field &Slot = Fields[Entry];
  if (!Slot.Id) {
    const facts::Field &Own = Facts.Fields[Entry];
    Slot = {Whole.fieldName(Facts.string(Own.Owner), Facts.string(Own.Name)),
            type(Own.Type), Own.Default};
  }
  return Slot;
}

Global *Module::global(Index Entry) {
  Global *&Slot = Globals[Entry];
  if (Slot)
    return Slot;
  const facts::Global &Own = Facts.Globals[Entry];
  auto &Known = Whole.GlobalTable[key(Own.Key)];
  if (Known.empty())
    Known.push_back({this, Entry, Own.Loc});
  auto *Meant = Own.Flags & facts::Global::Defined
                    ? definedAt(Known, *this, Own.Loc)
                    : closest(Known, ObjectDirectory, [](const auto &Each) {
                        return Each.Home->ObjectDirectory;
                      });
  Program::Definition<Global> Unresolved{this, Entry, {}};
  Meant = Meant ? Meant : &Unresolved;
  if (!Meant->Made) {
    const facts::Unit &Home = Meant->Home->Facts;
    const facts::Global &Defined = Home.Globals[Meant->Entry];
    Meant->Made = &Whole.AllGlobals.emplace_back(
        Global{Meant->Home, &Defined, Home.string(Defined.Name)});
  }
  return Slot = Meant->Made;
}

void Program::add(Module &Added) {
  const facts::Unit &Facts = Added.Facts;
  auto Define = [&](auto &Table, Index Key, size_t Entry, facts::Location Loc) {
    auto &Known = Table[Added.key(Key)];
    if (!definedAt(Known, Added, Loc))
      Known.push_back({&Added, Index(Entry), Loc});
  };
  for (const facts::Function &Body : Facts.Functions)
    if (const Index Key = Facts.Callees[Body.Callee].Key)
      Define(FunctionTable, Key, Body.Callee, Body.Loc);
  for (auto [Entry, Each] : enumerate(Facts.Types))
    if (Each.Flags & facts::Type::Complete)
      Define(TypeTable, Each.Key, Entry, locate(Facts, Each));
  for (auto [Entry, Each] : enumerate(Facts.Globals))
    if (Each.Flags & facts::Global::Defined)
      Define(GlobalTable, Each.Key, Entry, Each.Loc);
  Sources.push_back(&Added);
}

Expected<std::unique_ptr<Program>>
Program::link(ArrayRef<Input> Inputs, ArrayRef<models::Model> OwnModels) {
  auto Whole = std::make_unique<Program>();
  for (const models::Model &Own : OwnModels) {
    if (Error Mistake = models::compile(Own.Body).takeError())
      return Mistake;
    Whole->OwnModels.add(Own);
  }

  std::vector<Module *> Linked;
  for (const Input &Each : Inputs)
    Whole->add(*Linked.emplace_back(&Whole->Modules.emplace_back(
        *Whole, Each.Facts, Each.ObjectDirectory)));
  for (auto [Each, Home] : zip_equal(Inputs, Linked))
    for (const facts::Index Callee : Each.CalledElsewhere)
      Home->function(Callee)->IsCalledElsewhere = true;
  for (Module *Source : Whole->Sources)
    for (const facts::Function &Body : Source->Facts.Functions)
      if (Function *Defined = Source->function(Body.Callee);
          Defined->Body == &Body)
        Whole->Definitions.push_back(Defined);
  return Whole;
}

bool Program::isWithinGenericCode(const Function &Code) {
  if (!GenericNames) {
    GenericNames.emplace();
    for (const Function *Each : Definitions)
      if (Each->takesCallable())
        GenericNames->insert(Each->Name);
  }
  for (StringRef Outer = Code.Name; Outer.contains("::");)
    if (GenericNames->contains(Outer = Outer.rsplit("::").first))
      return true;
  return false;
}

const FieldName *Program::fieldName(StringRef Owner, StringRef Name) {
  FieldName *&Known = FieldNames[{Owner, Name}];
  if (!Known)
    Known = &AllFieldNames.emplace_back(FieldName{Owner, Name});
  return Known;
}

Function *Program::makeFunction(Module &Home, Index Callee) {
  const facts::Callee &Declared = Home.Facts.Callees[Callee];
  Function &Made = AllFunctions.emplace_back(
      Function{.Home = &Home,
               .Declared = &Declared,
               .Body = Home.Bodies[Callee],
               .Name = Home.Facts.string(Declared.Name)});
  if (!Made.is(facts::Callee::Synthetic | facts::Callee::Destructor))
    Made.Model = chooseModel(Made);
  return &Made;
}

Type *Program::makeType(Module &Home, Index Entry) {
  const facts::Type &Facts = Home.Facts.Types[Entry];
  Type &Made = AllTypes.emplace_back(Type{
      .Home = &Home, .Facts = &Facts, .Name = Home.Facts.string(Facts.Name)});
  Made.IsArray = Facts.Kind == facts::TypeKind::Array;
  Made.IsCallable = Made.has(facts::Type::FunctionPointer) ||
                    Facts.CallOperators.Size ||
                    Made.is(facts::TypeKind::Closure);
  if (Facts.Kind == facts::TypeKind::Record) {
    Made.IsCallable |= findModel(Made.Name, "(callable)") != nullptr;
    Made.IsArray = findModel(Made.Name, "(array)");
    Made.IsReference = findModel(Made.Name, "(reference)");
    Made.CopyModel = findModel(Made.Name, "(copy)");
    Made.MoveModel = findModel(Made.Name, "(move)");
    Made.DestroyModel = findModel(Made.Name, "(destroy)");
  }
  return &Made;
}

} // namespace pooltidy
