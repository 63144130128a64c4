//===- Formats.h - Results in every format but text -------------*- C++ -*-===//
//
// JSON's paths are relative to the working directory. The other formats travel,
// so theirs are relative to Results::Root.
//
//===----------------------------------------------------------------------===//

#ifndef POOLTIDY_DRIVER_OUTPUT_FORMATS_H
#define POOLTIDY_DRIVER_OUTPUT_FORMATS_H

#include "Sources.h"
#include "output/Results.h"
#include "llvm/Support/JSON.h"

namespace pooltidy {

void printJson(const Results &Told, llvm::raw_ostream &OS);

/// Workflow commands, which GitHub Actions shows as annotations.
void printGitHub(const Results &Told, llvm::raw_ostream &OS);

/// A Code Quality report, which GitLab shows in a merge request.
void printGitLab(const Results &Told, Sources &Code, llvm::raw_ostream &OS);

void printSarif(const Results &Told, Sources &Code, llvm::raw_ostream &OS);

/// One page, which loads nothing and runs no script.
void printHtml(const Results &Told, Sources &Code, llvm::raw_ostream &OS);

/// Names findings so that a code host knows them again when the code has moved.
class Fingerprints {
public:
  Fingerprints(llvm::StringRef Root, Sources &Code) : Root(Root), Code(Code) {}

  /// Never the same twice.
  std::string next(const Finding &Found);
  std::string next(llvm::StringRef Key);

private:
  llvm::StringRef Root;
  Sources &Code;
  llvm::StringMap<unsigned> Occurrences;
};

/// \p Text with "%XX" for each byte that \p IsSpecial.
std::string percentEncode(llvm::StringRef Text,
                          llvm::function_ref<bool(char)> IsSpecial);

/// \p Text as the content of an HTML element or attribute.
std::string escapeHtml(llvm::StringRef Text);

/// {file, line, column}, or null for nowhere.
llvm::json::Value toJSON(const Position &Where);

/// {message, location}
llvm::json::Value toJSON(const Remark &Said);

/// {location, kind, reason, remedy, cutShort, steps}
llvm::json::Value toJSON(const Site &Open);

} // namespace pooltidy

#endif // POOLTIDY_DRIVER_OUTPUT_FORMATS_H
