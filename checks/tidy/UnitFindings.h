//===- UnitFindings.h - The plugin's findings for one file ------*- C++ -*-===//

#ifndef POOLTIDY_TIDY_UNITFINDINGS_H
#define POOLTIDY_TIDY_UNITFINDINGS_H

#include "Report.h"
#include "llvm/Support/Error.h"

namespace clang {
class ASTContext;
} // namespace clang

namespace pooltidy {

/// What .clang-tidy says.
struct PluginOptions {
  std::string Checks; ///< clang-tidy's own globs.
  std::string Config; ///< A settings file to use instead of the nearest one.
  std::string Sizes;  ///< "Name=8;Other=2"
};

/// The findings to report for the translation unit of \p MainFile.
llvm::Expected<std::vector<Finding>> findInUnit(clang::ASTContext &Context,
                                                llvm::StringRef MainFile,
                                                const PluginOptions &Options);

} // namespace pooltidy

#endif // POOLTIDY_TIDY_UNITFINDINGS_H
