//===- Havoc.h - What code that was not entered may have changed -*- C++
//-*-===//
//
// A call that is not entered changes nothing at once. It is remembered, and a
// later read asks the survey whether that call may write the cell's region.
//
//===----------------------------------------------------------------------===//

#ifndef POOLTIDY_SOLVE_HAVOC_H
#define POOLTIDY_SOLVE_HAVOC_H

#include "solve/Activation.h"
#include "survey/Survey.h"

namespace pooltidy {

class World;

/// Calls \p Visit with each region that \p Place lies in, innermost first, and
/// with the cell that puts it there.
void forEachRegion(Cell &Place, llvm::function_ref<void(Region, Cell &)> Visit);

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

/// The same for one thread or task, in the order that it made them.
class Havoc {
public:
  Havoc(World &Here, const Activation &Self);

  /// \p Recurs: it is in a loop, and so may precede what comes before it.
  void add(const Function &Skipped, bool Recurs);
  /// From here on, what other threads did so far may show.
  void synchronise();
  /// \p Own, unless it may be out of date. The query is asked to track a stale
  /// value that leads to a site, so that the next pass has the true one.
  Value refresh(Cell &Place, Value Own, const Path *Assumed);

private:
  /// When unseen code last had the chance to change \p Within; 0 if never.
  uint32_t lastChange(Region Within, const Object &Root);

  struct Skip {
    CallGraph::Vertex Callee;
    uint32_t Time;
  };
  struct Cursor {
    size_t Searched = 0;
    uint32_t Time = 0;
  };

  World &W;
  const Activation &Self;
  const uint32_t Began;
  uint32_t SynchronisedAt;
  std::vector<Skip> Skips;
  llvm::DenseMap<Region, Cursor> Cursors;
};

} // namespace pooltidy

#endif // POOLTIDY_SOLVE_HAVOC_H
