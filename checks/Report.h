//===- Report.h - What the analysis found -----------------------*- C++ -*-===//
//
// Plain data for every front end to show: findings, pools and totals.
//
//===----------------------------------------------------------------------===//

#ifndef POOLTIDY_REPORT_H
#define POOLTIDY_REPORT_H

#include <compare>
#include <string>
#include <vector>

namespace pooltidy {

struct Position {
  std::string File; ///< Absolute; empty for nowhere.
  unsigned Line = 0;
  unsigned Column = 0;

  auto operator<=>(const Position &) const = default;
};

struct Remark {
  Position Where;
  std::string Text;

  auto operator<=>(const Remark &) const = default;
};

struct Finding {
  Remark Warning;
  std::string Check;
  std::vector<Remark> Notes; ///< A step each; the last says how to fix it.
  /// Where its pool is made, and the pool's own name. Several pools that meet
  /// at one line are a finding each.
  Remark Pool = {};
  /// The lines that lead a task to the warning or hand it the pool, where the
  /// warning could stand too, the best first. If there are none, the notes are.
  std::vector<Position> Causes = {};
  /// If this is a further wait of one fault, where the first is. It is shown on
  /// its own only when that one has been accepted.
  Position Follows = {};
  /// Where the warning stood, if a front end has moved it.
  Position MovedFrom = {};
  /// The fault is in the code whichever pool it is given, so one repair serves
  /// all the pools that meet at this line.
  bool HoldsForAnyPool = false;

  auto operator<=>(const Finding &) const = default;
};

/// An executor, or a pool of connections or other counted resources.
struct Pool {
  enum Kind { Executor, Resources };

  Kind What = Executor;
  std::string Name;
  Position Made;
  /// Threads or capacity: "4", "hardware_concurrency()" or "unlimited".
  std::string Size;
  /// Where that number comes from, such as "default of 'Config::threads'".
  Remark SizeOrigin;
  /// For an executor: where each kind of task is submitted.
  std::vector<Position> Tasks;
  /// For resources: Tn, Cm and Tn x (Cm - 1) + 1, spelled as Size is.
  std::string Holders, MostHeld, Needed;
};

/// What the tasks of one pool, or a thread outside any, do to another pool.
struct PoolUse {
  enum Kind { Submits, Waits, Holds };
  static constexpr int Outside = -1;

  int From = Outside; ///< An index into Report::Pools.
  int To = 0;
  Kind What = Submits;
  bool Faulty = false;

  auto operator<=>(const PoolUse &) const = default;
};

/// A place that submits a task, or a blocking wait or acquire that a task can
/// reach, and what became of it.
struct Site {
  enum Kind { Task, Wait };
  enum Verdict { Checked, Undecided, Faulty };

  Position Where;
  Kind What = Task;
  Verdict Result = Checked;
  /// Why it is safe or faulty, or where the trail was lost.
  std::string Reason;
  /// If undecided: the model, setting or annotation that would settle it.
  std::string Remedy;
  /// It is undecided because of one of the analyser's own bounds.
  bool IsCutShort = false;
  /// Which pool runs it and what it waits for, a step each.
  std::vector<Remark> Steps;

  auto operator<=>(const Site &) const = default;
};

struct Report {
  std::vector<Finding> Findings; ///< Sorted, for every check.
  std::vector<Pool> Pools;
  std::vector<PoolUse> Uses;
  std::vector<Site> Sites; ///< Sorted.
  /// An earlier report still held, so nothing was solved.
  bool IsReplayed = false;
};

} // namespace pooltidy

#endif // POOLTIDY_REPORT_H
