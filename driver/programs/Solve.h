//===- Solve.h - One report for all the programs of a project ---*- C++ -*-===//

#ifndef POOLTIDY_DRIVER_PROGRAMS_SOLVE_H
#define POOLTIDY_DRIVER_PROGRAMS_SOLVE_H

#include "Project.h"

namespace pooltidy {

/// Analyses each program with its own units and settings, unless the cache's
/// report still holds, and keeps the findings of the checks that are on for it.
llvm::Expected<Report>
solvePrograms(const Project &Whole, llvm::ArrayRef<ParsedFile> Files, Dumps To);

} // namespace pooltidy

#endif // POOLTIDY_DRIVER_PROGRAMS_SOLVE_H
