//===- Loop.h - One turn of a loop, and what it came to ---------*- C++ -*-===//

#ifndef POOLTIDY_INTERPRET_LOOP_H
#define POOLTIDY_INTERPRET_LOOP_H

#include "symbolic/State.h"

namespace pooltidy {

using facts::Instruction;

struct Loop {
  /// A register or a cell that the body changes.
  struct Change {
    Cell *Place;
    facts::Index Register;
    Value Entry, Head, Back;

    bool moves() const { return Back.Known != Head.Known; }
  };

  Context *Where;
  Frame *In;
  const Instruction *Code;
  uint32_t Began;
  uint32_t FirstTerm = 0;
  State Head = {};
  State AtTest = {}; ///< Leaves because the loop's own test fails.
  State Back = {};
  llvm::SmallVector<Change, 4> Changes = {};
  Term Test = nullptr;
  Term Trips = nullptr;
  bool IsCounted = false;
  /// It goes round until a variable says that it has succeeded.
  bool IsRetried = false;
  /// Whether some path left it, and whether its text has a way out.
  bool HasExit = false, CanExit = false;

  bool isCarried(Term Known) const {
    return Known->is(Node::Carried) && Known->context() == Where;
  }
  /// Whether \p Known is the same in every iteration.
  bool isInvariant(Term Known) const;
  /// What \p Known is in the next iteration, with each part as \p View has it.
  Term advance(Terms &Make, Term Known,
               llvm::function_ref<Term(Term)> View) const;
};

} // namespace pooltidy

#endif // POOLTIDY_INTERPRET_LOOP_H
