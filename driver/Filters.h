//===- Filters.h - The findings that a change answers for -------*- C++ -*-===//

#ifndef POOLTIDY_DRIVER_FILTERS_H
#define POOLTIDY_DRIVER_FILTERS_H

#include "Change.h"
#include "Run.h"
#include "Selection.h"

namespace pooltidy {

/// Narrows a run to the files that are named, or to a change. A finding counts
/// if it touches those files, or if their change has caused it.
class Filters {
public:
  /// \p Since is a revision. For a \p Commit, the change is what is
  /// uncommitted, and the files that are named may be none.
  static llvm::Expected<Filters> read(const ProjectRequest &Request,
                                      std::optional<llvm::StringRef> Since,
                                      bool IsCommit);

  bool narrows() const { return Named || Changed; }
  /// Whether this is a commit that cannot change the program.
  bool isIdle() const;

  /// Adds to the failures of \p Done each file of these that it should have
  /// read.
  llvm::Error failUnread(Run &Done);

  /// Keeps those of \p Open that count. The base revision is analysed only if a
  /// finding that \p Matters lies in other files.
  llvm::Error apply(std::vector<Finding> &Open, const Run &Done,
                    llvm::function_ref<bool(const Finding &)> Matters);

  /// The changed line that best explains \p Found, if one does.
  std::optional<Position> changedLine(const Finding &Found) const;

private:
  bool touches(const Finding &Found) const;
  /// Leaves those of \p Found that the base revision lacks.
  void subtractBase(std::vector<Finding> &Found, const Run &Done) const;

  ProjectRequest Request;
  std::optional<Selection> Named, Changed;
  bool IsCommit = false;
  /// Empty if there is nothing to compare with.
  Change Made;
  Overlay Before;
  /// The lines that the change added to the program and its settings.
  std::map<Position, std::string> Added;
};

} // namespace pooltidy

#endif // POOLTIDY_DRIVER_FILTERS_H
