//===- PoolViews.h - Pools as a table, JSON or a graph ----------*- C++ -*-===//

#ifndef POOLTIDY_DRIVER_OUTPUT_POOLVIEWS_H
#define POOLTIDY_DRIVER_OUTPUT_POOLVIEWS_H

#include "Report.h"
#include "llvm/Support/raw_ostream.h"

namespace pooltidy {

void printPoolTable(const Report &Result, llvm::raw_ostream &OS);
void printPoolJson(const Report &Result, llvm::raw_ostream &OS);

/// For Graphviz: who submits to, waits on and holds what, with faults in red.
void printPoolGraph(const Report &Result, llvm::raw_ostream &OS);

} // namespace pooltidy

#endif // POOLTIDY_DRIVER_OUTPUT_POOLVIEWS_H
