//===- Dump.h - The task graph, for those who work on pooltidy --*- C++ -*-===//

#ifndef POOLTIDY_EXPLAIN_DUMP_H
#define POOLTIDY_EXPLAIN_DUMP_H

#include "explain/Narrator.h"
#include "llvm/Support/raw_ostream.h"

namespace pooltidy {

/// Lists every thread and task, with its waits and what can end them.
void dump(const TaskGraph &Graph, const std::deque<ResourcePool> &Resources,
          const Narrator &Tell, llvm::raw_ostream &Out);

} // namespace pooltidy

#endif // POOLTIDY_EXPLAIN_DUMP_H
