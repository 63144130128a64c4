//===- Baseline.h - Findings that are accepted for now ----------*- C++ -*-===//

#ifndef POOLTIDY_DRIVER_BASELINE_H
#define POOLTIDY_DRIVER_BASELINE_H

#include "Sources.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"

namespace pooltidy {

/// Names a finding without a line number, so that it survives moved code.
struct BaselineEntry {
  std::string Check;
  std::string File; ///< Relative.
  std::string Code; ///< The line of the warning, with its spaces folded.
  std::string Message;
  std::string Pool; ///< Its name; empty for any.

  static BaselineEntry of(const Finding &Found, Sources &Text,
                          llvm::StringRef Root);

  /// Leaves out the message and all spaces: they change while the fault stays.
  std::string key() const;
};

class Baseline {
public:
  static llvm::Expected<Baseline> read(llvm::StringRef Path);

  static Baseline of(llvm::ArrayRef<Finding> Findings, Sources &Text,
                     llvm::StringRef Root);

  /// Replaces the file in one step, or leaves it as it was.
  static llvm::Error write(llvm::StringRef Path,
                           llvm::ArrayRef<Finding> Findings, Sources &Text);

  /// Removes one finding for each entry, and gives the entries left over.
  std::vector<BaselineEntry> subtractFrom(std::vector<Finding> &Findings,
                                          Sources &Text) const;

  llvm::StringRef root() const { return Root; }

private:
  /// Version 1 has no entries for the further waits of a fault.
  bool CoversWholeFaults = false;
  std::string Root;
  std::vector<BaselineEntry> Entries;
};

} // namespace pooltidy

#endif // POOLTIDY_DRIVER_BASELINE_H
