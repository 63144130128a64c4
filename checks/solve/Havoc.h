//===- Havoc.h - The calls that were not entered ----------------*- C++ -*-===//

#ifndef POOLTIDY_SOLVE_HAVOC_H
#define POOLTIDY_SOLVE_HAVOC_H

#include "threads/World.h"

namespace pooltidy {

/// The calls that all the threads of a world stepped over.
class UnseenCalls {
public:
  explicit UnseenCalls(const Survey &Whole) : Whole(Whole) {}

  /// With no \p By, it may come before any read of any thread.
  void add(const Function &Skipped, const Activation *By);
  /// A write through a pointer that was lost may have gone to any object.
  void addWrite(Region Place) { Now.Blind.insert(Place); }
  /// Whether another than \p Reader may have changed it, in the last pass.
  bool mayChange(Region Place, const Activation &Reader);
  void beginPass();

private:
  struct Pass {
    llvm::DenseMap<CallGraph::Vertex, const Activation *> SkippedBy;
    llvm::DenseSet<Region> Blind;
  };

  const Survey &Whole;
  Pass Now, Before;
  /// The only activation that may change each region; none for several.
  llvm::DenseMap<Region, std::optional<const Activation *>> Changers;
};

} // namespace pooltidy

#endif // POOLTIDY_SOLVE_HAVOC_H
