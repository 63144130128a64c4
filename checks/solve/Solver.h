//===- Solver.h - Runs a program to a fixed point ---------------*- C++ -*-===//
//
// Evaluates the roots of one world, then the threads and tasks that they start,
// and does it all again until a pass learns nothing new.
//
//===----------------------------------------------------------------------===//

#ifndef POOLTIDY_SOLVE_SOLVER_H
#define POOLTIDY_SOLVE_SOLVER_H

#include "solve/Roots.h"

namespace pooltidy {

/// Calls \p Judge on the solved world of each main function, then on that of
/// the entry points that no main reaches.
void solve(Universe &All, const Roots &Start,
           llvm::function_ref<void(World &)> Judge);

/// Works out what each wait of this pass depends on, and so which tasks are
/// over when it ends.
void resolveWaits(World &Solved);

/// Whether \p Done is the part of a worker's loop that its tasks stand for.
bool isLeftToTasks(const World &Solved, const Activation &By,
                   const Context *Done);

} // namespace pooltidy

#endif // POOLTIDY_SOLVE_SOLVER_H
