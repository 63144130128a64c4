//===- TaskGraph.h - Executors and their tasks ------------------*- C++ -*-===//
//
// Reads a solved world as executors with sizes and tasks, and counts how many
// tasks of a kind can be under way at once.
//
//===----------------------------------------------------------------------===//

#ifndef POOLTIDY_GRAPH_TASKGRAPH_H
#define POOLTIDY_GRAPH_TASKGRAPH_H

#include "graph/Queries.h"

namespace pooltidy {

/// A thread count or a capacity, and where the number comes from.
struct Size {
  Term Count = nullptr; ///< None if there is no limit.
  const Trail *Origin = nullptr;
  /// The count with the settings that it reads left open, if it reads any.
  Term Configured = nullptr;
  /// The program may replace it when it runs.
  bool IsDefault = false;
  /// Code that is not in view may replace it.
  bool IsExternal = false;
  std::optional<Declaration> Declared = std::nullopt;
};

struct Executor {
  Cell *Place = nullptr;
  llvm::SmallVector<const Queue *, 1> Queues = {};
  Context *Made = nullptr;
  Size Threads = {};
  /// What the code alone says, where an annotation says otherwise.
  Size Inferred = {};
  Executor *Host = nullptr;
  bool IsFifo = true;
  bool Strands = false;
  bool Rejects = false;
  /// It stands for several executors, which only dealing in turn mixes up.
  bool IsOneOfMany = false;
  bool ReusesThreads = true;
  /// It is one known object, all of whose workers are in view.
  bool IsEstablished = true;
  /// Its own, and those of the executors that borrow its threads.
  std::vector<Activation *> Tasks = {};
  llvm::SmallVector<Activation *, 1> Workers = {};

  /// The executor whose threads it runs on.
  const Executor &host() const { return Host ? *Host : *this; }
  bool canStarve() const {
    return Threads.Count && !Rejects && IsEstablished && !IsOneOfMany;
  }
};

/// How an activation counts towards a peak.
struct Weight {
  Term Amount = nullptr; ///< None if it does not.
  /// The moment of its life at which it counts; by default, the end.
  uint32_t At = Activation::Never;
  /// It counts only until this one is submitted.
  const Activation *Until = nullptr;
  /// Those that are held back from being submitted count too.
  bool IgnoresGates = false;
  /// Where it keeps its thread. A test on the way may let only some get there.
  const Wait *Stays = nullptr;
};

class TaskGraph {
public:
  using Weigh = llvm::function_ref<Weight(const Activation &)>;

  explicit TaskGraph(const Solution &Solved);

  Executor *executorOf(const Queue *Source) const {
    return ByQueue.lookup(Source);
  }
  Executor *executorOf(const Activation &Task) const {
    return executorOf(Task.On);
  }
  /// The executor that \p Thread works for.
  Executor *employerOf(const Activation &Thread) const {
    return ByWorker.lookup(&Thread);
  }
  bool runsOn(const Activation &Task, const Executor &Pool) const;

  Weight oneIf(bool Counts) const { return {Counts ? Make.One : nullptr}; }
  Weight oneAt(const Wait *Loop) const {
    return {.Amount = Loop ? Make.One : nullptr, .Stays = Loop};
  }
  /// The most that the weights add up to at one time, for one \p Shared.
  Term peak(const Cell &Shared, Weigh WeightOf) const;
  /// The same for tasks of \p Pool that each take one of its threads.
  Term peakOn(const Executor &Pool, Weigh WeightOf) const;
  /// Whether \p Pool has a thread to spare while \p Busy are taken.
  bool leavesAThread(const Executor &Pool, Term Busy) const {
    return leavesAThread(Pool.Threads.Count, Busy);
  }
  bool leavesAThread(Term Threads, Term Busy) const;
  /// The most tasks of \p Pool that are queued or running at one time.
  Term mostOutstanding(const Executor &Pool) const;
  /// Whether no run can take both paths.
  bool areExclusive(const Path *Left, const Path *Right) const {
    return Exclusive(Left, Right);
  }
  /// Whether \p First has begun by the time \p Second does.
  bool startsBefore(const Activation &First, const Activation &Second) const;
  /// Whether one loop submits both again and again, for one \p Shared.
  bool repeatsTogether(const Activation &First, const Activation &Second,
                       const Cell &Shared) const;
  /// Whether \p First is over by the time \p Second is submitted.
  bool endsBefore(const Activation &First, const Activation &Second) const;

  /// \p Count as it is if nothing at run time replaces a default.
  Size sizeOf(Value Count) const;
  /// How often \p Loop runs something that is reached along \p Assumed.
  Term tripsOf(const Context &Loop, const Path *Assumed) const;
  /// How many times \p Begun happens for one \p Shared.
  Term instances(const Event &Begun, const Cell &Shared) const;
  /// How many steps \p Awaited allows, from the start, before it blocks.
  Term headroomOf(const Condition &Awaited, int Direction) const;
  /// The annotation \p Name on \p Place, or on an object that it is part of.
  std::optional<Declaration> declared(const Cell &Place,
                                      llvm::StringRef Name) const;
  /// The size that the annotation \p Name gives \p Place, or else \p Inferred.
  Size declaredOr(const Size &Inferred, const Cell &Place,
                  llvm::StringRef Name) const;

  /// Whether \p Place stands for the many that a loop makes, which \p Users
  /// outside that loop cannot tell apart.
  bool isOneOfMany(const Cell &Place,
                   llvm::ArrayRef<const Context *> Uses) const;

  llvm::ArrayRef<Activation *> activations() const { return W.Activations; }
  const AnnotationTable &annotations() const { return W.All.Annotations; }
  /// Whether some of the program is out of view.
  bool isPartial() const { return W.All.Options.Partial; }
  /// Whether \p Task calls into that rest, and so may do anything.
  bool callsUnseen(const Activation &Task) const {
    return isPartial() && Task.isBlindBetween(0, Activation::Never);
  }
  /// Whether a call that \p Task makes between two times, and that was not
  /// followed, may use the thread-local \p Place.
  bool mayHide(const Activation &Task, const Cell &Place, uint32_t First,
               uint32_t Last) const;
  /// Whether the rest of the program could change what is known of \p Place.
  bool isExposed(const Cell &Place) const;

  const Solution &W;
  Terms &Make;
  std::deque<Executor> Executors;

private:
  Term countTrips(const Context &Loop, const Path *Assumed) const;
  class Counter;

  void findFloors();
  void add(const Queue &Source);
  void describe(Executor &Pool);
  Cell *ownerOf(Cell &Items, const Activation &Worker) const;
  bool isMadeIn(const Context &Loop, const Cell &Shared) const;

  llvm::DenseMap<const Queue *, Executor *> ByQueue;
  llvm::DenseMap<const Activation *, Executor *> ByWorker;
  mutable llvm::DenseMap<std::pair<const Context *, const Path *>, Term> Trips;
  mutable llvm::DenseMap<const Executor *, Term> Outstanding;
  mutable ExclusivePaths Exclusive;
  bool HasBlindCalls = false;
  /// The least that the program lets each unknown size be.
  llvm::DenseMap<Term, Term> Floors;
};

} // namespace pooltidy

#endif // POOLTIDY_GRAPH_TASKGRAPH_H
