//===- Queries.h - Small questions about terms and writes -------*- C++ -*-===//
//
// What several parts of the graph and the rules ask of a solved world.
//
//===----------------------------------------------------------------------===//

#ifndef POOLTIDY_GRAPH_QUERIES_H
#define POOLTIDY_GRAPH_QUERIES_H

#include "solution/Solution.h"

namespace pooltidy {

/// What \p Value is before any loop or any other thread has changed it.
inline Term atStart(Terms &Make, Term Value) {
  return Make.onEntry(Make.ownView(Value));
}

/// \p Value with the shared \p Read in it as that is at the start.
inline Term withStartOf(Terms &Make, Term Value, Term Read) {
  return Make.rewrite(Value, Node::HasShared, [&](Term Part) {
    return Part == Read ? atStart(Make, Read) : nullptr;
  });
}

/// Whether \p Left > \p Right, in the sense of isAtLeast.
inline bool exceeds(Terms &Make, Term Left, Term Right) {
  return isAtLeast(Make, Left, Make.add(Right, Make.One));
}

/// A count with no bound, the same one for each \p Cause.
inline Term anyNumber(Terms &Make, Topic Cause) {
  return Make.unknownOf(Cause, Node::Unbounded);
}

/// For an inequality, the x that makes it "x < 0".
inline Term asNegative(Terms &Make, Term Fact) {
  Term Test = withoutNot(Fact);
  if (!Test->is(Node::IsNegative))
    return nullptr;
  return Test == Fact ? (*Test)[0]
                      : Make.subtract(Make.integer(-1), (*Test)[0]);
}

/// Whether \p Change raises a count, for \p Direction 1, or lowers it, for -1.
inline bool isStep(const Write &Change, int Direction) {
  return Change.Step && signOf(Change.Step) == Direction;
}

inline bool isSteppedBy(const Solution &Solved, Cell &Count,
                        const Activation &By, int Direction) {
  return llvm::any_of(Solved.writesTo(Count), [&](const Write &Each) {
    return Each.By == &By && isStep(Each, Direction);
  });
}

/// Whether \p Fact tests a flag that \p Setter writes.
inline bool testsFlagOf(const Solution &Solved, Term Fact,
                        const Activation &Setter) {
  return readsShared(Fact, [&](Cell &Flag) {
    return !Flag.IsCounter &&
           llvm::any_of(Solved.writesTo(Flag),
                        [&](const Write &Each) { return Each.By == &Setter; });
  });
}

} // namespace pooltidy

#endif // POOLTIDY_GRAPH_QUERIES_H
