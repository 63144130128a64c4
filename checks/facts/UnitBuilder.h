//===- UnitBuilder.h - Growable tables for a unit ---------------*- C++ -*-===//
//
// Collects facts, from Clang or from a model, and freezes them into a Unit.
//
//===----------------------------------------------------------------------===//

#ifndef POOLTIDY_FACTS_UNITBUILDER_H
#define POOLTIDY_FACTS_UNITBUILDER_H

#include "facts/Facts.h"
#include "llvm/ADT/StringMap.h"
#include <vector>

namespace pooltidy::facts {

struct UnitBuilder {
  Index MainFile = 0;
  std::vector<char> Text;
  std::vector<Range> Strings{1};
  std::vector<Index> Lists;
  std::vector<Type> Types{1};
  std::vector<Field> Fields{1};
  std::vector<Parameter> Parameters;
  std::vector<Callee> Callees{1};
  std::vector<Global> Globals{1};
  std::vector<Operand> Operands;
  std::vector<Instruction> Instructions;
  std::vector<Local> Locals;
  std::vector<Function> Functions;
  std::vector<Annotation> Annotations;
  std::vector<MacroCall> MacroCalls;

  Index intern(llvm::StringRef String) {
    if (String.empty())
      return 0;
    auto [Entry, IsNew] = Interned.try_emplace(String, Strings.size());
    if (IsNew)
      Strings.push_back(append(Text, String));
    return Entry->second;
  }

  /// Valid until the next string is interned.
  llvm::StringRef string(Index String) const {
    return {Text.data() + Strings[String].Begin, Strings[String].Size};
  }

  template <class T, class Items>
  static Range append(std::vector<T> &Table, const Items &Added) {
    const Range Run{Index(Table.size()), Index(std::size(Added))};
    Table.insert(Table.end(), std::begin(Added), std::end(Added));
    return Run;
  }

  Unit finish() && {
    Interned.clear();
    auto Own = std::make_shared<const UnitBuilder>(std::move(*this));
    return {Own->MainFile,  Own->Text,        Own->Strings,      Own->Lists,
            Own->Types,     Own->Fields,      Own->Parameters,   Own->Callees,
            Own->Globals,   Own->Operands,    Own->Instructions, Own->Locals,
            Own->Functions, Own->Annotations, Own->MacroCalls,   Own};
  }

private:
  llvm::StringMap<Index> Interned;
};

} // namespace pooltidy::facts

#endif // POOLTIDY_FACTS_UNITBUILDER_H
