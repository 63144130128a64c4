//===- Linker.h - The programs that targets make ----------------*- C++ -*-===//
//
// Where the build does not say what an executable links, it gets the units that
// define what it needs, the nearest by their objects' folders.
//
//===----------------------------------------------------------------------===//

#ifndef POOLTIDY_DRIVER_PROGRAMS_LINKER_H
#define POOLTIDY_DRIVER_PROGRAMS_LINKER_H

#include "programs/Targets.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/Support/Error.h"

namespace pooltidy {

struct LinkedProgram {
  /// Its units, each with a rank. Of two definitions the lower rank is linked.
  llvm::MapVector<UnitId, unsigned> Members;
  /// The members that are no library's, the one with main first.
  std::vector<UnitId> Own;
  /// The members whose functions, where no executable reaches them, are judged
  /// here as a library's entry points.
  std::vector<UnitId> Hosted;

  /// The unit whose folder says which settings apply.
  UnitId first() const { return Members.front().first; }
};

/// A program for each executable, and as few as can be for the libraries; or
/// for just the targets that are \p Wanted. Libraries are kept apart if their
/// units have different \p Settings, a number for each.
llvm::Expected<std::vector<LinkedProgram>>
linkPrograms(const Targets &Built, const Symbols &Table,
             llvm::ArrayRef<uint64_t> Settings,
             llvm::ArrayRef<std::string> Wanted);

} // namespace pooltidy

#endif // POOLTIDY_DRIVER_PROGRAMS_LINKER_H
