//===- Selection.h - The files that the user asked about --------*- C++ -*-===//

#ifndef POOLTIDY_DRIVER_SELECTION_H
#define POOLTIDY_DRIVER_SELECTION_H

#include "Parse.h"
#include "Report.h"
#include "llvm/Support/Error.h"

namespace pooltidy {

class Selection {
public:
  /// \p Paths are files, or folders that stand for all below them.
  explicit Selection(llvm::ArrayRef<std::string> Paths);

  /// The files that git says this branch and its working tree have changed
  /// since they left \p Revision, untracked ones included.
  static llvm::Expected<Selection> changedSince(llvm::StringRef Revision);

  /// Whether the warning or any note is in a selected file. The line that
  /// wires two objects together is often the cause.
  bool touches(const Finding &Found) const;

  /// The selected paths that none of \p Files is or includes.
  std::vector<std::string> unread(llvm::ArrayRef<ParsedFile> Files) const;

private:
  std::vector<std::string> RealPaths;
};

} // namespace pooltidy

#endif // POOLTIDY_DRIVER_SELECTION_H
