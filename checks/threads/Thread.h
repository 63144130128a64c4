//===- Thread.h - The observers of one thread or task -----------*- C++ -*-===//
//
// Each owns the recognition of one thing, and writes what it finds into the
// activation or into the roles of cells.
//
//===----------------------------------------------------------------------===//

#ifndef POOLTIDY_THREADS_THREAD_H
#define POOLTIDY_THREADS_THREAD_H

#include "threads/Holding.h"
#include "threads/Interference.h"
#include "threads/Queues.h"
#include "threads/ThreadLocals.h"
#include "threads/Waits.h"

namespace pooltidy {

/// Starts and runs threads and tasks.
class Starts final : public Watcher<> {
public:
  enum class Callbacks { Once, InTurn, AtOnce };

  using Watcher::Watcher;

  /// Runs a thread, or a task on the thread of its worker if it has one.
  void runStarted();
  /// \p Item is the class of what a task's queue holds.
  Activation &start(Activation::Kind What, Key Which = {},
                    const Type *Item = nullptr);
  Value startBlock(Activation::Kind What, unsigned Options, Queue *On,
                   const Trail *Route);
  void startCallback(Invocation Made, Callbacks How = Callbacks::InTurn);
  /// Until F->Where is put back, what starts stands for any number at once.
  void beginAnyNumber();
  Event ownerCall(bool IsForThread) const;
  const Trail *routeTo(const Event &Call) const;
};

/// Gives objects the names and annotations that the user knows them by.
class Naming final : public Watcher<> {
public:
  using Watcher::Watcher;

  void willWrite(Cell &Place, Value &Stored, Term Step) override;
  void binds(Cell &Pointee, const facts::Local &Declared) override;
  void declaresLocal(Cell &Place, const facts::Local &Declared) override {
    W.declare(Place, &Declared);
  }
  void declaresGlobal(Cell &Place) override {
    W.declare(Place, &std::as_const(*Place.Root->Variable),
              Place.Root->Variable->Name);
  }

private:
  void name(Cell &Pointee, const Type *PointerType, llvm::StringRef Name,
            const Cell *By);
};

/// Carries out the primitives for locks, threads and executors.
class ThreadPrimitives final : public Watcher<> {
public:
  using Watcher::Watcher;

  Value perform(models::Primitive Used, const Instruction &Step);

private:
  Queue *executorAt(Cell &Place);
  void copyFromCreator(Cell &Slot);

  /// A coroutine has moved to another executor, so its waits are not this
  /// task's.
  bool IsAway = false;
};

struct Thread {
  Thread(Evaluator &Whole, World &Here, Activation &Self,
         const Consumer *Worker)
      : Worker(Worker), IsInTask(Self.isInTask()),
        IsGuessing(Self.IsGuessed || Self.isFurtherRoot()),
        Starting(*this, Whole, Here, Self), Names(*this, Whole, Here, Self),
        Sharing(*this, Whole, Here, Self), Queuing(*this, Whole, Here, Self),
        Waiting(*this, Whole, Here, Self), Claiming(*this, Whole, Here, Self),
        Spares(*this, Whole, Here, Self), Held(*this, Whole, Here, Self),
        Ringing(*this, Whole, Here, Self), Locals(*this, Whole, Here, Self),
        Primitives(*this, Whole, Here, Self) {}

  const Consumer *const Worker;
  /// It is a pooled task, or a thread that one has started.
  const bool IsInTask;
  /// The call that has given work, which may wait or use a thread-local, to the
  /// calls under way. However deep they wrap it, it tells their tasks apart.
  const facts::Instruction *WorkInHand = nullptr;
  bool IsGuessing;
  /// When it last waited, signalled or read what another task may have left.
  uint32_t ObservedAt = 0;
  /// When it last waited for a lease.
  uint32_t AcquiredAt = 0;
  /// When it last had the chance to see what other threads had done.
  uint32_t SynchronisedAt = 0;

  Starts Starting;
  Naming Names;
  Interference Sharing;
  Queues Queuing;
  Waits Waiting;
  Claims Claiming;
  FreeLists Spares;
  Holding Held;
  Rings Ringing;
  ThreadLocals Locals;
  ThreadPrimitives Primitives;
};

} // namespace pooltidy

#endif // POOLTIDY_THREADS_THREAD_H
