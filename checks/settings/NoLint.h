//===- NoLint.h - clang-tidy's comments -------------------------*- C++ -*-===//

#ifndef POOLTIDY_SETTINGS_NOLINT_H
#define POOLTIDY_SETTINGS_NOLINT_H

#include "Report.h"
#include "facts/Facts.h"
#include "settings/Overlay.h"
#include <map>

namespace pooltidy {

/// clang-tidy's own code decides, so the comments mean the same everywhere.
class NoLint {
public:
  /// \p Units say which macros were expanded where.
  NoLint(llvm::ArrayRef<const facts::Unit *> Units, Overlay Instead);
  ~NoLint();

  /// Whether a comment covers \p Where, or the macro that makes a call there.
  bool covers(const Position &Where, llvm::StringRef Check);

private:
  class File;

  bool coversLine(const Position &Where, llvm::StringRef Check);

  Overlay Instead;
  std::multimap<Position, Position> Macros;
  llvm::StringMap<std::unique_ptr<File>> Files;
};

} // namespace pooltidy

#endif // POOLTIDY_SETTINGS_NOLINT_H
