//===- Coverage.h - How much of a program was judged ------------*- C++ -*-===//

#ifndef POOLTIDY_DRIVER_COVERAGE_H
#define POOLTIDY_DRIVER_COVERAGE_H

#include "Report.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/raw_ostream.h"

namespace pooltidy {

/// "3 pools; 41 of 43 tasks and 17 of 18 waits checked, 3 undecided"
std::string describeCoverage(const Report &Result);

/// Why nothing was checked, and what to do; empty if something was. \p Open are
/// the undecided sites that the user has not accepted.
std::string whyNothingWasChecked(const Report &Result,
                                 llvm::ArrayRef<Site> Open, bool AllowsNoPool);

/// The first few, those that were cut short first, or else \p All of them.
void printUndecided(std::vector<Site> Open, bool All, llvm::raw_ostream &OS);

} // namespace pooltidy

#endif // POOLTIDY_DRIVER_COVERAGE_H
