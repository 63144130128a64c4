//===- Search.h - A world, and how far a query has got in it ----*- C++ -*-===//

#ifndef POOLTIDY_SOLVE_SEARCH_H
#define POOLTIDY_SOLVE_SEARCH_H

#include "interpret/Evaluator.h"
#include "solve/Havoc.h"
#include "solve/Query.h"
#include "solve/Visits.h"

namespace pooltidy {

/// What all the queries of a program share.
struct Session {
  explicit Session(const Universe &All, llvm::raw_ostream *Trace = nullptr)
      : All(All), Bench{All.Map.Hierarchy, Trace} {}

  const Universe &All;
  Workbench Bench;
  /// What any solution so far has entered.
  llvm::DenseSet<const Function *> Run;
  unsigned Passes = 0;
};

class Search final : public World {
public:
  Search(Session &Shared, Query &Asked, bool IsLibrary)
      : World(Shared.All, IsLibrary), Shared(Shared), Asked(Asked),
        Unseen(All.Map) {}

  void beginPass();
  /// The bound that keeps any more from being run, if one does.
  const Bound *exhausted() const {
    return effort() > bounds::QuerySteps.Most  ? &bounds::QuerySteps
           : Make.count() > bounds::Terms.Most ? &bounds::Terms
                                               : nullptr;
  }
  /// The cells of known objects that are the same field as \p Lost.
  llvm::ArrayRef<Cell *> peersOf(const Cell &Lost);
  void noteEntered(const Function &Code, Arguments Given, const Context &Call,
                   bool IsCertain, bool IsInTask);
  /// Has the query track the regions that \p Place lies in.
  void track(Cell &Place);
  void noteUsed(const Global *Variable) override {
    Asked.trackThreadLocal(Variable);
  }
  /// Whether code that ran, in this pass or the last, made that callable or an
  /// object of that class.
  bool wasMade(Makeable What) const {
    const unsigned When = MadeInPass.lookup(What);
    return When && When >= WholePass;
  }
  /// The same for a function, or else for the class of a virtual method.
  bool wasMade(const Function &Code) const {
    return wasMade(&Code) ||
           (Code.is(facts::Callee::Virtual) && wasMade(Code.owner()));
  }
  /// Whether the last pass was seen to get to \p Code with no guess on the way.
  bool wasReached(const Function &Code) const {
    return ReachedBefore.contains(&Code);
  }
  void noteMade(Makeable What) { MadeInPass[What] = Pass; }
  /// The last pass that ran all its roots.
  unsigned WholePass = 0;
  /// Whether \p Target is reached only by guessing, and has not been yet.
  bool claimGuess(const Function &Target);
  /// Whether to run \p Method for one more call that hands \p Object to code
  /// with no source.
  bool claimCallback(const Function &Method, const Cell &Object);

  Session &Shared;
  Query &Asked;
  /// The steps in calls that were the first of their kind.
  uint64_t FreshSteps = 0;
  /// Likewise, for first calls on any objects.
  uint64_t NovelSteps = 0;
  UnseenCalls Unseen;
  std::optional<Visits> Calls; ///< Of this pass.
  /// How this pass has entered a function.
  struct Entries {
    /// With no guess on the way; in a loop, or by a thread that stands for
    /// many.
    bool IsCertain = false, IsRepeated = false;
    /// Not only on objects that stand in for unknown ones.
    bool IsOnOwnObject = false;
    bool IsInTask = false;
    unsigned Count = 0;
    /// The number that each argument always was, if it was one.
    llvm::SmallVector<Term, 2> Numbers = {};
  };
  llvm::DenseMap<const Function *, Entries> Entered;
  /// The short functions that have taken a lease, or given one back.
  llvm::DenseSet<const Function *> Leasers;
  /// The functions, of any length, that have waited for one.
  llvm::DenseSet<const Function *> Acquirers;
  /// Those that this pass has entered under the lease that each line took.
  llvm::DenseSet<std::pair<const facts::Instruction *, const Function *>>
      EnteredUnderLease;
  /// The lines that submit tasks, and the last pass that got to each.
  llvm::DenseMap<const facts::Instruction *, unsigned> SubmitsReached;
  /// The virtual and indirect calls that this pass has made, and where.
  llvm::MapVector<const facts::Instruction *, Function *> Dispatched;
  /// The executor that has made each such call, in this pass and in the last;
  /// none for several, or for another thread.
  llvm::DenseMap<const facts::Instruction *, const Queue *> DispatchedOn,
      WasDispatchedOn;
  llvm::DenseSet<const Function *> WasRoot;
  /// The roots that were seen to start threads.
  llvm::SetVector<Function *> SetUp;
  /// What a call in a task may run, and some pass never saw it run.
  llvm::DenseSet<const Function *> LeftOut;
  /// The calls that were skipped, by where they are and by what they returned.
  llvm::DenseMap<const facts::Instruction *, const Function *> SkippedAt;
  llvm::DenseMap<const Object *, const Function *> ResultsOf;
  /// The tests that guard a first use, each with the cell that it tests and
  /// whether its arm is all that is guarded.
  llvm::MapVector<std::pair<const facts::Instruction *, Cell *>, bool>
      LazyStarts;

private:
  void describe(Cell &Made) override;

  struct Peers {
    std::vector<Cell *> All, Alive;
    /// The pass that Alive is of, and how many of All it has looked at.
    unsigned Pass = 0;
    size_t Sifted = 0;
  };
  llvm::DenseMap<std::pair<const FieldName *, const Type *>, Peers> ByField;
  llvm::DenseSet<const Function *> Guessed, ReachedBefore;
  llvm::DenseMap<std::pair<const Function *, const Cell *>, unsigned>
      CalledBack;
  llvm::DenseMap<Makeable, unsigned> MadeInPass;
  uint32_t PassBegan = 0, LastPassBegan = 0;
};

} // namespace pooltidy

#endif // POOLTIDY_SOLVE_SEARCH_H
