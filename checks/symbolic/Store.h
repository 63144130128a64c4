//===- Store.h - The values of cells ----------------------------*- C++ -*-===//
//
// A map from cell numbers to values that is copied at every branch and every
// submit. Copies share what they have not changed, so copying is free and
// comparing two costs only their difference.
//
//===----------------------------------------------------------------------===//

#ifndef POOLTIDY_SYMBOLIC_STORE_H
#define POOLTIDY_SYMBOLIC_STORE_H

#include "symbolic/Context.h"
#include "llvm/ADT/IntrusiveRefCntPtr.h"
#include <array>

namespace pooltidy {

class Store {
public:
  /// One more than the highest cell number.
  static constexpr uint32_t Capacity = 1 << 24;
  using Combine = llvm::function_ref<Value(uint32_t, Value, Value)>;

  Value get(uint32_t Id) const;
  /// \p Birth is when the cell's object was made.
  void set(uint32_t Id, Value Given, uint32_t Birth);
  void erase(uint32_t Id);

  /// Replaces each value that differs from \p Other's with what \p Merge makes
  /// of the two. It need not be asked about objects made after \p Since that
  /// only one side has.
  void merge(const Store &Other, uint32_t Since, Combine Merge);

  /// Calls \p Visit as merge() would, and changes nothing.
  void compare(const Store &Other, uint32_t Since,
               llvm::function_ref<void(uint32_t, Value, Value)> Visit) const;

private:
  static constexpr unsigned Bits = 4, Width = 1 << Bits;

  template <unsigned Level> struct Tree : llvm::RefCountedBase<Tree<Level>> {
    using Slot = std::conditional_t<Level == 0, Value,
                                    llvm::IntrusiveRefCntPtr<Tree<Level - 1>>>;
    uint32_t Oldest = UINT32_MAX;
    std::array<Slot, Width> Slots;
  };
  template <unsigned Level> struct Walk;

  llvm::IntrusiveRefCntPtr<Tree<5>> Top;
};

} // namespace pooltidy

#endif // POOLTIDY_SYMBOLIC_STORE_H
