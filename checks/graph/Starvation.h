//===- Starvation.h - Which waits can never end -----------------*- C++ -*-===//
//
// Supposes that every bounded executor is full, and finds the waits that then
// depend on a task that cannot start. An executor without enough such waits to
// fill it is taken out of the supposition, until the rest hold each other up.
//
//===----------------------------------------------------------------------===//

#ifndef POOLTIDY_GRAPH_STARVATION_H
#define POOLTIDY_GRAPH_STARVATION_H

#include "graph/Operations.h"
#include "graph/Stall.h"

namespace pooltidy {

class Starvation {
public:
  explicit Starvation(const TaskGraph &Graph);

  /// The loop in which \p Task holds its thread until shutdown, or for ever.
  const Wait *longLoopOf(const Activation &Task) const {
    return LongLoops.lookup(&Task);
  }
  /// Whether \p Task is ordinary work: it ends, and is no part of shutting
  /// down.
  bool isShort(const Activation &Task) const {
    return Task.DidWork && !longLoopOf(Task) &&
           !isInDestructor(Task.Submitted.Site);
  }
  /// The loop around \p Stalled that does work between its waits.
  const Wait *workLoopOf(const Stall &Stalled) const;

  std::vector<Stall> Stalls;
  /// The waits that a bound kept from being judged.
  llvm::DenseMap<const Wait *, const Bound *> CutShort;

private:
  const Wait *findLongLoop(const Activation &Task) const;
  void findStalls();
  bool canFill(const Executor &Pool) const;

  const TaskGraph &Graph;
  ExecutorSet Full;
  llvm::DenseMap<const Activation *, const Wait *> LongLoops;
  llvm::MapVector<const Activation *, Stall> ByTask;
};

} // namespace pooltidy

#endif // POOLTIDY_GRAPH_STARVATION_H
