//===- Solution.h - What one query came to ----------------------*- C++ -*-===//
//
// The threads and tasks of one main function, or of a library's entry points,
// with all that they wait for and write. It is the graph's only input, and the
// graph only reads it.
//
//===----------------------------------------------------------------------===//

#ifndef POOLTIDY_SOLUTION_SOLUTION_H
#define POOLTIDY_SOLUTION_SOLUTION_H

#include "solution/Universe.h"
#include "symbolic/Heap.h"

namespace pooltidy {

class Solution : public Heap {
public:
  Solution(const Universe &All, bool IsLibrary)
      : Heap(All.Whole), All(All), IsLibrary(IsLibrary) {}

  /// The writes of the last pass to \p Place.
  llvm::ArrayRef<Write> writesTo(const Cell &Place) const {
    const Traffic *Log = roleOf(Place).Log.get();
    return Log && Log->Pass == Pass ? llvm::ArrayRef(Log->Now)
                                    : llvm::ArrayRef<Write>();
  }
  /// What a thread in the state \p In has added to \p Counted.
  Term tallyIn(const Store &In, const Cell &Counted) const {
    const Cell *Tally = roleOf(Counted).Tally;
    const Value Found = Tally ? In.get(Tally->Id) : Value{};
    return Found ? Found.Known : Make.Zero;
  }
  /// Whether \p Whole reads the size of a container that threads share.
  bool readsSharedSize(Term Whole) const {
    return readsShared(Whole,
                       [&](const Cell &Read) { return Read.Field == Size; });
  }
  /// The locks that \p By is sure to hold at \p When, in the state \p In.
  llvm::SmallVector<const Locking *, 2>
  locksHeld(const Activation &By, const Event &When, const Store &In) const;
  llvm::SmallVector<const Locking *, 2> locksHeld(const Wait &Waited) const {
    return locksHeld(*Waited.By, Waited, Waited.PerThread);
  }
  /// Whether \p Done is the part of a worker's loop that its tasks stand for.
  bool isLeftToTasks(const Activation &By, const Context *Done) const;

  const Universe &All;
  /// Its roots are entry points, and not a main function.
  const bool IsLibrary;
  /// The bound that ended the passes while they still showed more, if any did.
  const Bound *StoppedBy = nullptr;
  std::vector<Activation *> Activations; ///< In order of start.
  std::deque<Queue> Queues;
  /// The survey's names for the home-made ones, and for those that it found.
  std::vector<Channel> Channels;
  std::vector<std::pair<Cell *, Declaration>> Annotated;
  /// The counts that models declare to be of resources, as they start.
  llvm::MapVector<Cell *, Value> Capacities;
  /// Inequalities that the program refuses to go on without.
  llvm::SmallSetVector<Term, 4> Demanded;
};

/// Calls \p Visit with each region that \p Place lies in, innermost first, and
/// with the cell that puts it there.
void forEachRegion(Cell &Place, llvm::function_ref<void(Region, Cell &)> Visit);

/// Where the object lies that \p Part is a field of.
Base baseOf(const Cell &Part);

/// The same for the queues of all pools of one class.
Key kindOf(const Queue *Work);

/// The survey's name for a queue at \p Place.
std::optional<Channel> channelAt(Cell &Place);
/// The same, only for a home-made one that has workers.
std::optional<Channel> channelOf(const Queue &Found);

/// Whether instances of \p Of can share the one object \p Shared.
bool isRepeatedFor(const Activation &Of, const Object &Shared);

} // namespace pooltidy

#endif // POOLTIDY_SOLUTION_SOLUTION_H
