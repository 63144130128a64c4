//===- State.h - One thread's view at one point -----------------*- C++ -*-===//
//
// The values that the solver carries along a path, and the call that it is in.
// A copy of both is enough to go on from that point later, which is how tasks
// are run.
//
//===----------------------------------------------------------------------===//

#ifndef POOLTIDY_SYMBOLIC_STATE_H
#define POOLTIDY_SYMBOLIC_STATE_H

#include "symbolic/Cell.h"
#include "symbolic/Store.h"

namespace pooltidy {

struct State {
  bool IsLive = false;
  /// Numbers that observers keep along a path. Where paths meet, the higher of
  /// each stays.
  std::array<uint32_t, 6> Stamps = {};
  const Path *Assumed = nullptr;
  Store Memory;
  Store PerThread; ///< Thread-locals and tallies.
  std::vector<Value> Registers;
};

struct Argument {
  Value Given;
  Type *Of = nullptr;
  facts::Passing How = facts::Passing::Value;
};

/// A call to make later, of a function or of whatever Callable holds.
struct Invocation {
  Function *Target = nullptr;
  Value This = {};
  llvm::SmallVector<Argument, 4> Given = {};
  Value Callable = {};
  /// What to pass for an untyped pointer.
  Value Context = {};
};

/// What the solver works out once about a function.
struct Plan {
  /// For each local, the register that holds it, or 0 if it needs a cell.
  std::vector<facts::Index> RegisterOf;
  unsigned Registers = 0;
  unsigned Branches = 0;
  /// It only passes on work that it is given, or is the compiler's own.
  bool IsGeneric = false;
};

/// A state on its way out of a block.
struct Jump {
  enum Kind : uint8_t { Goto, Return, Throw };

  Kind What;
  facts::Index Label;
  Type *Thrown;
  /// How many of the frame's cleanups it has yet to pass.
  size_t Cleanups;
  State Carried;
};

struct Cleanup {
  const facts::Instruction *At;
  Value Place;
  Term Gate; ///< Whether the object was built.
};

struct Frame {
  Frame *Caller = nullptr;
  Function *Code = nullptr;
  /// The library function that a model stands in for.
  Function *Called = nullptr;
  const Plan *Layout = nullptr;
  Context *Entry = nullptr;
  Context *Where = nullptr; ///< Entry, or a loop inside it.
  const facts::Instruction *At = nullptr;
  const Path *AssumedOnEntry = nullptr;
  uint32_t Began = 0;
  /// How the pointer to its object got here.
  const Trail *Route = nullptr;
  Parameter Result{nullptr, facts::Passing::None};
  llvm::SmallVector<Argument, 4> Arguments = {};
  llvm::SmallVector<Cell *, 8> Locals = {};
  std::vector<Jump> Jumps = {};
  llvm::SmallVector<Cleanup, 4> Cleanups = {};
  /// The path before the outermost undecided branch in the current scope.
  std::optional<const Path *> BranchedFrom = std::nullopt;

  /// For a coroutine: the suspension that it has gone on from.
  const facts::Instruction *ResumedAt = nullptr;
  Type *Caught = nullptr;
  bool IsInTry = false;
  bool IsCoroutine = false;
};

/// Some code and all that is needed to run it later.
struct Continuation {
  Frame In;
  const facts::Instruction *Code = nullptr;
  State From;
};

} // namespace pooltidy

#endif // POOLTIDY_SYMBOLIC_STATE_H
