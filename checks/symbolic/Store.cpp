//===- Store.cpp - The values of cells ------------------------------------===//

#include "symbolic/Store.h"

using namespace llvm;

namespace pooltidy {

template <unsigned Level> struct Store::Walk {
  using Link = IntrusiveRefCntPtr<Tree<Level>>;

  static unsigned slot(uint32_t Id) { return (Id >> (Level * Bits)) % Width; }

  /// The tree at \p At, copied first if another store shares it.
  static Tree<Level> &own(Link &At) {
    if (!At)
      At = new Tree<Level>;
    else if (At.useCount() > 1)
      At = new Tree<Level>(*At);
    return *At;
  }

  static Value get(const Link &At, uint32_t Id) {
    if (!At)
      return {};
    if constexpr (Level == 0)
      return At->Slots[slot(Id)];
    else
      return Walk<Level - 1>::get(At->Slots[slot(Id)], Id);
  }

  static void set(Link &At, uint32_t Id, Value Given, uint32_t Birth) {
    Tree<Level> &Own = own(At);
    Own.Oldest = std::min(Own.Oldest, Birth);
    if constexpr (Level == 0)
      Own.Slots[slot(Id)] = Given;
    else
      Walk<Level - 1>::set(Own.Slots[slot(Id)], Id, Given, Birth);
  }

  static void erase(Link &At, uint32_t Id) {
    Tree<Level> &Own = own(At);
    if constexpr (Level == 0)
      Own.Slots[slot(Id)] = {};
    else
      Walk<Level - 1>::erase(Own.Slots[slot(Id)], Id);
    if (none_of(Own.Slots, [](const auto &Each) { return bool(Each); }))
      At = nullptr;
  }

  static bool isSettled(const Link &Mine, const Link &Other, uint32_t Since) {
    return Mine == Other || (!Other && Mine->Oldest > Since) ||
           (!Mine && Other->Oldest > Since);
  }

  static const Tree<Level> &orEmpty(const Link &At) {
    static const Tree<Level> Empty;
    return At ? *At : Empty;
  }

  static void merge(Link &Mine, const Link &Other, uint32_t First,
                    uint32_t Since, Combine Merge) {
    if (isSettled(Mine, Other, Since)) {
      Mine = Mine ? Mine : Other;
      return;
    }
    Tree<Level> &Own = own(Mine);
    const Tree<Level> &Theirs = orEmpty(Other);
    Own.Oldest = std::min(Own.Oldest, Theirs.Oldest);
    for (uint32_t Slot = 0; Slot < Width; ++Slot) {
      const uint32_t Id = First + (Slot << (Level * Bits));
      if (Own.Slots[Slot] == Theirs.Slots[Slot])
        continue;
      if constexpr (Level == 0)
        Own.Slots[Slot] = Merge(Id, Own.Slots[Slot], Theirs.Slots[Slot]);
      else
        Walk<Level - 1>::merge(Own.Slots[Slot], Theirs.Slots[Slot], Id, Since,
                               Merge);
    }
  }

  static void compare(const Link &Mine, const Link &Other, uint32_t First,
                      uint32_t Since,
                      function_ref<void(uint32_t, Value, Value)> Visit) {
    if (isSettled(Mine, Other, Since))
      return;
    for (uint32_t Slot = 0; Slot < Width; ++Slot) {
      const auto &Own = orEmpty(Mine).Slots[Slot];
      const auto &Theirs = orEmpty(Other).Slots[Slot];
      const uint32_t Id = First + (Slot << (Level * Bits));
      if (Own == Theirs)
        continue;
      if constexpr (Level == 0)
        Visit(Id, Own, Theirs);
      else
        Walk<Level - 1>::compare(Own, Theirs, Id, Since, Visit);
    }
  }
};

Value Store::get(uint32_t Id) const { return Walk<5>::get(Top, Id); }

void Store::set(uint32_t Id, Value Given, uint32_t Birth) {
  Walk<5>::set(Top, Id, Given, Birth);
}

void Store::erase(uint32_t Id) {
  if (get(Id))
    Walk<5>::erase(Top, Id);
}

void Store::merge(const Store &Other, uint32_t Since, Combine Merge) {
  Walk<5>::merge(Top, Other.Top, 0, Since, Merge);
}

void Store::compare(const Store &Other, uint32_t Since,
                    function_ref<void(uint32_t, Value, Value)> Visit) const {
  Walk<5>::compare(Top, Other.Top, 0, Since, Visit);
}

} // namespace pooltidy
