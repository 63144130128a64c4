//===- Reach.h - The code that some other code can use ----------*- C++ -*-===//
//
// As a linker's removal of dead code does, it follows every mention of a
// function or a variable, and takes a class to use its virtual and special
// members. It may keep too much, and never too little.
//
//===----------------------------------------------------------------------===//

#ifndef POOLTIDY_DRIVER_PROGRAMS_REACH_H
#define POOLTIDY_DRIVER_PROGRAMS_REACH_H

#include "programs/Symbols.h"
#include "llvm/ADT/BitVector.h"
#include <map>
#include <set>

namespace pooltidy {

/// The definitions that a linker passes over for an earlier one.
using Replaced = std::set<std::pair<UnitId, Symbol>>;

class Reach {
public:
  /// \p Linked are the units in which to look for definitions.
  Reach(const Symbols &Table, llvm::ArrayRef<UnitId> Linked, Replaced Passed);

  void addFunction(UnitId Unit, facts::Index Callee);
  void addVariable(UnitId Unit, facts::Index Global);
  /// With all the constructors of the class, if it is a method.
  void addEntryPoint(UnitId Unit, facts::Index Callee);
  /// Follows all that has been added.
  void finish();

  bool reaches(UnitId Unit) const { return Marks.contains(Unit); }
  bool reaches(UnitId Unit, facts::Index Callee) const;
  /// The facts of \p Unit, less what is out of reach or replaced.
  facts::Unit strip(UnitId Unit) const;

  size_t Instructions = 0;
  /// It calls what no linked unit defines, or uses a variable that other units
  /// can have too.
  bool Escapes = false;

private:
  enum Kind { OfFunction, OfVariable, OfType, Kinds };
  struct Item {
    UnitId Unit;
    Kind What;
    facts::Index Entry;
  };

  void add(UnitId Unit, Kind What, facts::Index Entry);
  bool addDefinitions(Symbol Name);
  void followFunction(UnitId Unit, facts::Index Entry);
  void followBody(UnitId Unit, const facts::Function &Body);
  void followVariable(UnitId Unit, facts::Index Entry);
  void followType(UnitId Unit, facts::Index Entry);

  const Symbols &Table;
  llvm::BitVector IsLinked;
  Replaced Passed;
  llvm::DenseMap<UnitId, std::array<llvm::BitVector, Kinds>> Marks;
  std::vector<Item> Pending;
  /// By the key of their class; filled in when first needed.
  std::multimap<llvm::StringRef, Item> Constructors;
};

} // namespace pooltidy

#endif // POOLTIDY_DRIVER_PROGRAMS_REACH_H
