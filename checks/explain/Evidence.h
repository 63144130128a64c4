//===- Evidence.h - What is known of one solution, and what is made of it -*-
// C++ -*-===//

#ifndef POOLTIDY_EXPLAIN_EVIDENCE_H
#define POOLTIDY_EXPLAIN_EVIDENCE_H

#include "explain/Narrator.h"
#include "graph/Starvation.h"
#include "graph/ThreadState.h"

namespace pooltidy {

/// All that a rule may read.
struct Evidence {
  explicit Evidence(const Solution &Solved)
      : Graph(Solved), Starved(Graph), Resources(findResourcePools(Graph)),
        Carried(findCarried(Graph)), Tell(Graph, Resources) {}

  const TaskGraph Graph;
  const Starvation Starved;
  const std::deque<ResourcePool> Resources;
  const std::vector<Carrying> Carried;
  const Narrator Tell;
};

/// A rule's findings, with an edge for the picture where one is at fault.
struct Verdicts {
  struct Edge {
    const Activation *From;
    const Cell *To;
  };

  Finding &add(Position Where, const llvm::Twine &Text) {
    return Findings.emplace_back(
        Finding{{std::move(Where), Text.str()}, Check.str(), {}});
  }

  llvm::StringRef Check;
  std::vector<Finding> Findings;
  std::vector<Edge> Faulty;
};

/// The pools of one world, and what each does to the others, for the report.
void listPools(const Evidence &Known, const Verdicts &Judged, Report &Into);

} // namespace pooltidy

#endif // POOLTIDY_EXPLAIN_EVIDENCE_H
