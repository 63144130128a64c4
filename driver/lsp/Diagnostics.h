//===- Diagnostics.h - Findings in the protocol's terms ---------*- C++ -*-===//

#ifndef POOLTIDY_DRIVER_LSP_DIAGNOSTICS_H
#define POOLTIDY_DRIVER_LSP_DIAGNOSTICS_H

#include "Sources.h"
#include "llvm/Support/JSON.h"

namespace pooltidy {

/// "file://..." for an absolute path.
std::string uriOf(llvm::StringRef Path);

/// With the notes as related locations and a link to the check's page.
llvm::json::Value toDiagnostic(const Finding &Found, Sources &Code);

/// Information about a whole file, shown on its first line.
llvm::json::Value fileDiagnostic(llvm::StringRef Message);

/// The code action that adds a NOLINT for \p Diagnostic, which the client sent
/// back, if that is a finding. \p Text is the document at \p Uri.
std::optional<llvm::json::Value>
silencingAction(const llvm::json::Value &Diagnostic, llvm::StringRef Uri,
                llvm::StringRef Text);

} // namespace pooltidy

#endif // POOLTIDY_DRIVER_LSP_DIAGNOSTICS_H
