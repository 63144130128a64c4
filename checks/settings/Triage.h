//===- Triage.h - Which findings are shown, and where -----------*- C++ -*-===//
//
// The steps that every interface takes between the analysis and the user.
//
//===----------------------------------------------------------------------===//

#ifndef POOLTIDY_SETTINGS_TRIAGE_H
#define POOLTIDY_SETTINGS_TRIAGE_H

#include "settings/NoLint.h"
#include "settings/Settings.h"

namespace pooltidy {

/// Drops each of \p Findings that a comment accepts, or that lies wholly in
/// excluded code. One that such a comment or such code only shares moves to a
/// line of its own. \p Units are those that were analysed.
void triage(std::vector<Finding> &Findings, const Settings &Config,
            NoLint &Comments, llvm::ArrayRef<const facts::Unit *> Units);

/// Makes the further waits and pools of each fault notes of the first that is
/// left. This comes last, so that accepting one wait hides no other.
void fold(std::vector<Finding> &Findings);

/// Puts the warning at \p To, and leaves a note with \p Text where it was.
void moveWarning(Finding &Found, Position To, llvm::StringRef Text);

/// Adds a note before the advice, unless there is one at that place.
void addStep(Finding &Found, Remark Step);

/// Where the analysis put the warning.
inline const Position &originOf(const Finding &Found) {
  return Found.MovedFrom.File.empty() ? Found.Warning.Where : Found.MovedFrom;
}

} // namespace pooltidy

#endif // POOLTIDY_SETTINGS_TRIAGE_H
