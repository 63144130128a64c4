//===- Queues.h - Home-made executors ---------------------------*- C++ -*-===//

#ifndef POOLTIDY_THREADS_QUEUES_H
#define POOLTIDY_THREADS_QUEUES_H

#include "threads/Watcher.h"

namespace pooltidy {

class Queues final : public Watcher<> {
public:
  using Watcher::Watcher;

  void reads(Cell &Place, Value &Found) override;
  void loadsThrough(Value Pointer, Value &Found, uint32_t Began) override;
  void willWrite(Cell &Place, Value &Stored, Term Step) override;
  void wrote(Cell &Place, Value Given, Term Step, Term Gate) override;
  void willInsert(Cell &Elements, Cell &Added) override;
  void inserted(Cell &Elements, Cell &Added) override;
  void removes(Cell &Elements, Value Taken, Cell::End At) override;
  void picks(Cell &Container, Value Items, Term Position) override;
  void turns(const Loop &Open) override;

  /// The item that this task stands for, if the worker reads it from \p Place.
  Value pinnedAt(Cell &Place);
  /// A worker that may serve several queues has chosen that of this task.
  void narrow(Term Pointer, llvm::SmallVectorImpl<Referent> &Found);
  bool isQueuedWork(Value Callee, bool IsClosure);
  /// Starts a task of \p Work, unless this line has already.
  Activation *startTask(Queue &Work);
  /// If this is the worker of a queue of data, leaves the rest of its turn to
  /// the tasks.
  void leaveToTasks(Queue &Work);

  /// The thread asks the system for events, whose handlers it then calls.
  void awaitEvents();

  /// When an element was last chosen in turn, as by a counter modulo a size.
  uint32_t DealtAt = 0;

private:
  /// The same for one chain of calls, whatever objects they are made on.
  static uint64_t lineOf(const Context *Site);
  static bool isAtomic(const Cell &Place);

  void enqueue(Cell &Place, Value Item);
  uint64_t jobIn(Term Item, unsigned Depth);
  bool isForeign(Cell &Place, Term Found);
  bool isGuarded() const;
  bool drawsTicket(const Cell &Slot, const Loop &Turn) const;
  bool isLockFree(const Cell &Place) const;
  void countRuns(Cell &Elements);
  void serveAlternatives(const Queue &Work, const Loop *Turn,
                         const Context &Taken);
  void serveFallbacks(Queue &Work, const Loop *Turn, const Context &Taken);
  bool cameFrom(const Cell &Elements, const Cell &Item) const;
  bool isOwnList(Cell &Elements, const Loop &Turn) const;
  bool isHook(const Cell &Source, const Loop &Turn) const;
  bool hasAddedTo(Cell &Elements) const;
  bool isStillFed(Cell &Elements) const;

  void addConsumer(Queue &From, const Loop *Turn, const Context &Taken);
  /// The shared container that this path last took an element from.
  Cell *tookFrom() const { return Removals.lookup(Now.Stamps[TookAt]).From; }

  struct Removal {
    Cell *From = nullptr;
    /// The time of the one before it on its path.
    uint32_t Previous = 0;
  };
  llvm::SmallDenseMap<uint32_t, Removal> Removals;
  /// The last was of an item that it had looked for, and not of the next.
  bool TookChosen = false;
  /// The places that each line has found work in.
  llvm::SmallDenseMap<uint64_t, llvm::SmallSetVector<Cell *, 2>> Alternatives;
  /// The reads that only atomic operations can have made safe, and when each
  /// object last had such an operation change it.
  llvm::SmallPtrSet<const Trail *, 2> Unguarded;
  llvm::SmallDenseMap<const Object *, uint32_t> AtomicWrites;
  /// The worker's pointers to the owner of this task's queue, and how deep its
  /// call of the item was.
  llvm::SmallPtrSet<Term, 2> Narrowed;
  unsigned ItemDepth = 0;
  /// The class of the container that was last dealt from.
  const Type *DealtFrom = nullptr;
  /// When an element was last picked by an index that the turn decides.
  uint32_t ChoseAt = 0;
  /// The item that was queued last, while its fields may still be written.
  Activation *Filling = nullptr;
};

/// A ring of plain messages: workers wait, and then read the slot at an index
/// that they move on. Filling a slot at any other index submits.
class Rings final : public Watcher<> {
public:
  using Watcher::Watcher;

  void picks(Cell &Container, Value Items, Term Position) override;
  void wrote(Cell &Place, Value Given, Term Step, Term Gate) override;
  void turns(const Loop &Open) override;

  /// Whether the slot in hand is one that this thread fills.
  bool isFilling() const { return Filled; }

private:
  /// A slot that was chosen by an index in memory.
  struct Pick {
    Cell *Slot, *Cursor;
    uint32_t Time;
  };

  bool isTaken(const Pick &Picked, const Loop &Open) const;

  std::vector<Pick> Picks;
  /// The field that was last stepped up or down.
  Cell *Moved = nullptr;
  uint32_t MovedOnLine = 0;
  Queue *Filled = nullptr;
  Activation *Message = nullptr;
};

} // namespace pooltidy

#endif // POOLTIDY_THREADS_QUEUES_H
