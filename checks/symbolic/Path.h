//===- Path.h - What is assumed on the way to a point -----------*- C++ -*-===//
//
// A path is the list of conditions that the undecided branches so far have
// assumed. This file decides conditions and bounds numbers under one.
//
//===----------------------------------------------------------------------===//

#ifndef POOLTIDY_SYMBOLIC_PATH_H
#define POOLTIDY_SYMBOLIC_PATH_H

#include "symbolic/Term.h"

namespace pooltidy {

/// One assumption, and through Before the earlier ones. Null is the empty path.
struct Path {
  const Path *Before;
  Term Fact;
  uint32_t Depth;
  uint32_t Time;
  /// It holds in the turn that leaves a loop, and need not in those before.
  mutable bool EndsLoop = false;
  /// An earlier step, chosen so that any is reached in logarithmic time.
  const Path *Leap = nullptr;
  /// The steps, of any path, that were made last before it about its test and
  /// about the number that it tests.
  const Path *EarlierOnTest = nullptr, *EarlierOnAtom = nullptr;
};

struct Bounds {
  static constexpr int64_t Infinite = INT64_MAX / 4;
  int64_t Low = -Infinite;
  int64_t High = Infinite;

  bool isFinite() const { return Low > -Infinite && High < Infinite; }
};

Bounds boundsOf(Term Value, const Path *Assumed = nullptr);

/// 1 or -1. A step of unknown size has the sign that it was written with.
int signOf(Term Step);

/// The longest path that both extend.
const Path *commonPrefix(const Path *Left, const Path *Right);

/// What \p Assumed adds to \p Prefix, oldest first.
llvm::SmallVector<Term, 4> factsSince(const Path *Assumed, const Path *Prefix);

/// Whether a recursion, of calls or of tasks, is followed once more. It is
/// \p Depth deep, has had \p Turns in all, and began on the path \p First.
bool recursesFurther(unsigned Depth, unsigned Turns, const Path *Assumed,
                     const Path *First);

/// Whether no run can take both paths.
bool areExclusive(const Path *Left, const Path *Right);

/// The same, for those who ask again and again.
class ExclusivePaths {
public:
  bool operator()(const Path *Left, const Path *Right) {
    const auto [Entry, IsNew] = Known.try_emplace({Left, Right});
    if (IsNew)
      Entry->second = areExclusive(Left, Right);
    return Entry->second;
  }

private:
  llvm::DenseMap<std::pair<const Path *, const Path *>, bool> Known;
};

/// Must be told of each step that is added to a path.
void noteAssumed(Path &Added);

/// \p Value with every condition that \p Assumed settles filled in.
Term simplify(Terms &Make, Term Value, const Path *Assumed);

/// Whether \p Left >= \p Right for every value of their symbols, all of which
/// are taken to be counts and so not negative.
bool isAtLeast(Terms &Make, Term Left, Term Right);

} // namespace pooltidy

#endif // POOLTIDY_SYMBOLIC_PATH_H
