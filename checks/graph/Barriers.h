//===- Barriers.h - Tasks that must all meet --------------------*- C++ -*-===//

#ifndef POOLTIDY_GRAPH_BARRIERS_H
#define POOLTIDY_GRAPH_BARRIERS_H

#include "graph/TaskGraph.h"

namespace pooltidy {

/// A wait at which a thread counts itself in, and stays until all have.
struct Meeting {
  const Wait *Waited;
  Cell *Arrivals;
  int Direction;
  Term Parties;
};

/// A meeting of more tasks than their pool has threads.
struct CrowdedMeeting : Meeting {
  Term Needed;
};

std::vector<CrowdedMeeting> findCrowdedMeetings(const TaskGraph &Graph,
                                                const Executor &Pool);

} // namespace pooltidy

#endif // POOLTIDY_GRAPH_BARRIERS_H
