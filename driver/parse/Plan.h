//===- Plan.h - Choosing the headers that files will share ------*- C++ -*-===//
//
// Only speed depends on this choice: each file is still checked against it.
//
//===----------------------------------------------------------------------===//

#ifndef POOLTIDY_DRIVER_PARSE_PLAN_H
#define POOLTIDY_DRIVER_PARSE_PLAN_H

#include "parse/Trace.h"
#include "llvm/ADT/DenseSet.h"

namespace pooltidy::parse {

class Plan {
public:
  /// Takes the headers that several of \p Traces have, in the order first seen.
  explicit Plan(llvm::ArrayRef<Trace> Traces);

  /// A header that includes them; empty if there are none.
  std::string text() const;

  /// Leaves out \p Files and all that includes them. False if that is nothing.
  bool exclude(llvm::ArrayRef<Hash> Files);

  struct Fit {
    /// How many readings of a file the header would spare.
    size_t Gain = 0;
    /// The files whose text it changes for too many of their users.
    std::vector<Hash> Misfits;
  };
  Fit judge(const Trace &Shared) const;

private:
  std::vector<TraceIndex> Traces;
  llvm::DenseMap<Hash, unsigned> Users;
  llvm::DenseMap<Hash, llvm::DenseSet<Hash>> Includers;
  std::vector<const TracedFile *> Chosen;
};

} // namespace pooltidy::parse

#endif // POOLTIDY_DRIVER_PARSE_PLAN_H
