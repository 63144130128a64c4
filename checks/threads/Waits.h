//===- Waits.h - Waits, and the counts that they test -----------*- C++ -*-===//

#ifndef POOLTIDY_THREADS_WAITS_H
#define POOLTIDY_THREADS_WAITS_H

#include "threads/Watcher.h"

namespace pooltidy {

/// That a pool which keeps no count has nothing left, in terms of the count
/// that is kept for it.
struct Exhaustion {
  Term Test = nullptr;
  /// For a list of spare items; none if it marks them instead.
  const Cell *Head = nullptr;
};

class Waits final : public Watcher<> {
public:
  /// What an open loop has done so far.
  struct LoopNotes {
    size_t FirstCounterRead;
    /// Its text has a call that blocks, whether or not that is reached.
    bool MayBlock;
    bool Blocks = false, HasInnerWait = false, Sleeps = false, Pauses = false;
    Store PausedWith = {};
    Exhaustion PausedFor = {};
    /// What holds for as long as nothing that it calls throws.
    llvm::SmallVector<Term, 2> Successes = {};
  };

  using Watcher::Watcher;

  void reads(Cell &Place, Value &Found) override;
  void willWrite(Cell &Place, Value &Given, Term Step) override;
  void wrote(Cell &Place, Value Given, Term Step, Term Gate) override;
  void tests(Value Tested) override;
  void refuses() override;
  void opens(const Loop &Begun) override;
  void closes(const Loop &Ended) override;
  void leaves(const Loop &Ended, State &Exit) override;

  void block(bool HasTimedForm);
  void pause(bool IsSleep);
  /// A call that is not entered has waited wherever it was.
  void noteUnseenWait();
  void help(Queue &Of, Activation *Stolen, bool IsIsolated);
  void recordWait(Wait Made);
  /// Adds \p Step to this thread's tally of \p Counted.
  void count(Cell &Counted, Term Step, State &In);
  const LoopNotes &notesOn(const Loop &Open) const { return Notes.at(&Open); }

  /// The counters and flags that the open loops have read.
  std::vector<Cell *> CounterReads;

private:
  void watchCounters(const Loop &Reading);
  const Frame &tester() const;
  bool isIdling(const Wait &Made) const;
  Exhaustion exhaustion(const Loop &Retried);
  static void restate(llvm::SmallVectorImpl<Term> &Guards, Exhaustion Found);
  bool isRuledOut(Term Guard, const Loop &Turn) const;
  bool mayEndUnseen(const Frame &Tester, const Loop *Turn) const;
  void addLimitOnOpening(Wait &Made, const Loop &Turn);

  // Polling.cpp
  bool comesOfWait(const Loop &Turn, Term Symbol) const;
  bool triesToTake(const Loop &Turn, Term Guard, Term Read) const;
  bool onlyRetries(const Loop &Turn, llvm::ArrayRef<Term> Guards) const;
  Cell *spunFor(const Loop &Turn, llvm::ArrayRef<Term> Guards);
  void recordLongWait(const Loop &Turn);
  bool worksThrough(const Loop &Turn, llvm::ArrayRef<Term> Guards) const;

  llvm::DenseMap<const Loop *, LoopNotes> Notes;
  /// The spin lock that the loop which closed last has taken, if it is one.
  Cell *SpinLock = nullptr;
  /// Where the number in the latest test came from.
  const Trail *LastOrigin = nullptr;
};

/// Keeps a count for a pool that only marks its items as busy.
class Claims final : public Watcher<> {
public:
  using Watcher::Watcher;

  void reads(Cell &Flag, Value &Read) override;
  void willStore(llvm::ArrayRef<Referent> Flags, Term Stored) override;

  Term allClaimed(const Loop &Retried);

private:
  /// Where each flag was last read.
  llvm::SmallDenseMap<const Cell *, const Context *> ReadBy;
};

/// Whether \p Place points to another object of its owner's class.
bool isLink(const Cell &Place);

/// Keeps a count for a pool whose spare items are linked to each other.
class FreeLists final : public Watcher<> {
public:
  using Watcher::Watcher;

  void reads(Cell &Place, Value &Found) override;
  void wrote(Cell &Place, Value Given, Term Step, Term Gate) override;

  /// If \p Retried is about to sleep on finding such a list empty.
  Exhaustion isEmpty(const Loop &Retried);

private:
  /// The head that was read last, and when.
  Cell *Head = nullptr;
  uint32_t HeadReadAt = 0;
  /// Since a link or a head was last written.
  bool HasReadLink = false;
};

} // namespace pooltidy

#endif // POOLTIDY_THREADS_WAITS_H
