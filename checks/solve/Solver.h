//===- Solver.h - Runs one query to a fixed point ---------------*- C++ -*-===//
//
// Evaluates the roots of one world, the threads and tasks that they start, and
// the sites that are still unreached; then does it all again until a pass
// learns nothing new.
//
//===----------------------------------------------------------------------===//

#ifndef POOLTIDY_SOLVE_SOLVER_H
#define POOLTIDY_SOLVE_SOLVER_H

#include "solve/Search.h"
#include <map>

namespace pooltidy {

/// One of the survey's groups, in one program.
struct Problem {
  const Group *Sites;
  /// None for a library, whose roots are its entry points.
  Function *Main;
};

/// Never empty, so that what is only declared is judged too.
std::vector<Problem> problemsOf(const Universe &All);

class Solver {
public:
  /// The tasks that one line has submitted to one queue, and that have run.
  struct Twins {
    unsigned Count = 0;
    uint64_t Steps = 0;
    bool AreHarmless = true;
  };

  Solver(Session &Shared, Problem Given);

  const Solution &solve();
  /// Has the next solution follow what makes \p Doubts unknown. Returns whether
  /// that is anything new.
  bool refine(llvm::ArrayRef<Term> Doubts);
  /// Whether it has taken long enough to be sparing with more passes.
  bool isCostly() const;

private:
  void runPass();
  void runRoot(Function &Entry, Activation::Origin From);
  void putSetUpFirst(llvm::MutableArrayRef<Function *> Roots) const;
  void runAllStarted();
  bool runStarted(Activation &Next);
  bool runFurtherRoots();
  void findLeftOut();
  void findSubmits();
  bool runTowardsSubmits();
  void trackAwaited();
  void trackLocks();
  void refineSizes();
  void explain(Term Doubt, llvm::SmallPtrSetImpl<Term> &Seen);
  void gatherFacts();
  bool mayHavePools() const;

  const Universe &All;
  Function *const Main;
  Query Asked;
  Search W;
  std::vector<Function *> Entries;
  std::vector<Global *> Statics;
  std::vector<Channel> Queues;
  std::vector<CodePoint> Submits;
  llvm::DenseSet<const Function *> RunThisPass;
  /// The entry points that only make a pool for the others.
  llvm::DenseSet<const Function *> CalledOnce;

  std::map<std::pair<size_t, Key>, Twins> TwinsOf;
  llvm::DenseSet<uint64_t> Facts;
  /// The same for each pool as a whole, whichever of its tasks shows them.
  llvm::DenseSet<uint64_t> PoolFacts;
  /// The steps of all passes.
  uint64_t Effort = 0;
  size_t LastTerms = 0;
  unsigned SizeRefinements = 0;
};

} // namespace pooltidy

#endif // POOLTIDY_SOLVE_SOLVER_H
