//===- Interner.h - One object for each key ---------------------*- C++ -*-===//
//
// The solver looks up terms, contexts and objects at nearly every step. This
// table keeps each one's full hash beside it, so a probe seldom has to follow a
// pointer.
//
//===----------------------------------------------------------------------===//

#ifndef POOLTIDY_SOLVE_INTERNER_H
#define POOLTIDY_SOLVE_INTERNER_H

#include "llvm/ADT/DenseMap.h"

namespace pooltidy {

/// Folds \p Word into \p Hash.
inline uint64_t mix(uint64_t Hash, uint64_t Word) {
  Hash = (Hash ^ Word) * 0x9E3779B97F4A7C15;
  return Hash ^ (Hash >> 32);
}
inline uint64_t mix(uint64_t Hash, const void *Pointer) {
  return mix(Hash, uintptr_t(Pointer));
}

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

#endif // POOLTIDY_SOLVE_INTERNER_H
