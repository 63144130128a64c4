//===- Print.h - Cells and terms as text, for dumps -------------*- C++ -*-===//

#ifndef POOLTIDY_SYMBOLIC_PRINT_H
#define POOLTIDY_SYMBOLIC_PRINT_H

#include "symbolic/Cell.h"
#include "llvm/Support/raw_ostream.h"

namespace pooltidy {

llvm::raw_ostream &operator<<(llvm::raw_ostream &Out, const Cell &Place);

void print(llvm::raw_ostream &Out, Term Known, unsigned Depth = 0);

} // namespace pooltidy

#endif // POOLTIDY_SYMBOLIC_PRINT_H
