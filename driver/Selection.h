//===- Selection.h - The files that the user asked about --------*- C++ -*-===//

#ifndef POOLTIDY_DRIVER_SELECTION_H
#define POOLTIDY_DRIVER_SELECTION_H

#include "Report.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

namespace pooltidy {

class Selection {
public:
  /// \p Paths are files, or folders that stand for all below them.
  explicit Selection(llvm::ArrayRef<std::string> Paths);

  bool has(llvm::StringRef File) const;

  /// Whether the warning or any note is in a selected file. The line that
  /// wires two objects together is often the cause.
  bool touches(const Finding &Found) const;

  /// The selected paths that neither are nor hold one that was \p Read.
  std::vector<std::string> unread(llvm::ArrayRef<std::string> Read) const;

private:
  std::vector<std::string> RealPaths;
};

} // namespace pooltidy

#endif // POOLTIDY_DRIVER_SELECTION_H
