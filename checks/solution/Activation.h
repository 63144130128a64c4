//===- Activation.h - Threads and tasks, and what they did ------*- C++ -*-===//
//
// An activation is one evaluation of a root, a thread or a task. It stands for
// every instance that the loops around its start can make. The solver records
// here the events that the task graph is built from.
//
//===----------------------------------------------------------------------===//

#ifndef POOLTIDY_SOLUTION_ACTIVATION_H
#define POOLTIDY_SOLUTION_ACTIVATION_H

#include "models/Primitives.h"
#include "solution/Role.h"
#include "symbolic/Bounds.h"
#include "symbolic/State.h"
#include "llvm/ADT/SmallPtrSet.h"

namespace pooltidy {

/// Where and when something happened, and on which path.
struct Event {
  Context *Site = nullptr;
  uint32_t Time = 0;
  const Path *Assumed = nullptr;
};

/// One test on one cell that keeps a wait waiting.
struct Condition {
  Term Test = nullptr; ///< Holds for as long as the wait lasts.
  Term Read = nullptr; ///< The Shared symbol in it.
  /// The sign of the steps that end the wait; 0 for either.
  int Direction = 0;
  /// A count that every one of the releases has to move.
  bool NeedsAll = false;
  llvm::SmallVector<const Write *, 2> Releases = {};

  Cell &cell() const { return *Read->cell(); }
};

struct Wait : Event {
  enum Kind : uint8_t {
    Blocks,
    Polls,   ///< A loop that only another thread can end.
    Drains,  ///< For all the work of an executor.
    Endless, ///< A loop with no way out, or a declared long-running function.
  };

  Kind What = Blocks;
  Activation *By = nullptr;
  uint32_t Began = 0;
  /// Where its guards are tested, which may be some calls above Site.
  Context *Tested = nullptr;
  /// All of these hold while it waits.
  llvm::SmallVector<Term, 2> Guards = {};
  /// Only reads from this term on are made again each time round.
  uint32_t FirstTerm = 0;
  Store PerThread = {};
  /// Where the number that it tests against comes from.
  const Trail *Origin = nullptr;
  /// How the program came by the object that it waits on.
  const Trail *Route = nullptr;
  Queue *Drained = nullptr;
  /// The loop does more than wait.
  bool Works = false;
  /// The loop has a wait inside, which is recorded too.
  bool HasInnerWait = false;
  /// Each turn writes what it tests, as in trying to take it.
  bool Tries = false;
  bool HasTimedForm = false;
  /// It waits only if there is a limit, and none is known.
  bool MayHaveNoLimit = false;
  /// A callback writes what it waits on, in an object that is not known.
  bool MayEndUnseen = false;
  llvm::SmallVector<Condition, 1> Conditions = {};

  bool isOn(const Cell &Place) const {
    return llvm::any_of(Conditions, [&](const Condition &Each) {
      return &Each.cell() == &Place;
    });
  }
};

/// A thread runs queued work in the middle of something else.
struct Help : Event {
  Queue *Of = nullptr;
  Activation *Stolen = nullptr; ///< The only task that it runs, if any.
  bool IsIsolated = false;
  /// The loop that takes and runs the work.
  Context *Scope = nullptr;
  Store PerThread = {};
};

struct Locking : Event {
  const Cell *Mutex = nullptr;
  /// What the holder's tally is of: the mutex, or its count of readers.
  const Cell *Counted = nullptr;
  bool IsRecursive = false;
  bool IsTried = false;

  bool isShared() const { return Counted != Mutex; }
  /// Whether it has to wait while another thread has \p Held.
  bool isBlockedBy(const Locking &Held) const {
    return Mutex == Held.Mutex && !IsTried && !(isShared() && Held.isShared());
  }
};

/// A coroutine gives up its thread.
struct Suspension : Event {
  Store PerThread = {};
  /// When the coroutine began.
  uint32_t Began = 0;
  const Activation *By = nullptr;
};

/// A coroutine goes on, and what lies within Scope is its own doing.
struct Resumption {
  Suspension From;
  uint32_t Time = 0;
  const Context *Scope = nullptr;
};

/// A branch that is not decided, met while a lease is held.
struct Choice : Event {
  Term Test = nullptr;
  Store PerThread = {};
};

/// The end of a call that takes a lease, makes a choice, and may give it back.
/// Its Site is the call.
struct LeaseScope : Event {
  Store PerThread = {};
};

struct ThreadLocalEvent : Event {
  enum Kind : uint8_t {
    Written,
    Initialised,
    Used,   ///< Before this activation wrote it.
    Reread, ///< After other tasks ran on this thread, with no write between.
    Left,   ///< Holds something new at the end.
    Reset,  ///< Holds its initial value at the end, whatever it held before.
  };

  Kind What = Written;
  Cell *Place = nullptr;
  Term Stored = nullptr;
  /// For a use, the read; for a reread, the write.
  Context *Source = nullptr;
  uint32_t HelpedAt = 0;
  /// For a write of a pointer to a new object: what that was made from.
  Term Content = nullptr;
  /// It happens only because the place was found to hold nothing.
  bool IsOnDemand = false;
  /// The use asserts that the place is as a new thread has it.
  bool WantsInitial = false;
};

/// A call that matters, and that could not be followed.
struct Gap : Event {
  enum Cause : uint8_t {
    UnknownObject,
    UnknownCallable,
    NoModel,   ///< A library is given a callable, and may do anything with it.
    Elsewhere, ///< Only part of the program is in view.
    Ambiguous,
    CutShort,
    /// It can hide only the resetting of a thread-local, as a repeat that is
    /// stepped over can.
    MayReset,
  };

  Cause Why = UnknownObject;
  const Function *Named = nullptr;
  /// What it may run; none for anything.
  llvm::SmallVector<Function *, 1> Targets = {};
  const Bound *Hit = nullptr;
};

struct Activation {
  enum Kind : uint8_t { Root, Thread, Task, Callback };
  /// Who calls a root.
  enum Origin : uint8_t {
    Main,
    Statics, ///< Only the static initialisers run.
    Caller,  ///< A library's callers, any number at once.
    Unseen,  ///< Code that was not followed, one call at a time.
    /// Its callers so far, but on other objects than it was seen to be given.
    Again,
  };
  static constexpr uint32_t Never = UINT32_MAX;

  Context *Start = nullptr;
  /// Where its parent waited for it in the last pass.
  Context *JoinSite = nullptr;
  /// Whether it waited, when it was last run.
  bool WaitedBefore = false;
  unsigned Pass = 0;
  bool HasRun = false;

  Kind What = Root;
  Origin From = Main;
  unsigned Options = 0;
  uint32_t Number = 0;
  Activation *Parent = nullptr;
  Event Submitted = {};
  uint32_t JoinTime = Never;
  /// The line that submitted it, and the helpers that it went through.
  size_t Signature = 0;
  /// Tells apart the jobs that one line submits, as a table of functions does.
  uint64_t Job = 0;
  /// Likewise, the thread-locals that its ancestors had set when they started
  /// it.
  uint64_t Surroundings = 0;
  /// It is not run if a bound was hit, or if it would only do again what an
  /// ancestor does.
  const Bound *CutBy = nullptr;
  Activation *Repeats = nullptr;
  /// Nor if enough tasks from the same line have been harmless.
  bool IsRedundant = false;
  /// This pass showed something of it that none before had.
  bool HadNews = false;
  /// The way to its start has a call that may not happen.
  bool IsGuessed = false;

  Queue *On = nullptr;
  /// Its queue was chosen in turn from several.
  bool IsDealt = false;
  /// It is a turn of an event loop with no item, and stands for its handlers.
  bool HandlesEvents = false;
  /// How the pointer to its executor reached the submit.
  const Trail *Route = nullptr;
  /// The call into the object whose method started it, and the path there.
  Event OwnerCall = {};
  Cell *Handle = nullptr;
  Function *Entry = nullptr;
  Continuation Body = {};
  /// For a callback: the call, and whether one caller makes it again and again.
  Invocation Runs = {};
  bool IsRepeated = false;
  /// For an item of a home-made queue: what the worker takes out.
  llvm::SmallVector<std::pair<Cell *, Value>, 1> Pins = {};

  std::vector<Activation *> Children = {};
  std::deque<Wait> Waits = {};
  std::vector<Help> Helps = {};
  std::vector<ThreadLocalEvent> ThreadLocals = {};
  std::vector<Locking> Locks = {};
  /// When it unlocked a mutex that it was not known to hold.
  std::vector<uint32_t> StrayUnlocks = {};
  std::vector<Suspension> Suspensions = {};
  std::vector<Resumption> Resumptions = {};
  std::vector<Choice> Choices = {};
  std::vector<LeaseScope> LeaseScopes = {};
  /// When it put a pointer where it outlives the task, while it held a lease.
  std::vector<Event> HandOvers = {};
  /// The containers that it removed elements from.
  llvm::SmallPtrSet<const Cell *, 2> TookFrom = {};
  std::vector<Gap> Gaps = {};
  /// When it slept, or gave up on a wait.
  std::vector<Event> Pauses = {};
  Store PerThreadOnEntry = {};
  std::optional<Store> PerThreadOnExit = std::nullopt;
  const Path *AssumedOnExit = nullptr;
  /// Whether any of the user's work ran; not so for a stop marker.
  bool DidWork = false;
  uint64_t Steps = 0;

  bool isInTask() const {
    return On || Options & models::AsTask ||
           (What == Thread && Parent->isInTask());
  }
  const Activation &root() const { return Parent ? Parent->root() : *this; }
  /// Whether it is a root that the program itself calls, out of view.
  bool isFurtherRoot() const { return From == Unseen || From == Again; }
  /// Whether what it does to \p Place, another activation is already seen to
  /// do.
  bool isOnlyReplaying(const Cell &Place) const {
    return From == Again && Place.Root->Maker != this;
  }
  /// The executor whose threads it runs on.
  Queue *threads() const;
  bool descendsFrom(const Activation *Ancestor) const {
    return Parent && (Parent == Ancestor || Parent->descendsFrom(Ancestor));
  }
  /// When it started \p Heir or an ancestor of that, and so has evidently got
  /// to; 0 if it did not.
  uint32_t timeLeadingTo(const Activation &Heir) const {
    if (!Heir.Parent)
      return 0;
    return Heir.Parent == this ? Heir.Submitted.Time
                               : timeLeadingTo(*Heir.Parent);
  }
  /// Whether the task that started this one goes on to wait.
  bool mayBeAwaitedByTask() const {
    return Parent && Parent->isInTask() &&
           llvm::any_of(Parent->Waits, [&](const Wait &Each) {
             return Each.Time > Submitted.Time;
           });
  }
  bool isBlindBetween(uint32_t First, uint32_t Last) const {
    return llvm::any_of(Gaps, [&](const Gap &Each) {
      return Each.Why != Gap::MayReset && First <= Each.Time &&
             Each.Time <= Last;
    });
  }
};

/// A thread that takes work from a queue.
struct Consumer : Event {
  Activation *By = nullptr;
  /// The part of it that is evaluated again for each item.
  Context *Scope = nullptr;
  Continuation Resume = {};
  bool TakesMany = false;
  /// The calls that lead to where it takes an item, and to where it runs it.
  llvm::SmallPtrSet<const facts::Instruction *, 8> Way = {};
};

/// A library's executor, or a place that home-made workers take work from.
struct Queue {
  /// Its items are run as tasks, so this many stand for them anywhere else.
  static constexpr size_t Sample = 3;

  Cell *Place = nullptr;
  bool IsModelled = false;
  /// Its items are plain data, and the worker's loop is the task.
  bool HoldsData = false;
  bool HoldsClosures = false;
  /// If it is one of many: a worker looks at others than its own.
  bool IsStolenFrom = false;
  /// It is one of several, and a worker keeps to the one that it began with.
  bool IsLane = false;
  /// Its workers try it and a queue of another kind in turn.
  bool IsAmongFallbacks = false;
  /// The workers run an item once for each number that they draw from a count.
  bool IsTicketed = false;
  unsigned Options = 0;
  /// The threads that the library starts for it; negative for no limit.
  Value Threads = {};
  Context *Sized = nullptr;
  unsigned DeclaredInPass = 0;
  /// The executor whose threads it borrows.
  Queue *Host = nullptr;
  /// The thread-locals that its tasks leave changed.
  llvm::SmallPtrSet<const Cell *, 4> Dirty = {};
  /// Those that a task has pointed at the queue's owner, to mark its thread.
  llvm::SmallDenseMap<const Cell *, Term, 2> Identities{};
  /// For a queue of data: the loop that its workers run.
  const facts::Instruction *WorkerLoop = nullptr;
  /// For a ring, whose Place is its slot: the index that its workers take at.
  const Cell *Cursor = nullptr;

  std::deque<Consumer> Consumers = {};
  std::vector<Activation *> Tasks = {};
};

inline Queue *Activation::threads() const {
  return On && On->Host ? On->Host : On;
}

} // namespace pooltidy

#endif // POOLTIDY_SOLUTION_ACTIVATION_H
