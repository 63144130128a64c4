//===- UnitFindings.h - The plugin's findings for one file ------*- C++ -*-===//

#ifndef POOLTIDY_TIDY_UNITFINDINGS_H
#define POOLTIDY_TIDY_UNITFINDINGS_H

#include "Report.h"
#include "llvm/Support/Error.h"

namespace clang {
class ASTContext;
} // namespace clang

namespace pooltidy {

/// What clang-tidy and .clang-tidy say about one translation unit.
struct UnitRequest {
  std::string MainFile;  ///< Absolute.
  std::string Directory; ///< Where it is compiled.
  std::string Checks;    ///< clang-tidy's own globs.
  std::string Config;    ///< A settings file, instead of the nearest one.
  std::string Sizes;     ///< "Name=8;Other=2"
  std::string Index;     ///< The index's folder, instead of the nearest one.
  std::string Build;     ///< Absolute: what clang-tidy's -p says, if anything.
};

struct UnitFindings {
  std::vector<Finding> Findings;
  /// Why an index that exists was not used, if so.
  std::string IndexProblem;
};

/// The unit's share of the index if that is usable, and otherwise what the unit
/// proves alone.
llvm::Expected<UnitFindings> findInUnit(clang::ASTContext &Context,
                                        const UnitRequest &Request);

} // namespace pooltidy

#endif // POOLTIDY_TIDY_UNITFINDINGS_H
