//===- Why.h - What is known about one line ---------------------*- C++ -*-===//

#ifndef POOLTIDY_DRIVER_WHY_H
#define POOLTIDY_DRIVER_WHY_H

#include "Report.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/raw_ostream.h"

namespace pooltidy {

/// Prints the sites on \p Line of \p File; or else those that lead through it
/// and the pools that it makes; or else the nearest sites in that file.
void printWhy(const Report &Result, llvm::StringRef File, unsigned Line,
              llvm::raw_ostream &OS);

} // namespace pooltidy

#endif // POOLTIDY_DRIVER_WHY_H
