//===- Project.h - A program, its settings and its analysis -----*- C++ -*-===//

#ifndef POOLTIDY_DRIVER_PROJECT_H
#define POOLTIDY_DRIVER_PROJECT_H

#include "Database.h"
#include "Parse.h"
#include "programs/LinkSteps.h"

namespace pooltidy {

/// How the user named the program and changed its settings.
struct ProjectRequest {
  std::string Build; ///< A compile database or its folder; empty to search.
  std::vector<std::string> Files;
  /// If given, Files are the program and there is no database.
  std::optional<std::vector<std::string>> Flags;
  std::string Config; ///< A settings file; empty to search.
  std::vector<std::string> Checks, Sizes, Targets;
  std::vector<std::string> ExtraArguments, RemovedArguments;
  bool AllowsNoPool = false;
  ParseOptions Parsing; ///< All but its BuildDirectory.
  /// Which part of the commands to keep, from 1, and of how many.
  unsigned Shard = 1, Shards = 1;
};

struct Project : Build {
  std::string Database; ///< Empty if there is none.
  std::vector<LinkStep> Links;
  /// The names of the targets to analyse; empty for all.
  std::vector<std::string> Targets;
  /// The sources that only other targets have, and that are not parsed.
  std::vector<std::string> Unwanted;
  Settings Config;
  ParseOptions Parsing;

  static llvm::Expected<Project> open(const ProjectRequest &Request);

  /// Where the database really is; empty if there is none.
  std::string buildDirectory() const;

  /// Analyses the files that parsed, unless the cache's report still holds, and
  /// keeps the findings of the checks that are on. \p Files answer to Commands.
  /// Reads the settings beside their headers too.
  llvm::Expected<Report> analyse(llvm::ArrayRef<ParsedFile> Files,
                                 Dumps To = {});

  /// The findings, and as findings the undecided sites, that neither a comment
  /// nor `exclude` accepts. They are not yet folded.
  std::vector<Finding> findings(const Report &Result,
                                llvm::ArrayRef<ParsedFile> Files) const;
};

} // namespace pooltidy

#endif // POOLTIDY_DRIVER_PROJECT_H
