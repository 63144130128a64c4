//===- Primitives.h - What models are made of -------------------*- C++ -*-===//
//
// The operations that the solver performs for a model, and their options.
//
//===----------------------------------------------------------------------===//

#ifndef POOLTIDY_MODELS_PRIMITIVES_H
#define POOLTIDY_MODELS_PRIMITIVES_H

#include "facts/Facts.h"
#include "llvm/ADT/StringSwitch.h"

namespace pooltidy::models {

enum class Primitive : facts::Index {
#define PRIMITIVE(Id, ...) Id,
#include "models/Primitives.def"
};

/// A line of Primitives.def.
struct PrimitiveSignature {
  llvm::StringLiteral Name;
  char Result;
  llvm::StringLiteral Parameters;
  bool IsConcurrent;
};

inline constexpr PrimitiveSignature Signatures[] = {
#define PRIMITIVE(Id, Name, Result, Takes) {Name, Result, Takes, false},
#define CONCURRENT(Id, Name, Result, Takes) {Name, Result, Takes, true},
#include "models/Primitives.def"
};

/// Whether the checks are about what \p Used does.
inline bool isConcurrent(Primitive Used) {
  return Signatures[facts::Index(Used)].IsConcurrent;
}

/// The words that some primitives take.
enum Option : unsigned {
  Unordered = 1 << 0, ///< Tasks need not start in the order given.
  Strands = 1 << 1,   ///< A task's child can be stuck behind it.
  Rejects = 1 << 2,   ///< Refuses a task that no thread is free for.
  Clears = 1 << 3,    ///< Resets the library's own thread-locals after a task.
  Inherits = 1 << 4,  ///< Runs on the submitter's thread.
  AsTask = 1 << 5,    ///< A thread made for one piece of its starter's work.
  Isolated = 1 << 6,  ///< Runs no unrelated task on the waiting thread.
  HasTimedForm = 1 << 7, ///< The library also offers this wait with a limit.
  Sleeps = 1 << 8,       ///< A pause that waits for nothing in particular.
  Tries = 1 << 9,        ///< A lock that was taken without waiting.
  Renews = 1 << 10,      ///< Its threads end whenever it has been drained.
  Shared = 1 << 11,      ///< A reader's lock.
  Recursive = 1 << 12,   ///< A lock that its holder may take again.
  Rare = 1 << 13,        ///< A timed wait that was given no real deadline.
  Copied = 1 << 14,      ///< A per-thread value that a new thread starts with.
  Persists = 1 << 15,    ///< A per-thread value that is meant to outlive tasks.
};

/// The Option that \p Word names; 0 if none.
inline unsigned optionNamed(llvm::StringRef Word) {
  return llvm::StringSwitch<unsigned>(Word)
      .Case("persists", Persists)
      .Case("unordered", Unordered)
      .Case("strands", Strands)
      .Case("rejects", Rejects)
      .Case("clears", Clears)
      .Case("renews", Renews)
      .Case("inherits", Inherits)
      .Case("task", AsTask)
      .Case("isolated", Isolated)
      .Case("sleep", Sleeps)
      .Case("tried", Tries)
      .Case("shared", Shared)
      .Case("recursive", Recursive)
      .Case("rare", Rare)
      .Case("copied", Copied)
      .Case("untimed", HasTimedForm)
      .Default(0);
}

} // namespace pooltidy::models

#endif // POOLTIDY_MODELS_PRIMITIVES_H
