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
  /// Its functions that are no entry points, since another program calls them.
  std::vector<facts::Index> CalledElsewhere = {};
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
  llvm::raw_ostream *Survey = nullptr;
};

/// What a report rests on; see solve/Footprint.h.
struct Footprint {
  uint64_t Digest = 0; ///< Zero for none.
  /// For each function that the solver could reach, whether it went in.
  std::string Entered;
  /// For each position in the report, how many that it could reach come before.
  std::vector<uint32_t> Ranks;
};

/// An earlier answer, for the same options.
struct Precedent {
  Report Result;
  Footprint Read;
};

/// Fails if a model is malformed. The result depends on the order of \p Inputs
/// only. \p Last may spare the solving, and is brought up to date.
llvm::Expected<Report> analyse(llvm::ArrayRef<Input> Inputs,
                               const AnalysisOptions &Options, Dumps To = {},
                               Precedent *Last = nullptr);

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
