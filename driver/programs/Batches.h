//===- Batches.h - Programs that are analysed together ----------*- C++ -*-===//
//
// Programs share one analysis if they cannot affect each other: no unit that
// one lacks gives another meaning to a name, or does anything as the program
// starts. A batch holds only the code that its programs reach, and the entry
// points of libraries that no program reaches.
//
//===----------------------------------------------------------------------===//

#ifndef POOLTIDY_DRIVER_PROGRAMS_BATCHES_H
#define POOLTIDY_DRIVER_PROGRAMS_BATCHES_H

#include "programs/Linker.h"
#include "programs/Reach.h"

namespace pooltidy {

struct Batch {
  std::vector<const LinkedProgram *> Programs;
  std::vector<UnitId> Units; ///< Sorted.
  /// What counts of them; all of it, if this is absent.
  std::unique_ptr<Reach> Used;
  /// For some of the units, the functions that are judged in other batches.
  std::map<UnitId, std::vector<facts::Index>> CalledElsewhere;
};

/// Only programs with the same \p Settings, a number for each, share a batch.
/// Unless they \p AreAll that there is, what they do not reach never counts.
std::vector<Batch> formBatches(llvm::ArrayRef<LinkedProgram> Programs,
                               llvm::ArrayRef<uint64_t> Settings,
                               const Symbols &Table, bool AreAll);

} // namespace pooltidy

#endif // POOLTIDY_DRIVER_PROGRAMS_BATCHES_H
