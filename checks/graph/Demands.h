//===- Demands.h - What threads ask of a resource pool ----------*- C++ -*-===//
//
// The most that each holds while it waits for more, and the capacity that is
// enough for all of them at once.
//
//===----------------------------------------------------------------------===//

#ifndef POOLTIDY_GRAPH_DEMANDS_H
#define POOLTIDY_GRAPH_DEMANDS_H

#include "graph/Account.h"

namespace pooltidy {

/// Fills in the Demands of \p Pool, which is one of \p All.
void findDemands(const TaskGraph &Graph, const AcquireTable &Acquires,
                 const std::deque<ResourcePool> &All, ResourcePool &Pool);

/// Fills in Holders, MostHeld, Needed and Sufficient from the Demands.
void addUpDemands(const TaskGraph &Graph, ResourcePool &Pool);

void findLeaks(const TaskGraph &Graph, const AcquireTable &Acquires,
               ResourcePool &Pool);

} // namespace pooltidy

#endif // POOLTIDY_GRAPH_DEMANDS_H
