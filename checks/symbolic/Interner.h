//===- Interner.h - One object for each key ---------------------*- C++ -*-===//
//
// The solver looks up terms, contexts and objects at nearly every step. This
// table keeps each one's full hash beside it, so a probe seldom has to follow a
// pointer.
//
//===----------------------------------------------------------------------===//

#ifndef POOLTIDY_SYMBOLIC_INTERNER_H
#define POOLTIDY_SYMBOLIC_INTERNER_H

#include "symbolic/Key.h"
#include "llvm/ADT/DenseMap.h"

namespace pooltidy {

template <class T> class Interner {
public:
  /// The entry that \p Matches, or an empty one for the caller to fill.
  template <class Test> T *&find(uint64_t Hash, Test Matches) {
    // The highest keys are DenseMap's own.
    for (Hash >>= 1;; ++Hash)
      if (T *&Entry = Entries[Hash]; !Entry || Matches(*Entry))
        return Entry;
  }

private:
  llvm::DenseMap<uint64_t, T *> Entries;
};

} // namespace pooltidy

#endif // POOLTIDY_SYMBOLIC_INTERNER_H
