//===- Symbols.cpp - What each unit defines and needs ---------------------===//

#include "programs/Symbols.h"
#include "store/Stored.h"
#include "llvm/ADT/Hashing.h"

using namespace llvm;
using namespace pooltidy::facts;

namespace pooltidy {

Symbols::Symbols(ArrayRef<const Unit *> All) : Units(All.size()) {
  for (const auto [Id, Facts, Own] : enumerate(All, Units)) {
    Own.Facts = Facts;
    const auto SymbolOf = [&](Index Key) {
      return Key ? store::hash(Facts->string(Key)) : 0;
    };
    const auto Define = [&](Symbol Name, Definition Made) {
      if (!Name)
        return;
      Table[Name].push_back(Made);
      if (!Made.IsWeak)
        Own.Strong.push_back(Name);
    };
    for (const Callee &Each : Facts->Callees)
      Own.Callees.push_back(SymbolOf(Each.Key));
    Own.Bodies.resize(Facts->Callees.size());
    for (const facts::Function &Body : Facts->Functions) {
      Own.Bodies[Body.Callee] = &Body;
      const Callee &Declared = Facts->Callees[Body.Callee];
      if (Facts->string(Declared.Name) == "main") {
        Own.HasMain = true;
        Mains[{Facts->string(Body.Loc.File), Body.Loc.Line}].push_back(Id);
        continue;
      }
      Define(Own.Callees[Body.Callee],
             {UnitId(Id), Body.Callee, /*IsFunction=*/true,
              bool(Declared.Flags &
                   (Callee::Inline | Callee::Internal | Callee::Synthetic))});
    }
    for (const auto [Entry, Each] : enumerate(Facts->Globals)) {
      Own.Globals.push_back(SymbolOf(Each.Key));
      if (Each.Flags & Global::Defined)
        Define(Own.Globals.back(),
               {UnitId(Id), Index(Entry), /*IsFunction=*/false,
                bool(Each.Flags & Global::Internal)});
    }
  }
  for (UnitSymbols &Own : Units) {
    for (const auto [Name, Body] : zip(Own.Callees, Own.Bodies))
      if (Name && !Body && Table.contains(Name))
        Own.Needs.push_back(Name);
    for (const auto [Name, Each] : zip(Own.Globals, Own.Facts->Globals))
      if (Name && !(Each.Flags & Global::Defined) && Table.contains(Name))
        Own.Needs.push_back(Name);
  }
}

ArrayRef<Definition> Symbols::definitions(Symbol Name) const {
  const auto Found = Table.find(Name);
  return Found == Table.end() ? ArrayRef<Definition>() : Found->second;
}

/// Macros can make one text into different code.
static hash_code hashBody(const Unit &Facts, const facts::Function *Body) {
  hash_code Sum(0);
  if (!Body)
    return Sum;
  const auto NameOf = [&](const auto &Table, Index Entry) {
    return hash_value(Facts.string(Table[Entry].Name));
  };
  for (const Instruction &Step : Body->Instructions.of(Facts.Instructions)) {
    Sum = hash_combine(Sum, Step.Code, Step.Loc.Line);
    if (Step.Code == Op::Call)
      Sum = hash_combine(Sum, NameOf(Facts.Callees, Step.Subject));
    else if (Step.Code == Op::Field)
      Sum = hash_combine(Sum, NameOf(Facts.Fields, Step.Subject));
    for (const auto [What, Value] : Step.Operands.of(Facts.Operands))
      Sum = hash_combine(
          Sum, What == Operand::Global     ? NameOf(Facts.Globals, Value)
               : What == Operand::Function ? NameOf(Facts.Callees, Value)
               : What == Operand::String   ? hash_value(Facts.string(Value))
                                           : hash_value(Value));
  }
  return Sum;
}

uint64_t Symbols::fingerprint(const Definition &Of) const {
  const UnitSymbols &Own = Units[Of.Unit];
  const Unit &Facts = *Own.Facts;
  const facts::Function *Body =
      Own.Bodies[Of.IsFunction ? Of.Entry
                               : Facts.Globals[Of.Entry].Initialiser];
  const Location Loc = Of.IsFunction ? Body->Loc : Facts.Globals[Of.Entry].Loc;
  return hash_combine(Facts.string(Loc.File), Loc.Line, hashBody(Facts, Body));
}

bool Symbols::clashes(UnitId Unit, function_ref<bool(UnitId)> IsLinked) const {
  return any_of(Units[Unit].Strong, [&](Symbol Name) {
    const ArrayRef<Definition> All = definitions(Name);
    const Definition &Own = *find_if(
        All, [&](const Definition &Each) { return Each.Unit == Unit; });
    return any_of(All, [&](const Definition &Other) {
      return Other.Unit != Unit && IsLinked(Other.Unit) && differ(Own, Other);
    });
  });
}

std::vector<bool> Symbols::contested() const {
  std::vector<bool> Contested(Units.size());
  for (const ArrayRef<Definition> All : make_second_range(Table)) {
    if (All.size() == 1)
      continue;
    const uint64_t First = fingerprint(All.front());
    if (any_of(All.drop_front(), [&](const Definition &Other) {
          return fingerprint(Other) != First;
        }))
      for (const Definition &Each : All)
        Contested[Each.Unit] = true;
  }
  for (const ArrayRef<UnitId> Alike : make_second_range(Mains))
    if (Alike.size() > 1)
      for (const UnitId Unit : Alike)
        Contested[Unit] = true;
  return Contested;
}

} // namespace pooltidy
