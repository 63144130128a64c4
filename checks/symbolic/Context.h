//===- Context.h - How control got here -------------------------*- C++ -*-===//
//
// Contexts form a tree of calls, loops and task starts that reaches back to a
// root. Objects and tasks are named by the context that made them, so two pools
// made by one line for two callers stay apart, and names hold from one pass of
// the solver to the next.
//
//===----------------------------------------------------------------------===//

#ifndef POOLTIDY_SYMBOLIC_CONTEXT_H
#define POOLTIDY_SYMBOLIC_CONTEXT_H

#include "symbolic/Path.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/SetVector.h"

namespace pooltidy {

struct Trail;

/// What is known about one loop in one context.
struct LoopFacts {
  Term Trips = nullptr;
  const Trail *TripsOrigin = nullptr;
  /// What an iteration assumes if another follows it.
  const Path *Continues = nullptr;
  /// The cells that an iteration changes, each with a value that it leaves.
  llvm::MapVector<Cell *, Term> Changes;
  /// The same for the registers that hold pointers.
  llvm::SmallDenseMap<facts::Index, Term, 2> Pointers;
  /// The elements that an iteration leaves in each container, if they matter.
  llvm::SmallDenseMap<const Cell *, llvm::SmallSetVector<Term, 1>, 1> Added;
  /// What an iteration adds to each tally.
  llvm::SmallDenseMap<const Cell *, Term, 2> Steps;
  /// The symbols for the numbers that an iteration may raise and never lowers.
  llvm::SmallVector<Term, 2> Rising;
};

struct Context {
  enum Kind : uint8_t {
    Root,
    Start, ///< The beginning of a thread or a task.
    Call,
    Loop,
    Site, ///< One instruction, or one of several things that it does.
  };

  Context *Parent = nullptr;
  Kind What = Root;
  /// This call is one of a recursion that was not followed to its end.
  bool Recurs = false;
  uint32_t Depth = 0;
  Function *In = nullptr;
  const facts::Instruction *At = nullptr;
  Function *Callee = nullptr;
  /// Tells apart what one instruction does to several objects.
  Key Which = {};
  Cell *Receiver = nullptr;
  /// The innermost loop around this context, or itself.
  Context *InnerLoop = nullptr;
  std::unique_ptr<LoopFacts> Facts = nullptr;
  /// A static's initialiser lies outside all threads. This is where it was run.
  Context *RunFrom = nullptr;
  /// For the Interner.
  Context *Children = nullptr, *NextNearby = nullptr;

  bool contains(const Context *Inner) const {
    while (Inner && Inner->Depth > Depth)
      Inner = Inner->Parent;
    return Inner == this;
  }
  Context *caller() const { return RunFrom ? RunFrom : Parent; }
  /// Whether it stands for a line that the user can read.
  bool isVisible() const { return At && At->Loc.File; }
  Position position() const { return In->Home->position(At->Loc); }
};

/// Where a value has been. It explains findings, and marks what threads hand
/// over.
struct Trail {
  enum Kind : uint8_t {
    Stored,  ///< A pointer was put in a field.
    Literal, ///< A field or a variable was given a number.
    Input,   ///< It was given one that is not known.
    Setting, ///< The user gave the number.
    Taken,   ///< It came out of a place that other threads fill.
    Pinned,  ///< It is the one item from there that this run stands for.
    Read,    ///< From a thread-local.
    Written, ///< To a thread-local.
    Dealt,   ///< It leads to whichever of several executors had its turn.
  };

  Kind What;
  uint32_t Time;
  const Trail *Before;
  Cell *Place;
  Context *Site;
  /// The latest Taken or Pinned step.
  const Trail *Mark;
};

struct Value {
  Term Known = nullptr;
  const Trail *From = nullptr;

  explicit operator bool() const { return Known; }
  const Trail *mark() const { return From ? From->Mark : nullptr; }
  bool operator==(const Value &) const = default;
};

} // namespace pooltidy

#endif // POOLTIDY_SYMBOLIC_CONTEXT_H
