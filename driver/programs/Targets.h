//===- Targets.h - Which units are built together ---------------*- C++ -*-===//

#ifndef POOLTIDY_DRIVER_PROGRAMS_TARGETS_H
#define POOLTIDY_DRIVER_PROGRAMS_TARGETS_H

#include "programs/LinkSteps.h"
#include "programs/Symbols.h"

namespace pooltidy {

/// An object file that a unit is compiled into.
struct Placement {
  UnitId Unit;
  llvm::StringRef Source, Object;
};

struct Target {
  /// What --target may call it, the best first.
  std::vector<std::string> Names;
  std::string Folder;        ///< Of its objects.
  std::vector<UnitId> Units; ///< The one with main first.
  /// The other targets that it links, in order, if the build says.
  std::optional<std::vector<unsigned>> Libraries;
  bool IsExecutable = false;
  /// Its folder holds the objects of programs, and so is no library.
  bool IsBesideMain = false;
};

struct Targets {
  std::vector<Target> All;
  /// For each unit, whether its path names it as a test's.
  std::vector<bool> IsTest;

  /// Those of \p Steps, and one for each folder of the other \p Objects. Files
  /// that the user has listed are never taken for tests.
  Targets(llvm::ArrayRef<Placement> Objects, llvm::ArrayRef<LinkStep> Steps,
          const Symbols &Table, bool AreListed);

  bool isTest(const Target &Each) const {
    return llvm::all_of(Each.Units,
                        [&](UnitId Unit) { return IsTest[Unit]; }) ||
           (Each.IsExecutable && IsTest[Each.Units.front()]);
  }

private:
  void addFolder(llvm::StringRef Folder, llvm::ArrayRef<Placement> Objects,
                 const Symbols &Table);
};

} // namespace pooltidy

#endif // POOLTIDY_DRIVER_PROGRAMS_TARGETS_H
