//===- Symbols.h - What each unit defines and needs -------------*- C++ -*-===//

#ifndef POOLTIDY_DRIVER_PROGRAMS_SYMBOLS_H
#define POOLTIDY_DRIVER_PROGRAMS_SYMBOLS_H

#include "facts/Facts.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/SmallVector.h"
#include <map>
#include <vector>

namespace pooltidy {

using UnitId = unsigned;
/// The hash of a function's or a variable's key; 0 for none.
using Symbol = uint64_t;

struct Definition {
  UnitId Unit;
  facts::Index Entry; ///< A Callee or a Global.
  bool IsFunction;
  /// Other units may define it too, or cannot name it.
  bool IsWeak;
};

struct UnitSymbols {
  const facts::Unit *Facts = nullptr;
  /// One for each Callee, and one for each Global.
  std::vector<Symbol> Callees, Globals;
  std::vector<const facts::Function *> Bodies; ///< By Callee.
  /// What it defines and is not weak, but for main.
  std::vector<Symbol> Strong;
  /// What it leaves to other units, if any has it.
  std::vector<Symbol> Needs;
  bool HasMain = false;

  llvm::StringRef source() const { return Facts->string(Facts->MainFile); }
};

class Symbols {
public:
  explicit Symbols(llvm::ArrayRef<const facts::Unit *> All);

  size_t size() const { return Units.size(); }
  const UnitSymbols &operator[](UnitId Unit) const { return Units[Unit]; }

  llvm::ArrayRef<Definition> definitions(Symbol Name) const;

  /// Whether it makes a difference which of the two a program has.
  bool differ(const Definition &Left, const Definition &Right) const {
    return fingerprint(Left) != fingerprint(Right);
  }

  /// Whether \p Unit and one that \p IsLinked cannot both be in a program.
  bool clashes(UnitId Unit, llvm::function_ref<bool(UnitId)> IsLinked) const;

  /// For each unit, whether another defines one of its names differently.
  std::vector<bool> contested() const;

private:
  uint64_t fingerprint(const Definition &Of) const;

  std::vector<UnitSymbols> Units;
  llvm::DenseMap<Symbol, llvm::SmallVector<Definition, 1>> Table;
  /// By file and line. The analysis takes those of one line for one function.
  std::map<std::pair<llvm::StringRef, unsigned>, std::vector<UnitId>> Mains;
};

} // namespace pooltidy

#endif // POOLTIDY_DRIVER_PROGRAMS_SYMBOLS_H
