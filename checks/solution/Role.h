//===- Role.h - What a cell is for ------------------------------*- C++ -*-===//
//
// What the observers have found out about a cell: who writes it, and whether it
// is a queue, a mutex or something that is waited for.
//
//===----------------------------------------------------------------------===//

#ifndef POOLTIDY_SOLUTION_ROLE_H
#define POOLTIDY_SOLUTION_ROLE_H

#include "symbolic/Cell.h"

namespace pooltidy {

struct Queue;

/// A change that another thread may see.
struct Write {
  Activation *By;
  Context *Site;
  uint32_t Time;
  const Path *Assumed;
  Term Stored;
  Term Step; ///< What it added, if it is an increment or a decrement.
};

/// The writes to one cell, in this pass and the one before.
struct Traffic {
  unsigned Pass = 0;
  bool Overflowed = false;
  std::vector<Write> Now, Before;

  /// What one reader may see of them.
  struct View {
    const Activation *Reader = nullptr;
    size_t Children = 0;
    Term Values = nullptr; ///< None if it sees no write.
    bool NeverLowers = false;
  } Seen;
};

struct Role {
  std::unique_ptr<Traffic> Log = nullptr;
  /// The executor that this is, or that takes its work from here.
  Queue *Work = nullptr;
  /// Where each thread keeps what it has added to this count or mutex.
  Cell *Tally = nullptr;
  /// For a flag, or a spin lock: the value that it has while free.
  Term Free = nullptr;
  /// For the items of a pool that marks them: how many are marked. For the
  /// head of a list of spare items: how many there are.
  Cell *Claimed = nullptr;
  /// When it was filled for the whole program, if it is filled on first use.
  unsigned MadeInPass = 0;
  const Function *MadeLazilyBy = nullptr;
  /// And every call that can fill it is followed.
  bool IsMadeLazily = false;
  /// Some blocking wait tests it.
  bool IsAwaited = false;
  /// A counter that some wait depends on.
  bool IsWatched = false;
  /// A container whose elements are put back after use, or a worker's hook.
  bool HoldsNoWork = false;
  /// It is or holds a queue, or something that is awaited.
  bool IsMeetingPlace = false;
  /// It is or holds a queue, or a count that is awaited.
  bool HoldsPool = false;
  /// The innermost object around a queue.
  bool IsExecutor = false;
  bool IsMutex = false;
  /// A mutex that some thread waits for, and does not only try.
  bool IsQueuedFor = false;
  /// A mutex that is held during a wait for pooled work.
  bool IsHeldLong = false;
  bool IsAnnotated = false;
  /// An object with shared owners, of which one may be out of view.
  bool MayBeKept = false;
  /// Handed to code that the analysis cannot read.
  bool HasEscaped = false;

  /// A thread-local variable that its library resets after each task.
  bool IsClearedByPool = false;
  /// One that is evidently a cache or a free list.
  bool IsMeantToPersist = false;
  /// One that is written whatever it held, or read as it was left.
  bool IsAssigned = false, IsInherited = false;

  /// Whether what one task puts in this thread-local may reach another.
  bool passesData() const {
    return IsAssigned && IsInherited && !IsMeantToPersist;
  }
};

inline const Role &roleOf(const Cell &Place) {
  static constinit const Role None;
  return Place.Plays ? *Place.Plays : None;
}

inline bool isPartOfExecutor(const Cell &Place) {
  return roleOf(Place).IsExecutor ||
         (Place.Parent && isPartOfExecutor(*Place.Parent));
}

} // namespace pooltidy

#endif // POOLTIDY_SOLUTION_ROLE_H
