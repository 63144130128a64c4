//===- LoopOutcome.h - What one turn of a loop came to ----------*- C++ -*-===//

#ifndef POOLTIDY_SOLVE_LOOPOUTCOME_H
#define POOLTIDY_SOLVE_LOOPOUTCOME_H

#include "solve/Interpreter.h"

namespace pooltidy {

struct Interpreter::LoopOutcome {
  /// A register or a cell that the body changes.
  struct Change {
    Cell *Place;
    facts::Index Register;
    Value Entry, Head, Back;
  };

  OpenLoop Open;
  llvm::SmallVector<Change, 4> Changes = {};
  State AtTest = {}; ///< Leaves because the loop's own test fails.
  State Back = {};
  Term Test = nullptr;
  Term Trips = nullptr;
  bool IsCounted = false;

  bool isCarried(Term Known) const {
    return Known->is(Node::Carried) && Known->Subject == Open.Where;
  }
  /// Whether it changes things until a count runs out, and never gives way.
  /// Such loops are everywhere, and another thread may move the count too.
  bool worksThrough(llvm::ArrayRef<Term> Guards) const;
  /// Whether \p Known is the same in every iteration.
  bool isInvariant(Term Known) const {
    bool Varies = false;
    forEachSymbol(Known, [&](Term Symbol) {
      if (Symbol->is(Node::Derived))
        Varies |= !llvm::all_of(Symbol->Operands,
                                [&](Term Part) { return isInvariant(Part); });
      if (Symbol->is(Node::Carried))
        Varies |=
            Open.Where->contains(static_cast<const Context *>(Symbol->Subject));
      else if (Symbol->Number == 0 && !Symbol->is(Node::Inherited))
        Varies |= Symbol->Id >= Open.FirstTerm;
    });
    return !Varies;
  }
};

} // namespace pooltidy

#endif // POOLTIDY_SOLVE_LOOPOUTCOME_H
