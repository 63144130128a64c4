//===- Footprint.h - All that the solver read of a program ------*- C++ -*-===//
//
// The solver enters few of a large program's functions. Two programs that agree
// in those, and in the declarations that those lead to, get the same report
// wherever their lines have moved. So most edits need no solving.
//
//===----------------------------------------------------------------------===//

#ifndef POOLTIDY_SOLVE_FOOTPRINT_H
#define POOLTIDY_SOLVE_FOOTPRINT_H

#include "solution/Solution.h"

namespace pooltidy {

/// What \p Result rests on, once \p All is solved.
Footprint footprintOf(Report Result, const Universe &All,
                      llvm::function_ref<bool(const Function &)> WasRead);

/// The report that solving \p All would give, if \p Last shows it.
std::optional<Report> replay(const Precedent &Last, const Universe &All);

} // namespace pooltidy

#endif // POOLTIDY_SOLVE_FOOTPRINT_H
