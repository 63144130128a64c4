//===- Sites.h - A verdict for every task and wait --------------*- C++ -*-===//
//
// Gathers what each solution shows of a site. What the survey found and no
// solution reached is undecided, unless it can do no harm.
//
//===----------------------------------------------------------------------===//

#ifndef POOLTIDY_EXPLAIN_SITES_H
#define POOLTIDY_EXPLAIN_SITES_H

#include "explain/Evidence.h"
#include <map>

namespace pooltidy {

class SiteLedger {
public:
  explicit SiteLedger(const Universe &All) : All(All) {}

  void add(const Evidence &Known);
  std::vector<Site> finish(llvm::ArrayRef<Finding> Findings);
  /// Whether a verdict depends on the text of \p Code, though it was not run.
  bool hasRead(const Function &Code) const { return Read.contains(&Code); }

private:
  void add(Site Judged);
  void addTask(const Evidence &Known, const Activation &Task);
  void addWait(const Evidence &Known, const Wait &Waited);
  void addGap(const Evidence &Known, const Activation &By, const Gap &Missed);
  void addUnreached(const CodePoint &Submit);

  const Universe &All;
  std::map<std::pair<Position, Site::Kind>, Site> Sites;
  std::vector<Channel> Queues;
  /// Whether the solution in hand left out repeats of threads or tasks.
  bool IsUndercounted = false;
  /// The calls that were made at all, and those that led to a task.
  llvm::DenseSet<const facts::Instruction *> Made, Submitting;
  llvm::DenseSet<const Function *> Read;
};

/// The unknown values that the findings in \p Judged rest on.
std::vector<Term> doubtsOf(const Evidence &Known, const Verdicts &Judged);

} // namespace pooltidy

#endif // POOLTIDY_EXPLAIN_SITES_H
