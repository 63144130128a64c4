//===- Reach.cpp - The code that some other code can use ------------------===//

#include "programs/Reach.h"

using namespace llvm;
using namespace pooltidy::facts;

namespace pooltidy {

Reach::Reach(const Symbols &Table, ArrayRef<UnitId> Linked, Replaced Passed)
    : Table(Table), IsLinked(Table.size()), Passed(std::move(Passed)) {
  for (const UnitId Unit : Linked)
    IsLinked.set(Unit);
}

void Reach::add(UnitId Unit, Kind What, Index Entry) {
  if (!Entry)
    return;
  BitVector &Seen = Marks[Unit][What];
  if (Seen.size() <= Entry)
    Seen.resize(Entry + 1);
  if (!Seen[Entry])
    Pending.push_back({Unit, What, Entry});
  Seen.set(Entry);
}

void Reach::addFunction(UnitId Unit, Index Callee) {
  add(Unit, OfFunction, Callee);
}

void Reach::addVariable(UnitId Unit, Index Global) {
  add(Unit, OfVariable, Global);
}

static StringRef classKey(const Unit &Facts, Index Callee) {
  return Facts.string(Facts.Types[Facts.Callees[Callee].Class].Key);
}

void Reach::addEntryPoint(UnitId Unit, Index Entry) {
  addFunction(Unit, Entry);
  if (Constructors.empty()) {
    Constructors.emplace("", Item{Unit, OfFunction, 0});
    for (const UnitId Each : IsLinked.set_bits())
      for (const facts::Function &Body : Table[Each].Facts->Functions)
        if (Table[Each].Facts->Callees[Body.Callee].Flags & Callee::Constructor)
          Constructors.emplace(classKey(*Table[Each].Facts, Body.Callee),
                               Item{Each, OfFunction, Body.Callee});
  }
  for (const Item &Each : make_second_range(make_range(
           Constructors.equal_range(classKey(*Table[Unit].Facts, Entry)))))
    addFunction(Each.Unit, Each.Entry);
}

/// Whether there is any.
bool Reach::addDefinitions(Symbol Name) {
  bool Found = false;
  for (const Definition &Each : Table.definitions(Name))
    if (IsLinked[Each.Unit] && !Passed.contains({Each.Unit, Name}) &&
        !(Found && Each.IsWeak)) {
      add(Each.Unit, Each.IsFunction ? OfFunction : OfVariable, Each.Entry);
      Found = true;
    }
  return Found;
}

void Reach::followFunction(UnitId Unit, Index Entry) {
  const UnitSymbols &Own = Table[Unit];
  const Callee &Declared = Own.Facts->Callees[Entry];
  addFunction(Unit, Declared.Forwarded);
  add(Unit, OfType, Declared.Class);
  add(Unit, OfType, Declared.Result.Type);
  for (const auto &Each : Declared.Parameters.of(Own.Facts->Parameters))
    add(Unit, OfType, Each.Type);
  if (Own.Bodies[Entry] && !Passed.contains({Unit, Own.Callees[Entry]}))
    followBody(Unit, *Own.Bodies[Entry]);
  else if (!addDefinitions(Own.Callees[Entry]))
    Escapes |= !(Declared.Flags & Callee::Sealed);
}

void Reach::followBody(UnitId Unit, const facts::Function &Body) {
  const facts::Unit &Facts = *Table[Unit].Facts;
  Instructions += Body.Instructions.Size;
  for (const Local &Each : Body.Locals.of(Facts.Locals))
    add(Unit, OfType, Each.Type);
  for (const Instruction &Step : Body.Instructions.of(Facts.Instructions)) {
    const SubjectKind Subject = subjectKind(Step.Code);
    if (Subject == SubjectKind::Callee)
      addFunction(Unit, Step.Subject);
    else if (Subject == SubjectKind::Type)
      add(Unit, OfType, Step.Subject);
    else if (Subject == SubjectKind::Field)
      add(Unit, OfType, Facts.Fields[Step.Subject].Type);
    for (const auto [What, Value] : Step.Operands.of(Facts.Operands))
      if (What == Operand::Function)
        addFunction(Unit, Value);
      else if (What == Operand::Global)
        addVariable(Unit, Value);
  }
}

void Reach::followVariable(UnitId Unit, Index Entry) {
  const Global &Variable = Table[Unit].Facts->Globals[Entry];
  const Symbol Name = Table[Unit].Globals[Entry];
  const bool IsOwn =
      Variable.Flags & Global::Defined && !Passed.contains({Unit, Name});
  add(Unit, OfType, Variable.Type);
  if (IsOwn)
    addFunction(Unit, Variable.Initialiser);
  else
    addDefinitions(Name);
  Escapes |= !(Variable.Flags & (Global::Internal | Global::System)) &&
             (!IsOwn || Table.definitions(Name).size() > 1);
}

void Reach::followType(UnitId Unit, Index Entry) {
  const facts::Unit &Facts = *Table[Unit].Facts;
  const facts::Type &Class = Facts.Types[Entry];
  add(Unit, OfType, Class.Element);
  for (const Range Types : {Class.Arguments, Class.Bases})
    for (const Index Each : Types.of(Facts.Lists))
      add(Unit, OfType, Each);
  for (const Index Each : Class.Fields.of(Facts.Lists))
    add(Unit, OfType, Facts.Fields[Each].Type);
  for (const Range Methods : {Class.CallOperators, Class.Overrides})
    for (const Index Each : Methods.of(Facts.Lists))
      addFunction(Unit, Each);
  for (const Index Each :
       {Class.Destructor, Class.CopyConstructor, Class.MoveConstructor,
        Class.CopyAssignment, Class.MoveAssignment})
    addFunction(Unit, Each);
}

void Reach::finish() {
  while (!Pending.empty()) {
    const auto [Unit, What, Entry] = Pending.back();
    Pending.pop_back();
    if (What == OfFunction)
      followFunction(Unit, Entry);
    else if (What == OfVariable)
      followVariable(Unit, Entry);
    else
      followType(Unit, Entry);
  }
}

bool Reach::reaches(UnitId Unit, Index Callee) const {
  const auto Found = Marks.find(Unit);
  return Found != Marks.end() && Callee < Found->second[OfFunction].size() &&
         Found->second[OfFunction][Callee] &&
         !Passed.contains({Unit, Table[Unit].Callees[Callee]});
}

facts::Unit Reach::strip(UnitId Unit) const {
  struct Tables {
    std::vector<facts::Function> Functions;
    std::vector<Global> Globals;
    std::shared_ptr<const void> Others;
  };
  facts::Unit Facts = *Table[Unit].Facts;
  const auto Kept = std::make_shared<Tables>();
  copy_if(
      Facts.Functions, std::back_inserter(Kept->Functions),
      [&](const facts::Function &Body) { return reaches(Unit, Body.Callee); });
  Kept->Globals = Facts.Globals;
  for (auto [Name, Variable] : zip(Table[Unit].Globals, Kept->Globals)) {
    if (Passed.contains({Unit, Name}))
      Variable.Flags &= ~Global::Defined;
    if (!reaches(Unit, Variable.Initialiser))
      Variable.Initialiser = 0;
  }
  Kept->Others = std::move(Facts.Storage);
  Facts.Functions = Kept->Functions;
  Facts.Globals = Kept->Globals;
  Facts.Storage = Kept;
  return Facts;
}

} // namespace pooltidy
