//===- PoolViews.h - Pools as a table, JSON or a graph ----------*- C++ -*-===//

#ifndef POOLTIDY_DRIVER_OUTPUT_POOLVIEWS_H
#define POOLTIDY_DRIVER_OUTPUT_POOLVIEWS_H

#include "Report.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/raw_ostream.h"

namespace pooltidy {

void printPoolTable(const Report &Result, llvm::raw_ostream &OS);
void printPoolJson(const Report &Result, llvm::raw_ostream &OS);

/// For Graphviz: who submits to, waits on and holds what, with faults in red.
void printPoolGraph(const Report &Result, llvm::raw_ostream &OS);

/// The same as an <svg> element, laid out here. report.css has its classes.
void printPoolPicture(llvm::ArrayRef<Pool> Pools, llvm::ArrayRef<PoolUse> Uses,
                      llvm::raw_ostream &OS);

constexpr llvm::StringLiteral OtherThreads = "other threads";

/// Adds where it is made to each pool whose name another has too.
std::vector<Pool> withDistinctNames(std::vector<Pool> Pools);

/// "threads: 4", or a line each for the capacity and what is needed.
std::string describeSize(const Pool &Found);

/// All that one pool does to another, which keeps a picture's labels apart.
struct PoolArrow {
  int From, To;
  std::string Label = {};
  bool Faulty = false;
};

std::vector<PoolArrow> arrowsOf(llvm::ArrayRef<PoolUse> Uses);

} // namespace pooltidy

#endif // POOLTIDY_DRIVER_OUTPUT_POOLVIEWS_H
