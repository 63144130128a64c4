//===- Compiler.h - From a model's text to facts ----------------*- C++ -*-===//
//
// A model becomes a function in the same form as extracted code, so the solver
// treats a library's queue, latch or pool exactly as it does a home-made one.
//
//===----------------------------------------------------------------------===//

#ifndef POOLTIDY_MODELS_COMPILER_H
#define POOLTIDY_MODELS_COMPILER_H

#include "facts/Facts.h"
#include "llvm/Support/Error.h"

namespace pooltidy::models {

enum class Primitive : facts::Index {
#define PRIMITIVE(Id, ...) Id,
#include "models/Primitives.def"
};

/// Whether the checks are about what \p Used does.
bool isConcurrent(Primitive Used);

/// The words that some primitives take.
enum Option : unsigned {
  Persists = 1 << 15, ///< A per-thread value that is meant to outlive tasks.
  Unordered = 1 << 0, ///< Tasks need not start in the order given.
  Strands = 1 << 1,   ///< A task's child can be stuck behind it.
  Rejects = 1 << 2,   ///< Refuses a task that no thread is free for.
  Clears = 1 << 3,    ///< Resets the library's own thread-locals after a task.
  Inherits = 1 << 4,  ///< Runs on the submitter's thread.
  AsTask = 1 << 5,    ///< A thread made for one piece of its starter's work.
  Isolated = 1 << 6,  ///< Runs no unrelated task on the waiting thread.
  HasTimedForm = 1 << 7, ///< The library also offers this wait with a limit.
  Sleeps = 1 << 8,       ///< A pause that waits for nothing in particular.
  Renews = 1 << 10,      ///< Its threads end whenever it has been drained.
};

/// A unit with one function, which does what \p Body says.
llvm::Expected<facts::Unit> compile(llvm::StringRef Body);

} // namespace pooltidy::models

#endif // POOLTIDY_MODELS_COMPILER_H
