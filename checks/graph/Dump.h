//===- Dump.h - The task graph, for those who work on pooltidy --*- C++ -*-===//

#ifndef POOLTIDY_GRAPH_DUMP_H
#define POOLTIDY_GRAPH_DUMP_H

#include "graph/Narrator.h"
#include "llvm/Support/raw_ostream.h"

namespace pooltidy {

/// Lists every thread and task, with its waits and what can end them.
void dump(const TaskGraph &Graph, const std::deque<ResourcePool> &Resources,
          const Narrator &Tell, llvm::raw_ostream &Out);

} // namespace pooltidy

#endif // POOLTIDY_GRAPH_DUMP_H
