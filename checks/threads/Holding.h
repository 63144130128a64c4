//===- Holding.h - The locks and leases that a thread holds -----*- C++ -*-===//

#ifndef POOLTIDY_THREADS_HOLDING_H
#define POOLTIDY_THREADS_HOLDING_H

#include "threads/Watcher.h"

namespace pooltidy {

class Holding final : public Watcher<> {
public:
  using Watcher::Watcher;

  void reads(Cell &Place, Value &Found) override;
  void wrote(Cell &Place, Value Given, Term Step, Term Gate) override;
  void writesThreadLocal(Cell &, Value &Given) override {
    noteIfHandedOver(Given);
  }
  void inserted(Cell &Elements, Cell &Added) override;
  void tests(Value Tested) override;
  void refuses() override;
  void returns() override;
  void suspends(Cell &Point) override;
  void resumes(Cell *Point) override;

  void lock(Value Mutex, unsigned Options);
  void unlock(Value Mutex, unsigned Options);
  /// A loop that spins for \p Flag has been left, in the state \p Exit.
  void takeSpinLock(Cell &Flag, State &Exit);
  /// The thread has waited to take from \p Count, while it had \p Held.
  void acquire(const Cell &Count, const Store &Held);
  bool holdsLease() const;
  /// The call in hand throws if \p Fails holds, to a handler in \p Catches.
  void mayThrowTo(const Frame &Catches, Term Fails);
  void suspend();

private:
  Cell &countedFor(Cell &Mutex, unsigned Options);
  void addTallies(const Store &From, const Store &To);
  void noteIfHandedOver(Value Given);

  /// The pointers that it has locked, and that lead to no one mutex.
  llvm::SmallPtrSet<Term, 2> Unidentified;
  /// Each count that it has taken from, and its tally before that.
  llvm::SmallDenseMap<const Cell *, Term, 2> Acquired;
  /// The calls that have made a choice, and when it last took from a count.
  llvm::SmallPtrSet<const Context *, 2> Choosers;
  uint32_t AcquiredAt = 0;
  /// What the thread held when each coroutine began or went on.
  llvm::SmallDenseMap<const Frame *, Store, 2> HeldBefore;
};

} // namespace pooltidy

#endif // POOLTIDY_THREADS_HOLDING_H
