//===- Analysis.h - From facts to findings ----------------------*- C++ -*-===//
//
// The one entry point behind every interface: link, solve, then the rules.
//
//===----------------------------------------------------------------------===//

#ifndef POOLTIDY_ANALYSIS_H
#define POOLTIDY_ANALYSIS_H

#include "Report.h"
#include "facts/Facts.h"
#include "models/Model.h"
#include "llvm/Support/Error.h"
#include <map>

namespace pooltidy {

struct Input {
  facts::Unit Facts;
  /// Where its object file goes; tells programs apart when names clash.
  std::string ObjectDirectory;
};

struct AnalysisOptions {
  /// The inputs may be only part of the program, so report nothing that the
  /// rest could clear.
  bool Partial = false;
  /// The project's own models, which win over the built-in ones.
  std::vector<models::Model> Models;
  /// Values for fields and variables, by a suffix of their qualified name.
  std::map<std::string, int> Sizes;
};

/// Where to list the analysis's own workings, if anywhere.
struct Dumps {
  llvm::raw_ostream *Calls = nullptr;
  llvm::raw_ostream *Tasks = nullptr;
};

/// Fails if a model is malformed, or if the program is whole and a name in
/// Sizes matches nothing. The result depends on the order of \p Inputs only.
llvm::Expected<Report> analyse(llvm::ArrayRef<Input> Inputs,
                               const AnalysisOptions &Options, Dumps To = {});

struct CheckInfo {
  llvm::StringLiteral Name;
  llvm::StringLiteral Summary;

  /// Advice: off by default, and never a reason to fail.
  bool isHint() const { return Name.starts_with("poolhint-"); }
};

/// Every check that a finding can name.
llvm::ArrayRef<CheckInfo> allChecks();

} // namespace pooltidy

#endif // POOLTIDY_ANALYSIS_H
