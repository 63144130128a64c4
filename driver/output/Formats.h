//===- Formats.h - Findings for programs to read ----------------*- C++ -*-===//
//
// Paths are relative to the working directory. Failed lists the files that were
// not analysed, so that a reader can tell an empty result from a clean one.
//
//===----------------------------------------------------------------------===//

#ifndef POOLTIDY_DRIVER_OUTPUT_FORMATS_H
#define POOLTIDY_DRIVER_OUTPUT_FORMATS_H

#include "Sources.h"
#include "llvm/Support/JSON.h"

namespace pooltidy {

void printJson(llvm::ArrayRef<Finding> Findings,
               llvm::ArrayRef<std::string> Failed, llvm::raw_ostream &OS);

/// Workflow commands, which GitHub Actions shows as annotations.
void printGitHub(llvm::ArrayRef<Finding> Findings,
                 llvm::ArrayRef<std::string> Failed, llvm::raw_ostream &OS);

void printSarif(llvm::ArrayRef<Finding> Findings,
                llvm::ArrayRef<std::string> Failed, Sources &Code,
                llvm::raw_ostream &OS);

/// \p Text with "%XX" for each byte that \p IsSpecial.
std::string percentEncode(llvm::StringRef Text,
                          llvm::function_ref<bool(char)> IsSpecial);

/// {file, line, column}, or null for nowhere.
llvm::json::Value toJSON(const Position &Where);

/// {message, location}
llvm::json::Value toJSON(const Remark &Said);

} // namespace pooltidy

#endif // POOLTIDY_DRIVER_OUTPUT_FORMATS_H
