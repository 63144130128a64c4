//===- Key.h - What tells two things apart ----------------------*- C++ -*-===//

#ifndef POOLTIDY_SYMBOLIC_KEY_H
#define POOLTIDY_SYMBOLIC_KEY_H

#include <compare>
#include <cstddef>
#include <cstdint>
#include <type_traits>

namespace pooltidy {

/// Part of the name of an object or a context. Keys can only be compared.
class Key {
public:
  /// An object that exists only for the sake of another.
  enum Role : uint8_t {
    Pointee = 1, ///< What an unknown pointer leads to.
    Tally,       ///< What the running thread has added to a count.
    PerThread,   ///< A thread's own value for a library's key.
    Presence,    ///< Whether a map still has an entry.
    Claims,      ///< How many items of a pool are marked as busy.
    Readers,     ///< How many share a mutex.
    Resumes,     ///< Where a coroutine goes on.
    Worker,      ///< The identity of an executor's threads.
    Instance,    ///< The object that a class's entry points share.
    Position,
  };

  constexpr Key() = default;
  template <class T>
    requires std::is_class_v<T>
  Key(const T *Thing) : Bits(reinterpret_cast<uintptr_t>(Thing)) {}
  constexpr Key(Role Which) : Bits(Which) {}
  static constexpr Key position(size_t Index) {
    Key Made;
    Made.Bits = Position + Index;
    return Made;
  }

  uint64_t hash() const { return Bits; }
  auto operator<=>(const Key &) const = default;

private:
  uintptr_t Bits = 0;
};

/// Folds \p Word into \p Hash.
inline uint64_t mix(uint64_t Hash, uint64_t Word) {
  Hash = (Hash ^ Word) * 0x9E3779B97F4A7C15;
  return Hash ^ (Hash >> 32);
}
inline uint64_t mix(uint64_t Hash, Key Part) { return mix(Hash, Part.hash()); }

} // namespace pooltidy

#endif // POOLTIDY_SYMBOLIC_KEY_H
