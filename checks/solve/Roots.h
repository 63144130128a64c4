//===- Roots.h - Where the solver starts ------------------------*- C++ -*-===//
//
// All that the solver reads of a program, it reaches from here.
//
//===----------------------------------------------------------------------===//

#ifndef POOLTIDY_SOLVE_ROOTS_H
#define POOLTIDY_SOLVE_ROOTS_H

#include "solve/World.h"

namespace pooltidy {

struct Roots {
  explicit Roots(const Universe &All);

  std::vector<Function *> Mains;
  /// What code outside the program may call, callers before their callees.
  std::vector<Function *> Entries;
  /// The variables to initialise first. Others wait until they are named.
  std::vector<Global *> Statics;
  /// What these lack may be all that makes them matter, so each is a limit.
  std::vector<Function *> Abridged;
};

/// Whether an entry point may start work or wait, and not only end a wait.
bool canCauseFault(const Function &Entry, const Universe &All);

} // namespace pooltidy

#endif // POOLTIDY_SOLVE_ROOTS_H
