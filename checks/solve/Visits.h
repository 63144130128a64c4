//===- Visits.h - Calls that would only repeat an earlier one ---*- C++ -*-===//
//
// Following every path of calls costs exponential time. A call is told from
// another by the pools, classes and callables that its arguments lead to, by
// the flags that it tested, and by what its thread holds.
//
//===----------------------------------------------------------------------===//

#ifndef POOLTIDY_SOLVE_VISITS_H
#define POOLTIDY_SOLVE_VISITS_H

#include "symbolic/State.h"
#include <unordered_map>

namespace pooltidy {

class Search;
struct Queue;

/// What came of the calls of one function on arguments of one shape.
struct Visit {
  /// What a repeat would add.
  enum Effect : uint8_t {
    Nothing,
    Objects, ///< A task, something that leads to one, or a change to its
             ///< thread.
    Task,    ///< A task, and the means to wait for it.
    Waiters, ///< A thread, or a task that waits, still under way.
  };

  Effect Adds = Nothing;
  /// It waited, signalled or read a thread-local, so each thread needs it once.
  bool IsObserved = false;
  /// It took an item from a queue, for its caller to run.
  bool Takes = false;
  const Activation *By = nullptr;
  /// It moved no tracked count, and left its thread just as it was.
  bool IsInert = false;
  /// If it waited: how many threads and tasks its own thread had started.
  std::optional<size_t> WaitedWith = std::nullopt;
  Store PerThread = {};
  /// What it found in, or wrote to, cells that were there before it.
  llvm::SmallVector<std::pair<Cell *, Term>, 0> Depends = {};
  /// What it returned, if that holds for a repeat too.
  Term Result = nullptr;
  /// The steps of the last such call, and of all but the first.
  uint64_t Steps = 0, StepsRepeated = 0;
  /// If such a call is under way, the outermost, and the step it began at.
  const Frame *CalledFrom = nullptr;
  uint64_t FirstStep = 0;
};

class Visits {
public:
  using Reader = llvm::function_ref<Term(Cell &)>;

  explicit Visits(Search &Here) : W(Here) {}

  /// What one function has cost on any objects, given the same code to run and
  /// on any pool of one kind.
  struct Expense {
    unsigned Calls = 0;
    bool Waits = false;
    /// Of the last call, and of all but the first.
    uint64_t Steps = 0, StepsRepeated = 0;
  };
  /// Both are blank for a first call.
  struct Found {
    Visit &Same;
    Expense &Alike;
  };

  /// Calls differ if their \p Circumstances do. With \p IsSparing, only generic
  /// code is told apart by what it can run.
  Found find(const Queue *Pool, uint64_t Circumstances, bool IsSparing,
             const Function &Target, Value This, llvm::ArrayRef<Argument> Given,
             Reader Read);
  /// Whether a thread has the same leases in both.
  bool holdsSame(const Store &Left, const Store &Right) const;
  /// Whether a thread holds and has set the same in both, as far as it matters.
  bool isSameThreadState(const Store &Left, const Store &Right) const;

private:
  class Shape;

  Search &W;
  std::deque<Visit> All;
  llvm::DenseMap<uint64_t, Visit *> ByShape;
  std::unordered_map<uint64_t, Expense> ByCode;
  /// The steps of the calls of each function on new shapes.
  llvm::DenseMap<const Function *, llvm::SmallVector<const Visit *, 1>> Shapes;
};

} // namespace pooltidy

#endif // POOLTIDY_SOLVE_VISITS_H
