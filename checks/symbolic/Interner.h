//===- Interner.h - One object for each key ---------------------*- C++ -*-===//
//
// The solver looks up terms, contexts and objects at nearly every step. Most
// keys have a part that was only just made, so the first few entries for each
// such part are kept in a list beside it, where they are still in the cache.
// The rest go in a table.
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

  /// The same, trying first the list that T::NextNearby links from \p Nearby.
  template <class Hasher, class Test>
  T *&find(T *&Nearby, Hasher Hash, Test Matches) {
    constexpr unsigned LongestList = 6;
    T **Entry = &Nearby;
    for (unsigned Length = 0; Length < LongestList;
         ++Length, Entry = &(*Entry)->NextNearby)
      if (!*Entry || Matches(**Entry))
        return *Entry;
    return find(Hash(), Matches);
  }

private:
  llvm::DenseMap<uint64_t, T *> Entries;
};

} // namespace pooltidy

#endif // POOLTIDY_SYMBOLIC_INTERNER_H
