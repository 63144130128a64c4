//===- Run.h - One analysis from the command line ---------------*- C++ -*-===//
//
// Parses and analyses a project, and tells standard error how that went.
//
//===----------------------------------------------------------------------===//

#ifndef POOLTIDY_DRIVER_RUN_H
#define POOLTIDY_DRIVER_RUN_H

#include "Project.h"

namespace pooltidy {

struct Run {
  Project Program;
  std::vector<ParsedFile> Files; ///< One for each of Program.Commands.
  Report Result;
  /// The files that should have been analysed and were not.
  std::vector<std::string> Failed;

  /// Shows progress on a terminal, and names each file that fails.
  static llvm::Expected<Run> parse(const ProjectRequest &Request);

  /// As parse(), and then fills in Result.
  static llvm::Expected<Run> analyse(const ProjectRequest &Request);

  /// Whether finding no pool needs no error of its own: the settings allow it,
  /// or the pool may be in a file that has failed.
  bool mayLackPools() const {
    return !Failed.empty() || Program.Config.allowsNoPool(Program.sources());
  }

  /// Prints the closing summary, which ends with \p Outcome if there is one.
  /// \p OfUndecided follows the count of undecided sites.
  void summarise(llvm::StringRef Outcome = {},
                 llvm::StringRef OfUndecided = {}) const;
};

/// Prints "pooltidy: error: " and the message on standard error.
void printError(const llvm::Twine &Message);

} // namespace pooltidy

#endif // POOLTIDY_DRIVER_RUN_H
