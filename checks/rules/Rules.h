//===- Rules.h - The checks -------------------------------------*- C++ -*-===//
//
// Each rule is a function from what is known about one world to findings, in a
// file of its own. Rules.def lists them.
//
//===----------------------------------------------------------------------===//

#ifndef POOLTIDY_RULES_RULES_H
#define POOLTIDY_RULES_RULES_H

#include "graph/Narrator.h"
#include "graph/Starvation.h"

namespace pooltidy {

/// All that a rule may read.
struct Evidence {
  explicit Evidence(World &Solved)
      : Graph(Solved), Starved(Graph), Resources(findResourcePools(Graph)),
        Tell(Graph, Resources) {}

  const TaskGraph Graph;
  const Starvation Starved;
  const std::deque<ResourcePool> Resources;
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

#define RULE(Function, ...) void Function(const Evidence &Known, Verdicts &Out);
#include "rules/Rules.def"

/// The pools of one world, and what each does to the others, for the report.
void listPools(const Evidence &Known, const Verdicts &Judged, Report &Into);

} // namespace pooltidy

#endif // POOLTIDY_RULES_RULES_H
