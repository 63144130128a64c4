//===- World.h - A solution in the making -----------------------*- C++ -*-===//
//
// Keeps the activations, and what is known of each cell, from pass to pass.
//
//===----------------------------------------------------------------------===//

#ifndef POOLTIDY_THREADS_WORLD_H
#define POOLTIDY_THREADS_WORLD_H

#include "solution/Solution.h"
#include "llvm/ADT/StringSet.h"
#include <set>

namespace pooltidy {

class World : public Solution {
public:
  using Solution::Solution;

  /// The role of \p Place, to add to.
  Role &learn(Cell &Place) {
    return *(Place.Plays ? Place.Plays : Place.Plays = &Roles.emplace_back());
  }
  Cell &tallyOf(Cell &Counted);
  Queue &queueAt(Cell &Place);
  /// The same for a place that a worker was seen to take from.
  Queue &recognise(Cell &Place);
  void ruleOutAsQueue(Cell &Place);
  /// Has the same part of each new object of its class taken for a queue too.
  void generalise(const Queue &Served);
  /// The writes to \p Place, brought up to this pass.
  Traffic &trafficOf(Cell &Place);
  /// The activation that begins at \p Start, blank unless it is of this pass.
  Activation &activation(Context &Start);
  /// Has \p Counter, if it is one, read as a symbol from the next pass on.
  void watch(Cell &Counter);
  void markAsMeetingPlace(Cell &Place);
  /// Gives \p Place the annotations and the setting of its declaration.
  void declare(Cell &Place, Declarable Declared, const llvm::Twine &Name = "");
  /// A task has used what it found in a thread-local; a library's, for none.
  virtual void noteUsed(const Global *) {}

  void beginPass(unsigned Number);

  /// The steps of this pass, with the reading of other threads' writes. That
  /// varies with the pass before, and so has no say in which calls are entered.
  uint64_t effort() const { return Steps + WritesRead / 4; }

  uint64_t WritesRead = 0;
  /// When a model last declared an executor.
  uint32_t DeclaredAt = 0;
  /// The kinds of queue that were found by watching their workers.
  std::set<Key> Recognised;
  llvm::DenseMap<size_t, unsigned> StartsBySignature;
  /// The flags that callbacks have set in objects that are not known.
  llvm::DenseSet<Region> SetByCallbacks;
  /// The classes whose objects were seen to point to one another.
  llvm::StringSet<> Linked;
  /// Each suspension, and what the thread held before the coroutine ran on it.
  llvm::DenseMap<const Cell *, std::pair<Suspension, Store>> SuspensionAt;
  /// The loops of workers that take their items from a container.
  llvm::SmallDenseMap<const Context *, Queue *> ServeContainers;

protected:
  void describe(Cell &Made) override;

private:
  std::deque<Role> Roles;
  std::deque<Activation> AllActivations;
  llvm::DenseMap<const Context *, Activation *> ActivationsByStart;
  llvm::DenseSet<uint64_t> WatchedOrigins;
  llvm::DenseMap<uint64_t, const Queue *> QueuesByPlace;
};

/// Works out what each wait of this pass depends on, and so which tasks are
/// over when it ends.
void resolveWaits(World &Solved);

} // namespace pooltidy

#endif // POOLTIDY_THREADS_WORLD_H
