//===- Results.h - What a run of 'check' has to tell ------------*- C++ -*-===//
//
// Every format prints this. It says what was left out as well as what was
// found, so that a reader can tell an empty result from a clean one.
//
//===----------------------------------------------------------------------===//

#ifndef POOLTIDY_DRIVER_OUTPUT_RESULTS_H
#define POOLTIDY_DRIVER_OUTPUT_RESULTS_H

#include "Report.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

namespace pooltidy {

struct Results {
  /// Those that are left after NOLINT, the baseline and the choice of files.
  std::vector<Finding> Findings = {};
  std::vector<Site> Undecided = {};
  /// The files that were not analysed.
  std::vector<std::string> Failed = {};
  /// Each other reason why the run is incomplete, as that nothing was checked.
  std::vector<std::string> Problems = {};
  /// Any undecided site fails the run.
  bool IsStrict = false;

  std::vector<Pool> Pools = {};
  std::vector<PoolUse> Uses = {};
  /// Where paths start for a code host; see repositoryOf().
  std::string Root = ".";

  bool failsOn(const Site &Open) const { return IsStrict || Open.IsCutShort; }
};

/// What stands for a check's name where an undecided site is shown.
constexpr llvm::StringLiteral UndecidedName = "pool-undecided";
constexpr llvm::StringLiteral NotAnalysed = "this file was not analysed";

std::vector<Site> undecidedSites(const Report &Result);

/// "task" or "wait"
llvm::StringRef noun(const Site &Open);

/// The reason as a warning, and the steps and then the remedy as its notes.
Finding asFinding(const Site &Open);

/// The top of the git checkout that holds most of \p Files, or else the working
/// directory. A checkout inside \p BuildDirectory, which the build has fetched,
/// is the last choice.
std::string repositoryOf(llvm::ArrayRef<std::string> Files,
                         llvm::StringRef BuildDirectory);

/// From \p Root if \p File lies below it, and otherwise absolute.
std::string pathFrom(llvm::StringRef Root, llvm::StringRef File);

} // namespace pooltidy

#endif // POOLTIDY_DRIVER_OUTPUT_RESULTS_H
